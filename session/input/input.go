// Package input is a tab's pointer and keyboard.
package input

import (
	"context"

	"agent-browser/internal/browser/chromium"
	"agent-browser/internal/browser/driver"
	"agent-browser/internal/page"
)

// Sender delivers input, unless the tab cannot take it.
type Sender func(context.Context, func(context.Context) error) error

// Devices give one tab trusted input.
type Devices struct {
	context *driver.Context
	page    driver.Page
	target  *chromium.Target
	send    Sender
}

// New makes the devices of a tab.
func New(context *driver.Context, page driver.Page, target *chromium.Target, send Sender) Devices {
	return Devices{context, page, target, send}
}

// Click presses and releases the mouse at a point. On a touch screen, a plain click is a tap.
// The commonest input skips the driver, except for a trace, which shows only what went through it.
func (d *Devices) Click(ctx context.Context, at page.Point, click driver.Click) error {
	return d.send(ctx, func(ctx context.Context) error {
		switch {
		case !click.IsPlain() || d.context.IsTracing():
			return d.page.Click(at, click)
		case d.context.HasTouch():
			return d.target.Tap(ctx, at)
		}
		return d.target.Click(ctx, at)
	})
}

// MovePointer moves the mouse.
func (d *Devices) MovePointer(ctx context.Context, to page.Point) error {
	return d.send(ctx, func(context.Context) error { return d.page.MovePointer(to) })
}

// Wheel turns the mouse wheel where the pointer is.
func (d *Devices) Wheel(ctx context.Context, by page.Point) error {
	return d.send(ctx, func(context.Context) error { return d.page.Wheel(by) })
}

// Drag is a finger, or the mouse with its left button held.
// It does not go through Playwright, which drops nothing after a navigation that got no content.
type Drag struct {
	send    Sender
	pointer chromium.Pointer
	at      page.Point
}

// Grab presses at a point, and does not let go.
func (d *Devices) Grab(ctx context.Context, at page.Point, byTouch bool) (*Drag, error) {
	drag := &Drag{d.send, d.target.Pointer(byTouch), at}
	return drag, d.send(ctx, func(ctx context.Context) error { return drag.pointer.Grab(ctx, at) })
}

// MoveTo carries on to a point, in that many steps.
func (d *Drag) MoveTo(ctx context.Context, to page.Point, steps int) error {
	for left := float64(steps); left > 0; left-- {
		next := page.Point{X: d.at.X + (to.X-d.at.X)/left, Y: d.at.Y + (to.Y-d.at.Y)/left}
		if err := d.send(ctx, func(ctx context.Context) error { return d.pointer.Carry(ctx, next) }); err != nil {
			return err
		}
		d.at = next
	}
	return nil
}

// Release ends the drag where it is.
func (d *Drag) Release(ctx context.Context) error {
	return d.send(ctx, func(ctx context.Context) error { return d.pointer.Release(ctx, d.at) })
}

// DragFiles takes files that come from outside the browser through some phases of a drag.
func (d *Devices) DragFiles(ctx context.Context, at page.Point, paths []string, phases ...chromium.DragPhase) error {
	return d.send(ctx, func(ctx context.Context) error { return d.target.DragFiles(ctx, at, paths, phases) })
}
