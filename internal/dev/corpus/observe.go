package main

import (
	"bytes"
	"context"
	"errors"
	"image/png"

	"agent-browser/internal/dev/corpus/driver"
	"agent-browser/internal/dev/corpus/oracle"
)

// observation is a page, and the product's report of it.
type observation struct {
	page    *oracle.Page
	report  *driver.Report
	tree    oracle.Tree
	listing *oracle.Listing
	// isSteady means that the page did not change while it was read, so that the two can be compared.
	isSteady bool
}

func readLayout(ctx context.Context, browser *driver.Browser) (*oracle.Page, error) {
	var snapshot oracle.Snapshot
	if err := browser.CDP(ctx, "DOMSnapshot.captureSnapshot", map[string]any{"computedStyles": oracle.Styles, "includePaintOrder": true}, &snapshot); err != nil {
		return nil, err
	}
	if len(snapshot.Documents) == 0 {
		return nil, errors.New("the snapshot holds no document")
	}
	return oracle.NewPage(snapshot), nil
}

// readPage adds the pixels and the accessibility tree to the layout.
func readPage(ctx context.Context, browser *driver.Browser) (*oracle.Page, error) {
	page, err := readLayout(ctx, browser)
	if err != nil {
		return nil, err
	}
	var screenshot struct{ Data []byte }
	if err := browser.CDP(ctx, "Page.captureScreenshot", map[string]any{"optimizeForSpeed": true}, &screenshot); err != nil {
		return nil, err
	}
	if page.Screenshot, err = png.Decode(bytes.NewReader(screenshot.Data)); err != nil {
		return nil, err
	}
	for i, frame := range page.FrameIDs() {
		var tree oracle.AccessibilityTree
		// An inner frame may have gone since the layout was read.
		if err := browser.CDP(ctx, "Accessibility.getFullAXTree", map[string]any{"frameId": frame}, &tree); err != nil && i == 0 {
			return nil, err
		}
		page.AddAccessibility(tree)
	}
	return page, nil
}

// observe reads the product's tree between two readings of Chromium's layout.
func (v *visit) observe(ctx context.Context) (*observation, error) {
	browser := v.browser
	page, err := readPage(ctx, browser)
	if err != nil {
		return nil, err
	}
	report, err := browser.Run(ctx, "state")
	if err != nil {
		return nil, err
	}
	if report.Error != nil {
		return nil, report.Error
	}
	o := &observation{page: page, report: report, tree: oracle.ParseTree(report.State.Page)}
	o.listing = oracle.NewListing(page, o.tree, func(ref string) *oracle.Node {
		// A recording judges no tree, so it asks only about the refs that it means to use.
		if v.isRecording() {
			return nil
		}
		return locate(ctx, browser, page, ref)
	})
	again, err := readLayout(ctx, browser)
	if err != nil {
		return nil, err
	}
	o.isSteady = oracle.SameContent(page, again)
	return o, nil
}

func locate(ctx context.Context, browser *driver.Browser, page *oracle.Page, ref string) *oracle.Node {
	element := browser.Inspect(ctx, ref)
	if element == nil {
		return nil
	}
	return page.Find(element.Tag, element.Attributes.Class, oracle.Rect(element.Box))
}

func hitTest(ctx context.Context, browser *driver.Browser) oracle.HitTest {
	return func(at oracle.Point) int {
		var hit struct{ BackendNodeID int }
		_ = browser.CDP(ctx, "DOM.getNodeForLocation", map[string]any{"x": int(at.X), "y": int(at.Y)}, &hit) // it fails where there is no node
		return hit.BackendNodeID
	}
}
