package observe

import (
	"fmt"
	"strings"
)

const listedByDefault = 50

// Recent is the flag that bounds a log.
type Recent struct {
	Last int `placeholder:"N" json:"last,omitempty" help:"The newest N (default 50)."`
}

// newest cuts a list to its end, and says how to see the rest.
func newest[T any](entries []T, last int, full bool, dropped int) (kept []T, note string) {
	if last <= 0 && !full {
		last = listedByDefault
	}
	if cut := len(entries) - last; cut > 0 && last > 0 {
		entries, note = entries[cut:], fmt.Sprintf("… %d earlier; see them with --last N", cut)
	}
	if dropped > 0 {
		note = strings.TrimSpace(fmt.Sprintf("%s (%d older still were not kept)", note, dropped))
	}
	return append([]T{}, entries...), note
}
