package audit

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"agent-browser/internal/page"
)

const (
	// No screen in use is narrower than the first, and few are wider than the second.
	narrowest, widest = 320, 2560
	mostBreakpoints   = 24
	// mostProbes bounds the resizes that look for the breakpoints of containers.
	mostProbes = 40
)

func (s *sweeper) readQueries(ctx context.Context) (all page.Queries, err error) {
	each, unread := make([]page.Queries, len(s.documents)), make([][]string, len(s.documents))
	err = inEach(ctx, s.documents, func(i int, d document) error {
		addresses, err := d.ForeignSheets(ctx)
		if err != nil {
			return err
		}
		var sheets []string
		for _, address := range addresses {
			if sheet, ok := s.loadedSheet(ctx, address); ok {
				sheets = append(sheets, sheet)
			} else {
				unread[i] = append(unread[i], "the breakpoints of "+s.View.Session.ShownURL(address)+" could not be read")
			}
		}
		each[i], err = d.ReadQueries(ctx, sheets)
		return err
	})
	for _, queries := range each {
		all.Breakpoints, all.HasDarkScheme = append(all.Breakpoints, queries.Breakpoints...), all.HasDarkScheme || queries.HasDarkScheme
	}
	s.notes = append(s.notes, slices.Concat(unread...)...)
	return all, err
}

// loadedSheet is a style sheet as the browser received it. One that never loaded is empty.
func (s *sweeper) loadedSheet(ctx context.Context, address string) (string, bool) {
	requests := s.View.Session.RequestsSince(0)
	for _, request := range slices.Backward(requests) {
		if request.URL != address {
			continue
		}
		for _, hop := range requests {
			if hop.ID == request.RedirectedTo {
				request = hop
			}
		}
		if request.ReadBody == nil || request.Status >= 400 {
			return "", true
		}
		body, err := request.ReadBody(ctx)
		return string(body), err == nil
	}
	return "", false
}

func (s *sweeper) sidesOf(breakpoints []int) (widths []int) {
	breakpoints = slices.DeleteFunc(slices.Sorted(slices.Values(breakpoints)), func(width int) bool { return width <= narrowest || width > widest })
	if len(breakpoints) > mostBreakpoints {
		s.notes = append(s.notes, fmt.Sprintf("the page has %d breakpoints, and those from %dpx up were not checked; name them with --widths", len(breakpoints), breakpoints[mostBreakpoints]))
	}
	for _, width := range breakpoints[:min(len(breakpoints), mostBreakpoints)] {
		widths = append(widths, width-1, width)
	}
	return widths
}

// checkContainers finds the viewport's widths at which a container crosses one of its breakpoints, and checks both sides.
func (s *sweeper) checkContainers(ctx context.Context) error {
	for range mostProbes {
		width, isSide := nextWidth(s.margins, s.checked)
		var err error
		switch {
		case width == 0:
			return nil
		case isSide:
			err = s.checkAt(ctx, width)
		default:
			_, err = s.rest(ctx, viewport{width, s.viewport().scheme})
		}
		if err != nil {
			return err
		}
	}
	s.notes = append(s.notes, "not all breakpoints of the page's containers were checked")
	return nil
}

// nextWidth is the width to look at next, or 0 for none. It is a side of a crossing, or else a guess at where one lies.
func nextWidth(margins map[int]map[string]float64, checked map[int]bool) (width int, isSide bool) {
	widths := slices.Sorted(maps.Keys(margins))
	for i := 1; i < len(widths); i++ {
		low, high := widths[i-1], widths[i]
		for _, container := range slices.Sorted(maps.Keys(margins[low])) {
			from := margins[low][container]
			to, isThere := margins[high][container]
			switch {
			case !isThere || from < 0 == (to < 0):
			case high-low > 1:
				// A container mostly grows in proportion to the viewport. One that has stopped growing tells nothing, so the gap is halved.
				guess := low + int(math.Ceil(float64(high-low)*from/(from-to)))
				if i+1 < len(widths) && margins[widths[i+1]][container] == to || i > 1 && margins[widths[i-2]][container] == from {
					guess = (low + high) / 2
				}
				return min(max(guess, low+1), high-1), false
			case !checked[low]:
				return low, true
			case !checked[high]:
				return high, true
			}
		}
	}
	return 0, false
}
