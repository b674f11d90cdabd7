package verdict

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"agent-browser/internal/coverage"
	_ "agent-browser/internal/dev/seeded"
)

// codeLines counts the changed lines that would have to run.
func codeLines(path, before, after string) (count int) {
	_, changed := changedWords(before, after)
	f, record := parse(path, after), make(coverage.Record, len(changed))
	for line, words := range changed {
		if f.judgeLine(record, line, words) == neverRan {
			count++
		}
	}
	return count
}

func TestOnlyCodeCounts(t *testing.T) {
	for _, c := range []struct {
		name, path, before, after string
		want                      int
	}{
		{"a comment", "a.js", "save(a);", "// save a\nsave(a); // and then save", 0},
		{"a block comment", "a.js", "const b = a\nsave(a);", "const b = a\n/**\n * a b\n */\nsave(a);", 0},
		{"types", "a.ts", "function f(a) {}", "interface A {\n  b: string;\n}\nfunction f(a: A): void {}", 0},
		{"a changed type", "a.ts", "let a: string = f();", "let a: number = f();", 0},
		{"indentation and line ends", "a.js", "if (a) {\nb();\n}\n", "\ufeffif (a) {\r\n  b();\r\n}\r\n", 0},
		{"an operator", "a.js", "if (a > b) c();", "if (a >= b) c();", 1},
		{"a removed sign", "a.js", "if (!a) c();", "if (a) c();", 1},
		{"a keyword", "a.js", "async function f() {\n  g();\n}", "async function f() {\n  await g();\n}", 1},
		{"a catch clause", "a.js", "try {\n  f();\n} finally {\n}", "try {\n  f();\n} catch (error) {\n  g();\n}", 1},
		{"a number", "a.js", "wait(100);", "wait(1000);", 1},
		{"a later line of a template string", "a.js", "f(`one\ntwo`);", "f(`one\nthree`);", 1},
		{"a later line of JSX text", "a.jsx", "f(<p>\n  one\n  two\n</p>);", "f(<p>\n  one\n  три\n</p>);", 1},
		{"a comment in JSX", "a.tsx", "f(<p>\n</p>);", "f(<p>\n  {/* later */}\n</p>);", 0},
		{"code that does not compile", "a.js", "f();", "f(;\ng h", 2},
		{"a component's comments and styles", "a.vue", "<template><p>a</p></template>", "<template><p>a</p></template>\n<!-- b -->\n<style>p { color: red }</style>", 0},
		{"a component's script and markup", "a.svelte", "<script>\n</script>", "<script>\n  let a = 1;\n</script>\n<p>{a}</p>", 2},
	} {
		if got := codeLines(c.path, c.before, c.after); got != c.want {
			t.Errorf("%s: %d lines count, want %d", c.name, got, c.want)
		}
	}
}

func TestAnyTextCanBeJudgedAndOnlyAnEditIsAChange(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{"a", "f(", ")", "{", "}", "\n", "\r\n", "\r", " ", "é", "😀", "\xff", "`", "//", "<p>", "</p>", "<script>", "</script>", "{#if a}", "{/if}", "\u2028"}))
	rapid.Check(t, func(t *rapid.T) {
		before, after := strings.Join(pieces.Draw(t, "before"), ""), strings.Join(pieces.Draw(t, "after"), "")
		path := rapid.SampledFrom([]string{"a.js", "a.tsx", "a.vue", "a.svelte", "a.html"}).Draw(t, "path")
		if count := codeLines(path, before, after); count > len(coverage.Lines(after)) {
			t.Fatal(count, " lines count")
		}
		if lines, _ := changedWords(after, after); lines+codeLines(path, after, after) != 0 {
			t.Fatal("a file differs from itself")
		}
	})
}
