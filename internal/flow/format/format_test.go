package format

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func expanded(lines []Line) (all [][]string) {
	for _, line := range lines {
		var words []string
		for _, word := range line.Words {
			words = append(words, word.Expand(func(name string) string { return "<" + name + ">" }))
		}
		all = append(all, words)
	}
	return all
}

var samples = map[string][][]string{
	"# a\r\nagent-browser open /\ract a \\ \n  'b c'\n": {{"open", "/"}, {"act", "a", "b c"}},
	`act "a\"$B"${C}d\ e ''`:                            {{"act", `a"<B><C>d e`, ""}},
	"allow-error a # in C:\\\nexpect b\n":               {{"allow-error", "a"}, {"expect", "b"}},
	`act $'\x41\u00e9\t\'100%s'`:                        {{"act", "Aé\t'100%s"}},
}

func TestWordsAreReadAsAShellReadsThem(t *testing.T) {
	for content, want := range samples {
		if lines, err := Parse([]byte(content)); err != nil || !slices.EqualFunc(expanded(lines), want, slices.Equal) {
			t.Errorf("%q: got %q, %v", content, expanded(lines), err)
		}
	}
}

// A flow is refused at one of its lines, or else each of its lines has a command.
func FuzzParse(f *testing.F) {
	for content := range samples {
		f.Add(content)
	}
	for _, seed := range []string{"act a >> b", "a=1", "act $(a) `b`", "act ${a:-b}", "act 'a", "a\nact ${a@#} @(b)", "act <<E\na\nE", "a #\\\\\n#\\\nb"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		last := strings.Count(content, "\n") + strings.Count(content, "\r") + 1
		lines, err := Parse([]byte(content))
		if mistake, ok := errors.AsType[*Error](err); err != nil && (!ok || mistake.Line < 1 || mistake.Line > last) {
			t.Fatalf("got %v", err)
		}
		previous := 0
		for _, line := range lines {
			if len(line.Words) == 0 || line.Number <= previous || line.Number > last {
				t.Fatalf("got %+v", lines)
			}
			previous = line.Number
		}
	})
}

// What the writer writes reads back as the same words.
func FuzzWriter(f *testing.F) {
	for _, seed := range []string{"", "it's", "a\r\nb", "a \\ \nb", "a\\\nb", "a\\\r\n", "#a", "$A `b`", "~", "a=b", "[0]", "Zoë\u00a0", "\\"} {
		f.Add(seed, "password", seed)
	}
	f.Add("a", "2fa code", "b")
	f.Add("a", "", "b")
	f.Fuzz(func(t *testing.T, before, kind, after string) {
		if !utf8.ValidString(before) || !utf8.ValidString(after) || strings.Contains(before+after, "\x00") {
			t.Skip("commands arrive as UTF-8, and no shell word holds a NUL")
		}
		var writer Writer
		name := writer.Variable(kind, "secret")
		words := []Word{{{Text: before}}, {{Text: before}, {Variable: name}, {Text: after}}, {{Text: after}, {Variable: name}}, {{Text: after}}}
		writer.Add("act", words)
		writer.Add("state", nil)
		want := expanded([]Line{{Words: append([]Word{{{Text: "act"}}}, words...)}, {Words: []Word{{{Text: "state"}}}}})
		if lines, err := Parse(writer.Bytes()); name == "" || err != nil || !slices.EqualFunc(expanded(lines), want, slices.Equal) {
			t.Fatalf("%q reads back as %q, %v", writer.Bytes(), expanded(lines), err)
		}
	})
}

// A flow that kept its origin would test the recorded server, whatever --base-url says.
func TestTheOriginIsLeftOutOfEveryFormOfAddress(t *testing.T) {
	for rest, want := range map[string]string{"": "/", "/a": "/a", "?q=1": "'/?q=1'", "#/route": "/#/route"} {
		var writer Writer
		writer.Add("open", []Word{{{Text: "http://localhost:3000" + rest}}})
		if got := string(writer.Bytes()); got != "open "+want+"\n" || writer.BaseURL != "http://localhost:3000" {
			t.Errorf("%q: got %q from %s", rest, got, writer.BaseURL)
		}
	}
}
