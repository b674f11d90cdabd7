package oracle

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
)

// Styles are the computed styles that a Snapshot must be taken with, in this order.
var Styles = []string{
	"display", "visibility", "content-visibility", "opacity", "overflow-x", "overflow-y", "contain", "position", "overlay", "transform",
	"translate", "clip", "clip-path", "background-color", "cursor", "pointer-events", "font-family", "direction",
	"border-left-width", "border-top-width", "padding-left", "padding-top",
}

// Snapshot is the answer to DOMSnapshot.captureSnapshot. Its texts are indexes into Strings.
type Snapshot struct {
	Documents []snapshotDocument
	Strings   []string
}

type snapshotDocument struct {
	DocumentURL, FrameID         int
	ScrollOffsetX, ScrollOffsetY float64
	Nodes                        struct {
		ParentIndex, NodeName, NodeValue, BackendNodeID []int
		Attributes                                      [][]int
		InputValue, TextValue, ContentDocumentIndex     struct{ Index, Value []int }
	}
	Layout struct {
		NodeIndex, Text, PaintOrders []int
		Styles                       [][]int
		Bounds                       [][4]float64
	}
	TextBoxes struct {
		LayoutIndex, Start, Length []int
		Bounds                     [][4]float64
	}
}

// NewPage builds a page from its layout.
func NewPage(s Snapshot) *Page {
	p := &Page{URL: s.text(s.Documents[0].DocumentURL), byID: map[int]*Node{}}
	p.addDocument(s, 0, nil)
	return p
}

func (s Snapshot) text(index int) string {
	if index < 0 {
		return ""
	}
	return s.Strings[index]
}

func (p *Page) addDocument(s Snapshot, index int, frame *Node) {
	d := s.Documents[index]
	nodes := s.readNodes(d, frame)
	var origin Point
	if frame != nil {
		origin = Point{frame.Box.X + frame.pixels("border-left-width") + frame.pixels("padding-left"), frame.Box.Y + frame.pixels("border-top-width") + frame.pixels("padding-top")}
	}
	s.readLayout(d, nodes, Point{origin.X - d.ScrollOffsetX, origin.Y - d.ScrollOffsetY})
	document := nodes[0]
	document.Box.X, document.Box.Y = origin.X, origin.Y
	document.FrameID, document.ScrollX, document.ScrollY = s.text(d.FrameID), d.ScrollOffsetX, d.ScrollOffsetY
	p.Nodes = append(p.Nodes, nodes...)
	for _, n := range nodes {
		p.byID[n.ID] = n
	}
	for i, owner := range d.Nodes.ContentDocumentIndex.Index {
		p.addDocument(s, d.Nodes.ContentDocumentIndex.Value[i], nodes[owner])
	}
}

func (s Snapshot) readNodes(d snapshotDocument, frame *Node) []*Node {
	nodes := make([]*Node, len(d.Nodes.ParentIndex))
	for i, parent := range d.Nodes.ParentIndex {
		n := &Node{ID: d.Nodes.BackendNodeID[i], Tag: strings.ToLower(s.text(d.Nodes.NodeName[i])), Parent: frame, Attrs: map[string]string{}}
		if parent >= 0 {
			n.Parent = nodes[parent]
		}
		if n.Parent != nil {
			n.Parent.Children = append(n.Parent.Children, n)
		}
		if n.Tag == "#text" && n.Parent.Tag != "script" && n.Parent.Tag != "style" {
			n.Text = s.text(d.Nodes.NodeValue[i])
		}
		for pair := d.Nodes.Attributes[i]; len(pair) >= 2; pair = pair[2:] {
			n.Attrs[s.text(pair[0])] = s.text(pair[1])
		}
		nodes[i] = n
	}
	for _, values := range []struct{ Index, Value []int }{d.Nodes.InputValue, d.Nodes.TextValue} {
		for i, field := range values.Index {
			nodes[field].Value = s.text(values.Value[i])
		}
	}
	return nodes
}

func (s Snapshot) readLayout(d snapshotDocument, nodes []*Node, shift Point) {
	place := func(b [4]float64) Rect { return Rect{b[0] + shift.X, b[1] + shift.Y, b[2], b[3]} }
	for i, owner := range d.Layout.NodeIndex {
		n := nodes[owner]
		if text := s.text(d.Layout.Text[i]); strings.HasPrefix(n.Tag, "::") {
			n.Text += text
		}
		// A pseudo-element has a box, and then one for each part of its content.
		if n.Rendered {
			continue
		}
		n.Rendered, n.Box, n.PaintOrder, n.Style = true, place(d.Layout.Bounds[i]), d.Layout.PaintOrders[i], map[string]string{}
		for property, value := range d.Layout.Styles[i] {
			n.Style[Styles[property]] = s.text(value)
		}
	}
	// Offsets count UTF-16 units. A text is encoded once, since a plain text file is one text of thousands of lines.
	var units []uint16
	for i, layout := range d.TextBoxes.LayoutIndex {
		if i == 0 || layout != d.TextBoxes.LayoutIndex[i-1] {
			units = utf16.Encode([]rune(s.text(d.Layout.Text[layout])))
		}
		end := min(d.TextBoxes.Start[i]+d.TextBoxes.Length[i], len(units))
		n := nodes[d.Layout.NodeIndex[layout]]
		n.Lines = append(n.Lines, TextLine{string(utf16.Decode(units[min(d.TextBoxes.Start[i], end):end])), place(d.TextBoxes.Bounds[i])})
	}
}

func (n *Node) pixels(property string) float64 {
	value, _ := strconv.ParseFloat(strings.TrimSuffix(n.Style[property], "px"), 64) // a missing length is 0
	return value
}

// AccessibilityTree is the answer to Accessibility.getFullAXTree.
type AccessibilityTree struct {
	Nodes []struct {
		BackendDOMNodeID int
		Ignored          bool
		Role, Name       struct{ Value string }
		Properties       []struct {
			Name  string
			Value struct{ Value any }
		}
	}
}

// AddAccessibility gives the nodes of one frame their roles, names and states.
func (p *Page) AddAccessibility(tree AccessibilityTree) {
	for _, accessible := range tree.Nodes {
		n := p.byID[accessible.BackendDOMNodeID]
		if n == nil || accessible.Ignored {
			continue
		}
		n.Role, n.Name, n.States = accessible.Role.Value, accessible.Name.Value, map[string]string{}
		for _, property := range accessible.Properties {
			n.States[property.Name] = fmt.Sprint(property.Value.Value)
		}
	}
}

// FrameIDs lists the frames that are drawn.
func (p *Page) FrameIDs() (ids []string) {
	for _, n := range p.Nodes {
		if n.FrameID != "" && (n.Parent == nil || !n.Parent.Box.isSliver()) {
			ids = append(ids, n.FrameID)
		}
	}
	return ids
}
