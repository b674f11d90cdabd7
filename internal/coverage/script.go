package coverage

import (
	"cmp"
	"slices"
	"strings"

	"agent-browser/internal/source"
)

// Script is generated code that holds some of the project's source. Its Ledger's lock guards it.
type Script struct {
	// text is in Units.
	text       string
	lineStarts []int
	files      []*version
	// marks are in the order of their offsets.
	marks []mark
	// functions are all that the browser has ever named, since a later count leaves out those that did not run.
	functions []Range
	// own are those of the project's that have run, and handlers those of them that may have a throw or a catch.
	own      map[Range]*function
	handlers []*function
	unsaved  bool
}

// version is a file as a script was built from it.
type version struct {
	path  string
	lines []uint64
}

// mark is a place in a source whose generated code is at an offset.
type mark struct {
	offset int
	// end is set where the map ties only whole lines, which have run only if all of their words have.
	end          int
	file         *version
	line, column int
	state        State
}

// newScript takes originals that have their content, and their paths in the project.
func newScript(text string, originals []source.Original) *Script {
	s := &Script{text: Units(text), lineStarts: []int{0}, own: map[Range]*function{}, unsaved: true}
	for at := range len(s.text) {
		if s.text[at] == '\n' {
			s.lineStarts = append(s.lineStarts, at+1)
		}
	}
	for _, original := range originals {
		file := &version{original.Path, hashLines(*original.Content)}
		s.files = append(s.files, file)
		byLines := !slices.ContainsFunc(original.Mappings, func(m source.Mapping) bool { return m.SourceColumn > 0 })
		for _, m := range append(original.Mappings, s.svelteMarkup(original)...) {
			placed := mark{offset: s.offset(m.Line, m.Column), file: file, line: m.SourceLine, column: m.SourceColumn}
			if byLines {
				placed.end = s.offset(m.Line+1, 0)
			}
			// The space before a word may belong to the range before it.
			for placed.offset < len(s.text) && strings.IndexByte(" \t", s.text[placed.offset]) >= 0 {
				placed.offset++
			}
			if placed.offset < len(s.text) && s.text[placed.offset] > ' ' && m.SourceLine >= 0 && m.SourceLine < len(file.lines) {
				s.marks = append(s.marks, placed)
			}
		}
	}
	slices.SortStableFunc(s.marks, func(a, b mark) int { return cmp.Compare(a.offset, b.offset) })
	return s
}

func (s *Script) offset(line, column int) int {
	if line < 0 || line >= len(s.lineStarts) || column < 0 {
		return len(s.text)
	}
	return min(s.lineStarts[line]+column, len(s.text))
}

// Paths lists the project's files that the script holds.
func (s *Script) Paths() (paths []string) {
	for _, file := range s.files {
		paths = append(paths, file.path)
	}
	return paths
}

// verbatim maps a script that stands, as it is, at an offset in a file.
func verbatim(script, path, content string, start int) source.Original {
	before := Lines(Units(content[:start]))
	original := source.Original{Path: path, Content: &content}
	for number, line := range Lines(Units(script)) {
		for _, word := range Words(line) {
			m := source.Mapping{Line: number, Column: word.Column, SourceLine: len(before) - 1 + number, SourceColumn: word.Column}
			if number == 0 {
				m.SourceColumn += len(before[len(before)-1])
			}
			original.Mappings = append(original.Mappings, m)
		}
	}
	return original
}
