package verdict

import (
	"slices"
	"strings"

	"agent-browser/internal/base/diff"
	"agent-browser/internal/coverage"
)

// changedWords counts the lines that were added, changed or removed, and lists for each line of the new text the words that are new.
// Where a part of a line was removed, the word beside the gap counts as new. Indentation is no change.
func changedWords(before, after string) (count int, changed [][]coverage.Word) {
	older, newer := coverage.Lines(coverage.Units(before)), coverage.Lines(coverage.Units(after))
	changed = make([][]coverage.Word, len(newer))
	matches := append(diff.Match(trimmed(coverage.Lines(before)), trimmed(coverage.Lines(after))), len(older))
	oldStart, newStart := 0, 0
	for line, from := range matches {
		if from < 0 {
			continue
		}
		removed, added := older[oldStart:from], newer[newStart:line]
		count += max(countFilled(removed), countFilled(added))
		if len(added) > 0 {
			compareWords(removed, added, changed[newStart:line])
		}
		oldStart, newStart = from+1, line+1
	}
	return count, changed
}

func trimmed(lines []string) []string {
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	return lines
}

func countFilled(lines []string) int {
	return len(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.TrimSpace(line) == "" }))
}

type placedWord struct {
	coverage.Word
	line int
}

func wordsOf(lines []string) (words []placedWord, texts []string) {
	for number, line := range lines {
		for _, word := range coverage.Words(line) {
			words, texts = append(words, placedWord{word, number}), append(texts, word.Text)
		}
	}
	return words, texts
}

func compareWords(removed, added []string, changed [][]coverage.Word) {
	_, older := wordsOf(removed)
	words, newer := wordsOf(added)
	matches := diff.Match(older, newer)
	for i, word := range words {
		previous, next := -1, len(older)
		if i > 0 {
			previous = matches[i-1]
		}
		if i+1 < len(words) {
			next = matches[i] + 1
		}
		followsGap := (i == 0 || previous >= 0) && matches[i] != previous+1
		if matches[i] < 0 || followsGap || next != matches[i]+1 {
			changed[word.line] = append(changed[word.line], word.Word)
		}
	}
}
