package export

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"agent-browser/internal/flow/format"
	"agent-browser/internal/page"
	"agent-browser/internal/target"
)

// Target writes a target as the support code takes it: a point, one link of a chain, or a list of links.
func Target(wanted target.Target) (string, error) {
	switch {
	case wanted.Ref != "":
		return "", fmt.Errorf("%s means nothing to Playwright; `flow save` writes targets that do", wanted)
	case wanted.Point != nil:
		return fmt.Sprintf("{ x: %v, y: %v }", wanted.Point.X, wanted.Point.Y), nil
	case strings.HasPrefix(wanted.Written, format.VariableStart):
		return "", errors.New("a variable hides what kind of target it is; write text=$NAME or css=$NAME")
	}
	var links []string
	for _, link := range wanted.Chain {
		pairs := []string{string(link.Engine) + ": " + JS(link.Value)}
		if link.Engine == page.ByPosition {
			pairs[0] = fmt.Sprint("nth: ", link.Nth)
		}
		for _, filter := range slices.Sorted(maps.Keys(link.Filters)) {
			pairs = append(pairs, filter+": "+JS(link.Filters[filter]))
		}
		links = append(links, "{ "+strings.Join(pairs, ", ")+" }")
	}
	if len(links) == 1 {
		return links[0], nil
	}
	return "[" + strings.Join(links, ", ") + "]", nil
}
