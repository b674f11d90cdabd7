package oracle

import (
	"encoding/json"
	"testing"
)

func TestVisibilityOfText(t *testing.T) {
	box := func(overflow, position string, children ...*Node) *Node {
		return element("div", Rect{0, 0, 200, 50}, style{"overflow-x": overflow, "overflow-y": overflow, "position": position}, children...)
	}
	sheet := func(colour string) *Node {
		return element("div", Rect{0, 0, 400, 300}, style{"background-color": colour})
	}
	absolute := style{"position": "absolute"}
	for name, c := range map[string]struct {
		page *Page
		want Visibility
	}{
		"plain":                     {pageOf(paragraph("tide", 10, nil)), Painted},
		"below the fold":            {pageOf(paragraph("tide", 900, nil)), Elsewhere},
		"above the document":        {pageOf(paragraph("tide", -900, absolute)), Hidden},
		"fixed below the viewport":  {pageOf(paragraph("tide", 900, style{"position": "fixed"})), Hidden},
		"down a scroller":           {pageOf(box("auto", "static", paragraph("tide", 100, nil))), Elsewhere},
		"cut off":                   {pageOf(box("hidden", "static", paragraph("tide", 100, nil))), Hidden},
		"escaping a static box":     {pageOf(box("hidden", "static", paragraph("tide", 100, absolute))), Painted},
		"held by a positioned box":  {pageOf(box("hidden", "relative", paragraph("tide", 100, absolute))), Hidden},
		"in a parent with no size":  {pageOf(element("body", Rect{}, nil, paragraph("tide", 10, nil))), Painted},
		"in a transparent parent":   {pageOf(element("div", Rect{}, style{"opacity": "0"}, paragraph("tide", 10, nil))), Hidden},
		"for screen readers":        {pageOf(paragraph("tide", 10, style{"position": "absolute", "clip": "rect(0px, 0px, 0px, 0px)"})), Hidden},
		"leaving no pixels":         {pageOf(paragraph("tide", 10, style{"ink": "none"})), Hidden},
		"under a backdrop":          {pageOf(paragraph("tide", 10, nil), sheet("rgba(0, 0, 0, 0.5)")), Covered},
		"under a transparent sheet": {pageOf(paragraph("tide", 10, nil), sheet("rgba(0, 0, 0, 0)")), Painted},
		"over a sheet":              {pageOf(sheet("rgb(255, 255, 255)"), paragraph("tide", 10, nil)), Painted},
	} {
		t.Run(name, func(t *testing.T) {
			if got := c.page.texts()[0]; got.Visibility != c.want {
				t.Errorf("got %d (%s), want %d", got.Visibility, got.reason, c.want)
			}
		})
	}
}

func TestSnapshotPlacesTextOfScrolledFrames(t *testing.T) {
	var snapshot Snapshot
	if err := json.Unmarshal([]byte(`{"strings": ["#document", "IFRAME", "#text", "😀 tide"], "documents": [
		{"scrollOffsetY": 100,
		 "nodes": {"parentIndex": [-1, 0], "nodeName": [0, 1], "nodeValue": [-1, -1], "backendNodeId": [1, 2], "attributes": [[], []],
		           "contentDocumentIndex": {"index": [1], "value": [1]}},
		 "layout": {"nodeIndex": [0, 1], "text": [-1, -1], "paintOrders": [0, 1], "styles": [[], []], "bounds": [[0, 0, 400, 300], [20, 150, 200, 100]]}},
		{"scrollOffsetY": 5,
		 "nodes": {"parentIndex": [-1, 0], "nodeName": [0, 2], "nodeValue": [-1, 3], "backendNodeId": [3, 4], "attributes": [[], []]},
		 "layout": {"nodeIndex": [0, 1], "text": [-1, 3], "paintOrders": [2, 2], "styles": [[], []], "bounds": [[0, 0, 200, 100], [8, 15, 60, 16]]},
		 "textBoxes": {"layoutIndex": [1], "start": [3], "length": [4], "bounds": [[28, 15, 40, 16]]}}]}`), &snapshot); err != nil {
		t.Fatal(err)
	}
	if got, want := NewPage(snapshot).byID[4].Lines[0], (TextLine{"tide", Rect{48, 60, 40, 16}}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
