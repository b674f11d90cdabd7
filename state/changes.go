package state

import (
	"slices"
	"sort"

	"agent-browser/internal/page"
)

// Change is how a line differs from the last report: new, changed or not at all.
type Change string

// The marks of Change.
const (
	Added   Change = "+"
	Altered Change = "~"
)

// Changes is the difference between two trees.
type Changes struct {
	// Marks holds the new tree's changed lines by index.
	Marks map[int]Change
	Gone  []*Node
	// Notes name, by index, a change that nothing on its line would show.
	Notes map[int]string
	// Reordered holds the indexes of the lists whose rows moved, with -1 for the top of the tree.
	Reordered map[int]bool
}

func silentChange(was, now *Node) string {
	switch {
	case was.HasState("checked") && !now.HasState("checked") && !now.HasState("mixed"):
		return "now unchecked"
	case was.HasState("disabled") && !now.HasState("disabled"):
		return "now enabled"
	case was.holdsValue() && !now.holdsValue():
		return "now empty"
	}
	return ""
}

// lasting leaves out inert, which comes last, since a menu that opens may make a whole page so.
func lasting(states []page.State) []page.State {
	if last := len(states) - 1; last >= 0 && states[last][0] == "inert" {
		return states[:last]
	}
	return states
}

func sameLine(a, b *Node) bool {
	return a.Name == b.Name && a.Role == b.Role && a.Ref == b.Ref && slices.EqualFunc(lasting(a.States), lasting(b.States), func(x, y page.State) bool {
		// A pane's scroll position is no change of content.
		return x[0] == y[0] && (x[0] == "scroll" || slices.Equal(x, y))
	})
}

// span is a run of indexes in the old tree or the new.
type span struct{ from, to int }

// differ is a patience diff: lines that occur once on each side anchor it, so that a redraw of the
// same content changes nothing and a new row is marked where it is.
type differ struct {
	old, new         []Node
	oldLeft, newLeft []int
	// reordered means that a modal came or went, which moves lines that have not moved on the page.
	reordered bool
	// headingsFirst anchors on headings before any other line.
	headingsFirst bool
}

// Compare finds what changed between two trees of one page.
func Compare(before, after *Tree) Changes {
	diff := func(headingsFirst bool) Changes {
		d := differ{old: before.Nodes, new: after.Nodes, reordered: before.hasModal() != after.hasModal(), headingsFirst: headingsFirst}
		d.align(span{0, len(d.old)}, span{0, len(d.new)}, 0)
		return d.pairLeftovers()
	}
	found := diff(false)
	// A card that passes a heading differs no more than a heading that passes a card, but is likelier.
	for i := range found.Notes {
		if after.Nodes[i].Role == "heading" {
			if other := diff(true); len(other.Marks) <= len(found.Marks)+1 {
				return other
			}
			break
		}
	}
	return found
}

func (t *Tree) hasModal() bool {
	return len(t.Nodes) > 0 && t.Nodes[len(t.Nodes)-1].Has(page.BehindModal)
}

type lineKey struct{ ref, role, name string }

func keyOf(n *Node) lineKey { return lineKey{n.Ref, n.Role, n.Name} }

// Each level of anchoring is linear, so the depth bounds the cost on any input.
const deepestAnchoring = 6

func (d *differ) align(a, b span, depth int) {
	for a.from < a.to && b.from < b.to && sameLine(&d.old[a.to-1], &d.new[b.to-1]) {
		a.to, b.to = a.to-1, b.to-1
	}
	for a.from < a.to && b.from < b.to && sameLine(&d.old[a.from], &d.new[b.from]) {
		a.from, b.from = a.from+1, b.from+1
	}
	var anchors [][2]int
	if a.from < a.to && b.from < b.to && depth < deepestAnchoring {
		if d.headingsFirst && depth == 0 {
			anchors = d.anchors(a, b, "heading")
		}
		if len(anchors) == 0 {
			anchors = d.anchors(a, b, "")
		}
	}
	if len(anchors) == 0 {
		for i := a.from; i < a.to; i++ {
			d.oldLeft = append(d.oldLeft, i)
		}
		for i := b.from; i < b.to; i++ {
			d.newLeft = append(d.newLeft, i)
		}
		return
	}
	for _, anchor := range anchors {
		d.align(span{a.from, anchor[0]}, span{b.from, anchor[1]}, depth+1)
		a.from, b.from = anchor[0]+1, anchor[1]+1
	}
	d.align(a, b, depth+1)
}

