package oracle

import (
	"slices"
	"strings"
)

// outOfOrder returns the neighbours in the tree of which the second is drawn before the first. It uses only texts of some
// length that occur once on each side, since only those have a known place.
func outOfOrder(painted []pageText, tree Tree) (pairs [][2]pageText) {
	said := newTreeText(tree).letters
	times := map[string]int{}
	for _, t := range painted {
		times[t.letters]++
	}
	placed := slices.DeleteFunc(slices.Clone(painted), func(t pageText) bool {
		return len(t.letters) < 3 || times[t.letters] != 1 || strings.Count(said, t.letters) != 1
	})
	slices.SortStableFunc(placed, func(a, b pageText) int { return strings.Index(said, a.letters) - strings.Index(said, b.letters) })
	for i := 1; i < len(placed); i++ {
		first, second := branches(placed[i-1].node, placed[i].node)
		if first != nil && areOneSeries(first, second) && isDrawnBefore(second, first) {
			pairs = append(pairs, [2]pageText{placed[i-1], placed[i]})
		}
	}
	return pairs
}

// branches returns the two siblings that hold a and b, or nil if one holds the other.
func branches(a, b *Node) (*Node, *Node) {
	first := a.Closest(func(at *Node) bool { return at.Parent != nil && at.Parent.contains(b) })
	if first == nil || first.contains(b) {
		return nil, nil
	}
	second := b.Closest(func(at *Node) bool { return at.Parent == first.Parent })
	if second == nil {
		return nil, nil
	}
	return first, second
}

// areOneSeries says whether two siblings have an order at all, as rows and cells do. A popup or a shape in a drawing has none.
func areOneSeries(a, b *Node) bool {
	if !a.Rendered || !b.Rendered || a.Tag != b.Tag || a.Tag == "#text" || a.Closest(func(at *Node) bool { return at.Tag == "svg" }) != nil {
		return false
	}
	if !a.isOutOfFlow() && !b.isOutOfFlow() {
		return true
	}
	sameSize := a.Box.near(Rect{a.Box.X, a.Box.Y, b.Box.Width, b.Box.Height})
	return a.isOutOfFlow() && b.isOutOfFlow() && a.Attrs["role"] == b.Attrs["role"] && (a.Attrs["role"] != "" || sameSize)
}

func isDrawnBefore(a, b *Node) bool {
	sameColumn := min(a.Box.right(), b.Box.right())-max(a.Box.X, b.Box.X) > 2
	sameRow := min(a.Box.bottom(), b.Box.bottom())-max(a.Box.Y, b.Box.Y) > 2
	switch {
	case sameColumn && !sameRow:
		return a.Box.Y < b.Box.Y
	case sameRow && !sameColumn:
		return (a.Box.X < b.Box.X) != (a.Style["direction"] == "rtl")
	}
	return false
}
