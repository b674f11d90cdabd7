// Package coverage knows which parts of a project's source have run in a browser.
//
// The browser counts ranges of generated scripts. A Script ties those to marks in the project's files, a Ledger keeps the marks
// for as long as their lines stay the same, and the package verdict compares them with what has changed.
package coverage

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"agent-browser/internal/coverage/outline"
)

// Units writes each UTF-16 unit of a text as one byte, so that the offsets of the browser and of source maps index it.
// What is not ASCII becomes a letter, and a byte order mark is dropped.
func Units(text string) string {
	var units strings.Builder
	units.Grow(len(text))
	for _, r := range strings.TrimPrefix(text, "\ufeff") {
		if r < utf8.RuneSelf {
			units.WriteByte(byte(r))
			continue
		}
		for range utf16.RuneLen(r) {
			units.WriteByte('a' + byte(r%26))
		}
	}
	return units.String()
}

// Lines splits a text, whatever ends its lines.
func Lines(text string) []string {
	return strings.Split(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"), "\n")
}

// Word is a name, a number or one sign, and the column at which it starts.
type Word struct {
	Text   string
	Column int
}

// IsName is false for a sign.
func (w Word) IsName() bool { return outline.IsWordByte(w.Text[0]) }

// Words splits a line that Units has written.
func Words(line string) (words []Word) {
	for at := 0; at < len(line); {
		end := at + 1
		for end < len(line) && outline.IsWordByte(line[at]) && outline.IsWordByte(line[end]) {
			end++
		}
		if line[at] > ' ' {
			words = append(words, Word{line[at:end], at})
		}
		at = end
	}
	return words
}
