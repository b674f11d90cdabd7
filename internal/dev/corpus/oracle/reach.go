package oracle

import (
	"cmp"
	"slices"
	"strings"
)

// Reach says whether a person could put the pointer on a control.
type Reach int

// The values of Reach.
const (
	ReachUnknown Reach = iota
	Reachable
	Unreachable
)

// HitTest returns the backend ID of the node that takes the pointer at a point of the top document, or 0.
type HitTest func(Point) int

// Reach tries the middle and the corners of what shows of a control. It is unreachable only if no scrolling could help: it is
// inert, cut off for good, or under something that fills the viewport.
func (p *Page) Reach(n *Node, hitTest HitTest) Reach {
	seen := p.controlAppearance(n)
	if seen.reason == cutOff || n.Closest(func(at *Node) bool { return at.Has("inert") }) != nil {
		return Unreachable
	}
	if seen.Visibility < Covered {
		return ReachUnknown
	}
	verdict := Unreachable
	// The last two are for a backdrop, which shows only around its dialog.
	for _, spot := range [][2]float64{{0.5, 0.5}, {0.2, 0.25}, {0.8, 0.25}, {0.2, 0.75}, {0.8, 0.75}, {0.05, 0.5}, {0.95, 0.5}} {
		point := seen.box.at(spot[0], spot[1])
		hit := p.byID[hitTest(Point{point.X + p.Nodes[0].ScrollX, point.Y + p.Nodes[0].ScrollY})]
		if hit != nil && p.passesOnClicks(hit, n) {
			return Reachable
		}
		if hit == nil || !p.isInBackdropOver(hit, n) {
			verdict = ReachUnknown
		}
	}
	return verdict
}

// passesOnClicks says whether the node that was hit is the control, its label, or the custom element that draws it.
func (p *Page) passesOnClicks(hit, control *Node) bool {
	isHost := strings.Contains(hit.Tag, "-") && hit.contains(control) && hit.Box.Height <= 64 && control.Parent.Closest(func(at *Node) bool { return strings.Contains(at.Tag, "-") }) == hit
	return control.contains(hit) || isHost || slices.ContainsFunc(p.labelsOf(control), func(label *Node) bool { return label.contains(hit) })
}

func (p *Page) isInBackdropOver(hit, control *Node) bool {
	return hit.Closest(func(at *Node) bool {
		fillsViewport := at.isOutOfFlow() && at.Box.intersect(p.Viewport()).area() >= 0.98*p.Viewport().area()
		return !at.contains(control) && (fillsViewport || at.Tag == "dialog" && at.States["modal"] == "true")
	}) != nil
}

// Took says whether the app took typed text: a field holds exactly that, or an editor paints it.
func (p *Page) Took(field *Node, typed string) bool {
	now := p.Same(field)
	if now == nil || now.Value == typed || now.Tag == "input" {
		return now != nil && now.Value == typed
	}
	// An editor may paint its text beside the element that takes the keys.
	editor := now.Closest(func(at *Node) bool { return at.Attrs["role"] == "code" })
	return strings.Contains(letters(cmp.Or(editor, now).Content()), letters(typed))
}

// Same returns this page's version of a node from an earlier moment, or nil if it has gone.
func (p *Page) Same(n *Node) *Node { return p.byID[n.ID] }
