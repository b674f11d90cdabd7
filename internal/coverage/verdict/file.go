package verdict

import (
	"slices"
	"strings"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/coverage"
)

// outcome is what became of a part of a line: one of these, or the reason why it cannot be judged.
type outcome string

const (
	notCode  outcome = ""
	ran      outcome = "ran"
	neverRan outcome = "never ran"
	inDoubt  outcome = "in doubt"
)

// What each byte of a file is part of.
const (
	inScript  = 's'
	inMarkup  = 'm'
	inStyles  = 'c'
	inComment = ' '
)

var (
	embedded = lazy.Regexp(`(?is)<!--.*?-->|<(script|style)\b((?:[^>"']|"[^"]*"|'[^']*')*)>(.*?)</(?:script|style)\s*>`)
	// A script of another type holds data or a template.
	notJavaScript = lazy.Regexp(`(?i)\btype=["']?(application/(ld\+)?json|importmap|text/(x-|template|html|plain))`)
	// The server fills these in, so the browser's script is not the file's.
	serverSyntax = lazy.Regexp(`\{\{|\{%|<%|<\?`)
	onlyCloses   = lazy.Regexp(`^(\s|[)\]}>;,/]|</[\w.:-]*>|\{/\w+\})*$`)
)

type place struct{ line, column int }

// file is a source, parted into scripts, markup and styles.
type file struct {
	path string
	// written are the lines as they are shown. All else is in coverage.Units.
	written, lines []string
	text           string
	starts         []int
	parts          []byte
	tokens         tokens
	defaults       defaults
	tags           []tag
}

func parse(path, content string) *file {
	f := &file{path: path, defaults: defaults{}, written: coverage.Lines(content), lines: coverage.Lines(coverage.Units(content))}
	f.text = strings.Join(f.lines, "\n")
	for at, line := 0, 0; line < len(f.lines); at, line = at+len(f.lines[line])+1, line+1 {
		f.starts = append(f.starts, at)
	}
	if f.parts = slices.Repeat([]byte{inScript}, len(f.text)); isScript(path) {
		f.addScript(f.text, path)
		return f
	}
	f.part(0, len(f.text), inMarkup)
	for _, at := range embedded().FindAllStringSubmatchIndex(f.text, -1) {
		f.part(at[0], at[1], inComment)
		if at[2] < 0 {
			continue
		}
		switch body := f.text[at[6]:at[7]]; {
		case strings.EqualFold(f.text[at[2]:at[3]], "style"):
			f.part(at[6], at[7], inStyles)
		case !isComponent(path) && (strings.TrimSpace(body) == "" || notJavaScript().MatchString(f.text[at[4]:at[5]]) || serverSyntax().MatchString(body)):
			f.part(at[0], at[1], inMarkup)
		default:
			f.part(at[6], at[7], inScript)
			// Blank lines and spaces keep the script in its place.
			start := f.placeOf(at[6])
			f.addScript(strings.Repeat("\n", start.line)+strings.Repeat(" ", start.column)+body, "script.ts")
		}
	}
	if isComponent(path) {
		f.tags = f.findTags()
	}
	return f
}

func (f *file) addScript(script, path string) {
	f.tokens = append(f.tokens, tokensOf(script, path)...)
	f.defaults.add(script, path)
}

func (f *file) part(start, end int, kind byte) {
	for i := start; i < end; i++ {
		f.parts[i] = kind
	}
}

func (f *file) placeOf(offset int) place {
	after, _ := slices.BinarySearch(f.starts, offset+1)
	return place{after - 1, offset - f.starts[after-1]}
}

// judgeLine says that a line has run only if all of its changed code has.
func (f *file) judgeLine(record coverage.Record, line int, words []coverage.Word) (whole outcome) {
	if onlyCloses().MatchString(f.lines[line]) {
		return notCode
	}
	// A sign belongs to whichever side the map gives it to, so it is judged only where nothing else has changed.
	if slices.ContainsFunc(words, coverage.Word.IsName) {
		words = slices.DeleteFunc(slices.Clone(words), func(word coverage.Word) bool { return !word.IsName() })
	}
	for _, word := range words {
		var part outcome
		switch at := (place{line, word.Column}); f.parts[f.starts[line]+word.Column] {
		case inScript:
			part = f.judgeScript(record, at, word)
		case inMarkup:
			part = f.judgeMarkup(record, at)
		case inStyles:
			part = styles
		}
		if part == neverRan {
			return neverRan
		}
		if part != notCode && (whole == notCode || whole == ran) || part == inDoubt {
			whole = part
		}
	}
	if whole == ran && f.changesDefault(line, words) {
		return defaultValues
	}
	return whole
}

func outcomeOf(state coverage.State) outcome {
	return map[coverage.State]outcome{coverage.NeverRan: neverRan, coverage.InDoubt: inDoubt, coverage.Ran: ran}[state]
}
