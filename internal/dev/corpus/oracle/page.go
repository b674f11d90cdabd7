// Package oracle judges agent-browser's reports by what Chromium says of the page: its layout, its accessibility tree, its hit
// tests and its pixels. It shares no code with the page script. Where the evidence is unclear, it gives no verdict.
package oracle

import (
	"image"
	"iter"
	"slices"
	"strings"
)

// Page is what Chromium showed at one moment, frames included.
type Page struct {
	URL string
	// Nodes are in the order of the flat tree, one document after another. The first is the top document.
	Nodes []*Node
	// Screenshot is nil where only the layout was asked for.
	Screenshot image.Image

	byID   map[int]*Node
	covers []cover
}

// Node is a document, an element, a pseudo-element or a text.
type Node struct {
	ID int
	// Tag is in lower case: div, ::before, #text or #document.
	Tag      string
	Parent   *Node
	Children []*Node
	Attrs    map[string]string
	Text     string
	// Value is what an input or a textarea holds.
	Value string

	// Rendered means that the node has a layout box. Box is in the coordinates of the top viewport.
	Rendered   bool
	Box        Rect
	Style      map[string]string
	PaintOrder int
	Lines      []TextLine

	// Role, Name and States are from the accessibility tree, and empty for a node that it ignores.
	Role, Name string
	States     map[string]string

	// FrameID and the scroll offsets are those of a document.
	FrameID          string
	ScrollX, ScrollY float64
}

// TextLine is the part of a text that is drawn on one line.
type TextLine struct {
	Text string
	Box  Rect
}

// Disagreement is one place where a report and Chromium differ.
type Disagreement struct{ Kind, Detail string }

// Result is how many things an oracle checked, and which of them disagreed.
type Result struct {
	Checked       int
	Disagreements []Disagreement
}

func (r *Result) disagree(kind, detail string) {
	r.Disagreements = append(r.Disagreements, Disagreement{kind, detail})
}

// Viewport is the top document's box.
func (p *Page) Viewport() Rect { return p.Nodes[0].Box }

// Find returns the element with a tag, a class attribute and a box, or nil. The box of a hidden field may be that of its label or wrapper.
func (p *Page) Find(tag, class string, box Rect) *Node {
	if found := p.findExactly(tag, class, box); found != nil {
		return found
	}
	hasBox := func(at *Node) bool { return at.Rendered && at.Box.near(box) }
	for _, n := range p.Nodes {
		if n.Tag == tag && n.isField() && n.Attrs["type"] != "hidden" && (n.Closest(hasBox) != nil || slices.ContainsFunc(p.labelsOf(n), hasBox)) {
			return n
		}
	}
	return nil
}

// findExactly tells apart elements with one box, such as stacked canvases, by their class. After that it prefers a control.
func (p *Page) findExactly(tag, class string, box Rect) (found *Node) {
	likeness := func(n *Node) (score int) {
		if n.Attrs["class"] == class {
			score += 2
		}
		if n.isAccessibleControl() {
			score++
		}
		return score
	}
	for _, n := range p.Nodes {
		if n.Tag == tag && n.Rendered && n.Box.near(box) && (found == nil || likeness(n) > likeness(found)) {
			found = n
		}
	}
	return found
}

// selfAndAncestors goes on through shadow hosts and frames.
func (n *Node) selfAndAncestors() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for at := n; at != nil && yield(at); at = at.Parent {
		}
	}
}

// Closest returns the nearest of the node and its ancestors that passes a test, or nil.
func (n *Node) Closest(test func(*Node) bool) *Node {
	for at := range n.selfAndAncestors() {
		if test(at) {
			return at
		}
	}
	return nil
}

func (n *Node) contains(other *Node) bool {
	return other.Closest(func(at *Node) bool { return at == n }) != nil
}

// holds says whether the node or one of its descendants passes a test.
func (n *Node) holds(test func(*Node) bool) bool {
	if test(n) {
		return true
	}
	for _, child := range n.Children {
		if child.holds(test) {
			return true
		}
	}
	return false
}

// Has says whether the node has an attribute.
func (n *Node) Has(attribute string) bool {
	_, ok := n.Attrs[attribute]
	return ok
}

// Content is the text in and under the node.
func (n *Node) Content() string {
	parts := []string{n.Text}
	for _, child := range n.Children {
		parts = append(parts, child.Content())
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func (n *Node) isField() bool { return n.Tag == "input" || n.Tag == "textarea" || n.Tag == "select" }

// String helps a reader to find the node in the page and in the screenshot.
func (n *Node) String() string {
	element := n
	if n.Tag == "#text" {
		element = n.Parent
	}
	name := element.Tag
	if classes := strings.Fields(element.Attrs["class"]); len(classes) > 0 {
		name += "." + classes[0]
	}
	return name + " at " + n.Box.String()
}
