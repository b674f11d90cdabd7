package state

import (
	"slices"
	"strings"

	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
)

const (
	mostWeighed = 2000
	// A likeness is from 0 to 1. Being of the wanted kind adds to it, but is not enough unless nothing else is of that kind.
	leastLikeness = 0.45
	kindBonus     = 0.2
)

var fieldRoles = []string{"textbox", "searchbox", "combobox", "spinbutton", "slider", "checkbox", "radio", "switch", "listbox"}

// Nearest names the element, in the page as it was last read, that is most like what a target did not find. It is "" if none is.
func (v *View) Nearest(found Matches) string {
	t, wanted := v.latest, found.missed
	if t == nil || wanted == nil || found.Hidden > 0 || wanted.Engine == page.ByPosition {
		return ""
	}
	from, end := 0, len(t.Nodes)
	if len(found.within) == 1 {
		if at := t.lineOf(found.within[0]); at >= 0 && t.Nodes[at].End > at+1 {
			from, end = at+1, t.Nodes[at].End
		}
	}
	words := wanted.Value
	if wanted.Engine == page.ByRole {
		words = wanted.Filters["name"]
	}
	best, bestScore, weighed := -1, leastLikeness, 0
	var ofKind []int
	for i := from; i < end && weighed < mostWeighed; i++ {
		n, isKind := &t.Nodes[i], isOfKind(&t.Nodes[i], *wanted)
		if n.Kind == "" && !isKind || n.Has(page.BehindModal) || t.nameOf(i) == "" {
			continue
		}
		score := text.Likeness(words, t.nameOf(i))
		if weighed++; isKind {
			score, ofKind = score+kindBonus, append(ofKind, i)
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	if best < 0 && len(ofKind) == 1 {
		best = ofKind[0]
	}
	if best < 0 {
		return ""
	}
	return "nearest: " + namedTarget(t.Nodes[best].Role, text.Head(t.nameOf(best), 80))
}

func isOfKind(n *Node, wanted page.Selector) bool {
	switch wanted.Engine {
	case page.ByRole:
		return n.Role == wanted.Value
	case page.ByLabel, page.ByPlaceholder:
		return slices.Contains(fieldRoles, n.Role)
	}
	return wanted.Engine == page.ByText && n.Kind != "" && !slices.Contains(fieldRoles, n.Role)
}

// nameOf is a line's name, or for a row or a section that has none, its first text.
func (t *Tree) nameOf(at int) (name string) {
	for i := at; name == "" && i < t.Nodes[at].End; i++ {
		name, _, _ = strings.Cut(t.Nodes[i].Name, " | ")
	}
	return name
}
