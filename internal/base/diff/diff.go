// Package diff aligns two lists.
package diff

import (
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Match returns, for each item of the newer list, its index in the older one, or -1 if it is new.
func Match[T comparable](older, newer []T) []int {
	codes := map[T]rune{}
	encode := func(items []T) []rune {
		encoded := make([]rune, len(items))
		for i, item := range items {
			if codes[item] == 0 {
				codes[item] = 0x10000 + rune(len(codes)) // the library compares characters, and these are all valid ones
			}
			encoded[i] = codes[item]
		}
		return encoded
	}
	matches, at := make([]int, 0, len(newer)), 0
	for _, part := range diffmatchpatch.New().DiffMainRunes(encode(older), encode(newer), false) {
		for range utf8.RuneCountInString(part.Text) {
			switch part.Type {
			case diffmatchpatch.DiffInsert:
				matches = append(matches, -1)
				continue
			case diffmatchpatch.DiffEqual:
				matches = append(matches, at)
			}
			at++
		}
	}
	return matches
}
