package oracle

import (
	"regexp"
	"slices"
)

// Clocks and ages change whatever the step was.
var timeOfDay = regexp.MustCompile(`(?i)\bago\b|^\s*(just )?now\s*$|\d:\d\d:\d\d`)

// Late is what a page came to show after a step's report.
type Late []pageText

// FindLate returns the texts and named controls that are painted in the later page and that the report lacks. To keep a gap in
// the tree from counting as lateness, each must be in the later tree, or else be absent from the page just after the report.
func FindLate(report, laterTree Tree, justAfter, later *Page) (late Late) {
	painted := onlyPainted(later.texts())
	neverSaid := unsaid(painted, laterTree)
	for _, t := range unsaid(painted, report) {
		isGap := slices.ContainsFunc(neverSaid, func(other pageText) bool { return other.letters == t.letters })
		if !timeOfDay.MatchString(t.text) && (!isGap || !justAfter.renders(t.node)) {
			late = append(late, t)
		}
	}
	for _, n := range later.Nodes {
		isNamed := func(line TreeLine) bool { return line.Ref != "" && line.Name == n.Name }
		if n.isAccessibleControl() && !timeOfDay.MatchString(n.Name) && !slices.ContainsFunc(report, isNamed) && slices.ContainsFunc(laterTree, isNamed) &&
			later.controlAppearance(n).Visibility == Painted && !slices.ContainsFunc(late, func(t pageText) bool { return n.contains(t.node) }) {
			late = append(late, pageText{node: n, text: n.Name})
		}
	}
	return late
}

// renders goes by content, since a redraw replaces nodes.
func (p *Page) renders(n *Node) bool {
	return slices.ContainsFunc(p.Nodes, func(other *Node) bool { return hasSameText(other, n) })
}

// WithoutSelfChanging drops what has changed again in a still later page, with no step between: a ticker is not the step's doing.
func (l Late) WithoutSelfChanging(stillLater *Page) Late {
	return slices.DeleteFunc(l, func(t pageText) bool {
		holder := stillLater.Same(t.node.Parent)
		return t.node.Tag == "#text" && holder != nil && holder.Content() != "" && holder.Content() != t.node.Parent.Content()
	})
}

// SameContent says whether two pages have the same text in the same places, so that a tree read between them can be judged.
func SameContent(a, b *Page) bool {
	drawn := func(p *Page) []*Node {
		return slices.DeleteFunc(slices.Clone(p.Nodes), func(n *Node) bool { return !n.Rendered || n.Text == "" && !n.isField() })
	}
	return slices.EqualFunc(drawn(a), drawn(b), func(x, y *Node) bool { return hasSameText(x, y) && x.Box.near(y.Box) })
}
