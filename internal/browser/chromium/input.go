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

// Pointer is the mouse's left button, or a finger.
type Pointer interface {
	// Grab presses at a point, and does not let go.
	Grab(ctx context.Context, at page.Point) error
	// Carry moves on while it presses.
	Carry(ctx context.Context, to page.Point) error
	// Release lets go.
	Release(ctx context.Context, at page.Point) error
}

// Pointer is the tab's mouse, or a finger on its screen.
func (t *Target) Pointer(byTouch bool) Pointer {
	if byTouch {
		return finger{t}
	}
	return mouse{t}
}

type mouse struct{ *Target }

func (m mouse) Grab(ctx context.Context, at page.Point) error {
	return awaitAll(ctx, m.postMouse("mouseMoved", at, false), m.postMouse("mousePressed", at, true))
}

// Chromium turns this into drag and drop where the page asks for it.
func (m mouse) Carry(ctx context.Context, to page.Point) error {
	return awaitAll(ctx, m.postMouse("mouseMoved", to, true))
}

func (m mouse) Release(ctx context.Context, at page.Point) error {
	return awaitAll(ctx, m.postMouse("mouseReleased", at, false))
}

type finger struct{ *Target }

func (f finger) postTouch(kind string, points ...page.Point) cdp.Pending {
	return f.post("Input.dispatchTouchEvent", object{"type": kind, "touchPoints": append([]page.Point{}, points...)})
}

func (f finger) Grab(ctx context.Context, at page.Point) error {
	// A dialog that opened under a finger kept it from being lifted. With no finger down, this fails.
	_ = awaitAll(ctx, f.postTouch("touchCancel"))
	return awaitAll(ctx, f.postTouch("touchStart", at))
}

func (f finger) Carry(ctx context.Context, to page.Point) error {
	return awaitAll(ctx, f.postTouch("touchMove", to))
}

func (f finger) Release(ctx context.Context, _ page.Point) error {
	if err := awaitAll(ctx, f.postTouch("touchEnd")); err != nil {
		return err
	}
	// A swipe's momentum would scroll on after the step, and swallow the next tap. A touch beside the screen ends it.
	return awaitAll(ctx, f.postTouch("touchStart", page.Point{X: -100, Y: -100}), f.postTouch("touchCancel"))
}

// Tap touches the screen at a point, and lifts the finger at once.
func (t *Target) Tap(ctx context.Context, at page.Point) error {
	f := finger{t}
	_ = awaitAll(ctx, f.postTouch("touchCancel")) // as in Grab
	return awaitAll(ctx, f.postTouch("touchStart", at), f.postTouch("touchEnd"))
}

// TypeCharacter presses and releases a key of a keyboard that has the character.
func (t *Target) TypeCharacter(ctx context.Context, character rune) error {
	key := string(character)
	return awaitAll(ctx,
		t.post("Input.dispatchKeyEvent", object{"type": "keyDown", "key": key, "text": key}),
		t.post("Input.dispatchKeyEvent", object{"type": "keyUp", "key": key}))
}

// DragPhase is a part of a drag that comes from outside the browser.
type DragPhase struct {
	kind string
	// operations is a mask of what the page may do with the files.
	operations int
}

const anyOperation = 1 | 2 | 16

// The phases. A drop that allows nothing reaches the page as dragleave.
var (
	DragEnter = DragPhase{"dragEnter", anyOperation}
	DragOver  = DragPhase{"dragOver", anyOperation}
	Drop      = DragPhase{"drop", anyOperation}
	DragLeave = DragPhase{"drop", 0}
)

// DragFiles takes files through some phases of a drag, at a point.
func (t *Target) DragFiles(ctx context.Context, at page.Point, paths []string, phases []DragPhase) error {
	for _, phase := range phases {
		data := object{"items": []object{}, "files": paths, "dragOperationsMask": phase.operations}
		if err := t.do(ctx, "Input.dispatchDragEvent", object{"type": phase.kind, "x": at.X, "y": at.Y, "data": data}); err != nil {
			return err
		}
	}
	return nil
}
