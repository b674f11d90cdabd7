// Package text keeps what a page or a user wrote from posing as our own output, and keeps it short.
package text

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Quote puts s in double quotes, on one line.
func Quote(s string) string {
	return `"` + OneLine(strings.ReplaceAll(strings.ReplaceAll(s, `\`, `\\`), `"`, `\"`)) + `"`
}

// OneLine escapes whatever could break a line, drive a terminal or reorder text.
func OneLine(s string) string {
	if !strings.ContainsFunc(s, mustEscape) {
		return s
	}
	var out strings.Builder
	for _, r := range s {
		if mustEscape(r) {
			quoted := strconv.QuoteRuneToASCII(r)
			out.WriteString(quoted[1 : len(quoted)-1])
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func mustEscape(r rune) bool {
	return unicode.IsControl(r) || r >= '\u2028' && (r <= '\u202e' || r >= '\u2066' && r <= '\u2069')
}

// Lines escapes like OneLine, but keeps line breaks and tabs.
func Lines(s string) string {
	lines := strings.Split(strings.ReplaceAll(s, "\r\n", "\n"), "\n")
	for i, line := range lines {
		cells := strings.Split(line, "\t")
		for j := range cells {
			cells[j] = OneLine(cells[j])
		}
		lines[i] = strings.Join(cells, "\t")
	}
	return strings.Join(lines, "\n")
}

// Head is the first n characters of s.
func Head(s string, n int) string {
	if len(s) > n {
		for i := range s {
			if n--; n < 0 {
				return s[:i]
			}
		}
	}
	return s
}

// Clip shortens s to n characters, and says how many went.
func Clip(s string, n int) string {
	head := Head(s, n)
	if len(head) == len(s) {
		return s
	}
	return fmt.Sprintf("%s… (+%d chars)", head, Length(s[len(head):]))
}

// Length counts characters.
func Length(s string) int { return utf8.RuneCountInString(s) }

// Collapse turns each run of white space into one space.
func Collapse(s string) string { return strings.Join(strings.Fields(s), " ") }

// Count writes "1 line" or "3 lines".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if strings.HasSuffix(noun, "ch") {
		noun += "e"
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Nearest is the choice most like word, or "" when none is close.
func Nearest(word string, choices []string) string {
	word = strings.ToLower(Head(word, 200))
	best, bestDistance := "", max(2, len(word)/3)+1
	for _, choice := range choices {
		lower := strings.ToLower(Head(choice, 200))
		distance := levenshtein.ComputeDistance(word, lower)
		if distance > 2 && len(word) > 2 && strings.HasPrefix(lower, word) {
			distance = 2
		}
		if distance < bestDistance && distance < max(len(word), 2) {
			best, bestDistance = choice, distance
		}
	}
	return best
}

// Likeness is from 0 to 1: the better of how alike two names are spelt, and how many of their words they share.
func Likeness(a, b string) float64 {
	words := func(name string) []string {
		return strings.FieldsFunc(strings.ToLower(Head(name, 80)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	these, those := words(a), words(b)
	if len(these) == 0 || len(those) == 0 {
		return 0
	}
	shared := 0.0
	for _, word := range these {
		if slices.Contains(those, word) {
			shared++
		}
	}
	a, b = strings.Join(these, " "), strings.Join(those, " ")
	spelling := 1 - float64(levenshtein.ComputeDistance(a, b))/float64(max(Length(a), Length(b)))
	return max(spelling, min(1, 2*shared/float64(len(these)+len(those))))
}

// DidYouMean suggests the nearest choice, or else gives the fallback.
func DidYouMean(word string, choices []string, fallback string) string {
	if nearest := Nearest(word, choices); nearest != "" {
		return "did you mean " + Quote(nearest) + "?"
	}
	return fallback
}

// OfBytes is a body as text, or its size if it is binary.
func OfBytes(body []byte) string {
	if !utf8.Valid(body) || slices.Contains(body, 0) {
		return "(" + Count(len(body), "byte") + " of binary)"
	}
	return string(body)
}

// LowerKeys copies headers with their names in lower case.
func LowerKeys(headers map[string]string) map[string]string {
	lower := make(map[string]string, len(headers))
	for name, value := range headers {
		lower[strings.ToLower(name)] = value
	}
	return lower
}

// List names at most that many items, and counts the rest.
func List(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}
