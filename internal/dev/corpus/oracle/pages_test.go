package oracle

import (
	"image"
	"image/color"
	"image/draw"
	"maps"
	"slices"
	"strings"
	"testing"
)

type style = map[string]string

func element(tag string, box Rect, own style, children ...*Node) *Node {
	computed := style{"display": "block", "position": "static", "overflow-x": "visible", "overflow-y": "visible", "opacity": "1"}
	maps.Copy(computed, own)
	return &Node{Tag: tag, Box: box, Rendered: true, Style: computed, Attrs: map[string]string{}, Children: children}
}

func text(content string, box Rect) *Node {
	return &Node{Tag: "#text", Text: content, Box: box, Rendered: true, Lines: []TextLine{{content, box}}}
}

// paragraph is a line of text, so many pixels from the top.
func paragraph(content string, top float64, own style) *Node {
	box := Rect{10, top, 100, 16}
	return element("p", box, own, text(content, box))
}

func saveButton(top float64) *Node {
	n := paragraph("Save", top, nil)
	n.Tag, n.Role, n.Name = "button", "button", "Save"
	return n
}

// pageOf makes a page of 400 by 300 pixels that is painted in document order. Its screenshot has a stroke for each text, as
// long as the text, unless its element has the made-up style "ink: none".
func pageOf(body ...*Node) *Page {
	screenshot := image.NewRGBA(image.Rect(0, 0, 400, 300))
	draw.Draw(screenshot, screenshot.Bounds(), image.White, image.Point{}, draw.Src)
	p := &Page{byID: map[int]*Node{}, Screenshot: screenshot}
	var add func(n, parent *Node)
	add = func(n, parent *Node) {
		p.Nodes = append(p.Nodes, n)
		n.Parent, n.ID, n.PaintOrder = parent, len(p.Nodes), len(p.Nodes)
		p.byID[n.ID] = n
		if n.Tag == "#text" {
			if n.Style = parent.Style; n.Style["ink"] != "none" {
				fill(p, Rect{n.Box.X, n.Box.Y + 4, 6 * float64(len(n.Text)), 8})
			}
		}
		for _, child := range n.Children {
			add(child, n)
		}
	}
	add(element("#document", Rect{0, 0, 400, 300}, nil, body...), nil)
	return p
}

func fill(p *Page, box Rect) {
	draw.Draw(p.Screenshot.(draw.Image), pixelsOf(p.Screenshot, box), image.NewUniform(color.Black), image.Point{}, draw.Src)
}

func treeOf(lines ...string) Tree { return ParseTree(lines) }

func wantKinds(t *testing.T, result Result, kinds ...string) {
	t.Helper()
	var got []string
	for _, d := range result.Disagreements {
		got = append(got, d.Kind)
	}
	if !slices.Equal(got, kinds) {
		t.Errorf("got %v, want [%s]", result.Disagreements, strings.Join(kinds, ", "))
	}
}
