package chromium

import (
	"cmp"
	"context"

	"agent-browser/internal/browser/cdp"
	"agent-browser/internal/page"
)

func (t *Target) postMouse(kind string, at page.Point, held bool) cdp.Pending {
	event := object{"type": kind, "x": at.X, "y": at.Y}
	if held {
		event["button"], event["buttons"], event["force"] = "left", 1, 0.5
	}
	if kind != "mouseMoved" {
		event["button"], event["clickCount"] = "left", 1
	}
	return t.post("Input.dispatchMouseEvent", event)
}

func awaitAll(ctx context.Context, sent ...cdp.Pending) (err error) {
	for _, pending := range sent {
		_, failure := pending.Wait(ctx)
		err = cmp.Or(err, failure)
	}
	return err
}

// Click moves the mouse to a point, and presses and releases its left button.
func (t *Target) Click(ctx context.Context, at page.Point) error {
	return awaitAll(ctx, t.postMouse("mouseMoved", at, false), t.postMouse("mousePressed", at, true), t.postMouse("mouseReleased", at, false))
}

// Grab moves the mouse to a point, and holds its left button down.
func (t *Target) Grab(ctx context.Context, at page.Point) error {
	return awaitAll(ctx, t.postMouse("mouseMoved", at, false), t.postMouse("mousePressed", at, true))
}

// Carry moves the mouse with its button held. Chromium turns that into drag and drop where the page asks for it.
func (t *Target) Carry(ctx context.Context, to page.Point) error {
	return awaitAll(ctx, t.postMouse("mouseMoved", to, true))
}

// Release lets the left button go.
func (t *Target) Release(ctx context.Context, at page.Point) error {
	return awaitAll(ctx, t.postMouse("mouseReleased", at, false))
}
