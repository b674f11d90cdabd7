package verdict

import (
	"bytes"
	"fmt"
	"slices"

	"agent-browser/internal/base/text"
	"agent-browser/internal/coverage"
)

// LCOV writes all that a ledger has kept, with a count of 1 for a line whose first code has run.
func LCOV(store coverage.Store, ledger *coverage.Ledger) []byte {
	var out bytes.Buffer
	ledger.Runs(func(path string, record coverage.Record) {
		content, err := store.Source(path)
		if err != nil || len(coverage.Lines(content)) != len(record) {
			return // it has changed since it ran
		}
		fmt.Fprintf(&out, "TN:\nSF:%s\n", text.OneLine(path))
		f, counts := parse(path, content), map[outcome]int{}
		for number, line := range f.lines {
			for _, word := range slices.DeleteFunc(coverage.Words(line), func(word coverage.Word) bool { return !word.IsName() }) {
				if result := f.judgeLine(record, number, []coverage.Word{word}); result == ran || result == neverRan || result == inDoubt {
					counts[result]++
					fmt.Fprintf(&out, "DA:%d,%d\n", number+1, map[outcome]int{ran: 1}[result])
					break
				}
			}
		}
		fmt.Fprintf(&out, "LF:%d\nLH:%d\nend_of_record\n", counts[ran]+counts[neverRan]+counts[inDoubt], counts[ran])
	})
	return out.Bytes()
}
