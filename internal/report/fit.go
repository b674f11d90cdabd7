package report

import (
	"maps"
	"slices"

	"agent-browser/internal/base/styled"
	"agent-browser/internal/base/text"
)

// fit keeps the entries that fit in a budget, trying them in the order of rank, and says what it cut.
func fit(entries []styled.Line, budget int, rank func(i int) int, more func(cut int) string) []styled.Line {
	if size(entries) <= budget {
		return entries
	}
	budget -= text.Length(more(len(entries))) + 1
	order := indexesOf(0, len(entries))
	if rank != nil {
		slices.SortStableFunc(order, func(a, b int) int { return rank(a) - rank(b) })
	}
	kept := map[int]styled.Line{}
	for _, i := range order {
		entry := entries[i]
		if len(kept) == 0 && text.Length(entry.Text) >= budget && budget > 60 {
			entry.Text = text.Clip(entry.Text, budget-25)
		}
		if budget -= text.Length(entry.Text) + 1; budget < 0 {
			break
		}
		kept[i] = entry
	}
	var fitted []styled.Line
	for _, i := range slices.Sorted(maps.Keys(kept)) {
		fitted = append(fitted, kept[i])
	}
	if len(kept) < len(entries) {
		fitted = append(fitted, styled.Line{Text: more(len(entries) - len(kept)), Tone: styled.Plain})
	}
	return fitted
}

func size(lines []styled.Line) (total int) {
	for _, line := range lines {
		total += text.Length(line.Text) + 1
	}
	return total
}