// anchors is the longest run, in order, of the lines that each side has once. Unless role is empty, they must have it.
func (d *differ) anchors(a, b span, role string) [][2]int {
	type occurrence struct{ old, new, oldCount, newCount int }
	seen := make(map[lineKey]occurrence, a.to-a.from)
	for i := a.from; i < a.to; i++ {
		key := keyOf(&d.old[i])
		seen[key] = occurrence{old: i, oldCount: seen[key].oldCount + 1}
	}
	for i := b.from; i < b.to; i++ {
		if o, ok := seen[keyOf(&d.new[i])]; ok {
			o.new, o.newCount = i, o.newCount+1
			seen[keyOf(&d.new[i])] = o
		}
	}
	var pairs [][2]int
	var before, ends []int
	for i := b.from; i < b.to; i++ {
		o := seen[keyOf(&d.new[i])]
		if o.oldCount != 1 || o.newCount != 1 || role != "" && d.new[i].Role != role || !sameLine(&d.old[o.old], &d.new[i]) {
			continue
		}
		length := sort.Search(len(ends), func(n int) bool { return pairs[ends[n]][0] > o.old })
		before = append(before, -1)
		if length > 0 {
			before[len(pairs)] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, 0)
		}
		ends[length], pairs = len(pairs), append(pairs, [2]int{o.old, i})
	}
	run := make([][2]int, len(ends))
	for n, at := len(ends)-1, -1; n >= 0; n-- {
		if n == len(ends)-1 {
			at = ends[n]
		}
		run[n], at = pairs[at], before[at]
	}
	return run
}

// pairLeftovers tells a line that changed or moved from one that came and another that went.
func (d *differ) pairLeftovers() Changes {
	found := Changes{Marks: make(map[int]Change, len(d.newLeft)), Notes: map[int]string{}, Reordered: map[int]bool{}}
	moves := map[int]int{}
	pair := func(identity func(*Node) any, paired func(old, now int)) {
		waiting := map[any][]int{}
		for _, i := range d.oldLeft {
			if key := identity(&d.old[i]); key != nil {
				waiting[key] = append(waiting[key], i)
			}
		}
		taken := map[int]bool{}
		d.newLeft = slices.DeleteFunc(d.newLeft, func(i int) bool {
			key := identity(&d.new[i])
			if len(waiting[key]) == 0 {
				return false
			}
			old := waiting[key][0]
			taken[old], waiting[key] = true, waiting[key][1:]
			paired(old, i)
			return true
		})
		d.oldLeft = slices.DeleteFunc(d.oldLeft, func(i int) bool { return taken[i] })
	}
	altered := func(old, i int) {
		found.Marks[i] = Altered
		if note := silentChange(&d.old[old], &d.new[i]); note != "" {
			found.Notes[i] = note
		}
	}
	movedOrAltered := func(old, i int) {
		switch was, now := &d.old[old], &d.new[i]; {
		case !sameLine(was, now):
			altered(old, i)
		// A wrapper's moving says nothing that its content does not.
		case !d.reordered && was.Has(page.BehindModal) == now.Has(page.BehindModal) && (now.Name != "" || now.Ref != ""):
			moves[i] = old
		}
	}
	pair(func(n *Node) any { return [2]any{keyOf(n), n.key()} }, movedOrAltered)
	pair(func(n *Node) any { return keyOf(n) }, movedOrAltered)
	pair(func(n *Node) any {
		if n.Ref != "" {
			return n.Ref
		}
		return n.key()
	}, altered)
	for _, i := range d.newLeft {
		found.Marks[i] = Added
	}
	found.describeMoves(d.old, d.new, moves)
	for _, i := range d.oldLeft {
		if d.old[i].Name != "" || d.old[i].Ref != "" && d.old[i].Role != "clickable" && d.old[i].Role != "scrollable" {
			found.Gone = append(found.Gone, &d.old[i])
		}
	}
	return found
}
