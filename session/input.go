package session

import (
	"context"
	"errors"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/driver"
	"agent-browser/internal/page"
)

// input sends trusted input. A dialog that it opens, or a tab that it closes, shows that it arrived.
func (t *Tab) input(ctx context.Context, send func(context.Context) error) error {
	var obstacle error
	if t.session.read(func() { obstacle = t.blocked() }); obstacle != nil {
		return obstacle
	}
	err := t.session.do(ctx, t.blocked, send)
	if fault.Is(err, fault.DialogOpen) || errors.Is(err, browser.ErrDocumentGone) {
		return nil
	}
	return err
}

// takesInputDirectly says whether the commonest input can skip the driver. A trace shows only what went through it.
func (t *Tab) takesInputDirectly() bool { return !t.session.Browser.IsTracing() }

// Click presses and releases the mouse at a point.
func (t *Tab) Click(ctx context.Context, at page.Point, click driver.Click) error {
	return t.input(ctx, func(ctx context.Context) error {
		if t.takesInputDirectly() && click.IsPlain() {
			return t.target.Click(ctx, at)
		}
		return t.page.Click(at, click)
	})
}

// InsertText enters text at once, as pasting would.
func (t *Tab) InsertText(ctx context.Context, content string) error {
	return t.input(ctx, func(ctx context.Context) error {
		if t.takesInputDirectly() {
			return t.target.InsertText(ctx, content)
		}
		return t.page.InsertText(content)
	})
}

// MovePointer moves the mouse.
func (t *Tab) MovePointer(ctx context.Context, to page.Point) error {
	return t.input(ctx, func(context.Context) error { return t.page.MovePointer(to) })
}

// Drag is the mouse with its left button held. It does not go through Playwright, which drops nothing after a navigation that got no content.
type Drag struct {
	tab *Tab
	at  page.Point
}

// Grab begins a drag at a point.
func (t *Tab) Grab(ctx context.Context, at page.Point) (*Drag, error) {
	return &Drag{t, at}, t.input(ctx, func(ctx context.Context) error { return t.target.Grab(ctx, at) })
}

// MoveTo carries on to a point, in that many steps.
func (d *Drag) MoveTo(ctx context.Context, to page.Point, steps int) error {
	for left := float64(steps); left > 0; left-- {
		next := page.Point{X: d.at.X + (to.X-d.at.X)/left, Y: d.at.Y + (to.Y-d.at.Y)/left}
		if err := d.tab.input(ctx, func(ctx context.Context) error { return d.tab.target.Carry(ctx, next) }); err != nil {
			return err
		}
		d.at = next
	}
	return nil
}

// Release ends the drag where it is.
func (d *Drag) Release(ctx context.Context) error {
	return d.tab.input(ctx, func(ctx context.Context) error { return d.tab.target.Release(ctx, d.at) })
}

// Wheel turns the mouse wheel where the pointer is.
func (t *Tab) Wheel(ctx context.Context, by page.Point) error {
	return t.input(ctx, func(context.Context) error { return t.page.Wheel(by) })
}

// Press presses a key or a combination.
func (t *Tab) Press(ctx context.Context, key string) error {
	return t.input(ctx, func(context.Context) error { return t.page.Press(key) })
}

// PressTab is Press for a caller that presses it hundreds of times.
func (t *Tab) PressTab(ctx context.Context, backwards bool) error {
	return t.input(ctx, func(ctx context.Context) error { return t.target.PressTab(ctx, backwards) })
}

// TypeKeys types text key by key. Playwright cannot be stopped part way, so keep it short.
func (t *Tab) TypeKeys(ctx context.Context, keys string) error {
	return t.input(ctx, func(context.Context) error { return t.page.TypeKeys(keys) })
}

// Resize sets the viewport of this tab and of those that open later.
func (t *Tab) Resize(ctx context.Context, width, height int) error {
	return t.session.do(ctx, t.blocked, func(context.Context) error { return t.page.Resize(width, height) })
}

// ShowPicker opens the chooser of a file input, visible or not.
func (e Element) ShowPicker(ctx context.Context) error {
	d := e.Document
	return d.tab.session.do(ctx, d.blocked, func(ctx context.Context) error { return d.world.ShowPicker(ctx, e.ID) })
}

// ChooseFiles answers the file chooser that open opens.
func (t *Tab) ChooseFiles(ctx context.Context, paths []string, open func() error) error {
	s := t.session
	var chooser, opened *driver.FileChooser
	defer t.page.OnFileChooser(func(c *driver.FileChooser) { s.update(func() { chooser = c }) })()
	// The subscription must get there before our own connection opens the chooser.
	if err := s.do(ctx, t.blockedIn(t.target), func(context.Context) error { return t.page.Flush() }); err != nil {
		return err
	}
	s.update(func() { t.choosing = true })
	defer s.update(func() { t.choosing = false })
	if err := open(); err != nil {
		return err
	}
	if err := s.await(ctx, func() bool { opened = chooser; return opened != nil }); errors.Is(err, context.DeadlineExceeded) {
		return fault.New(fault.WrongElement, "the click opened no file chooser").WithHint("name the file input, or the button that opens its chooser")
	} else if err != nil {
		return err
	}
	if len(paths) > 1 && !opened.TakesSeveral() {
		return fault.New(fault.ValueRefused, "the field takes one file, not %d", len(paths)).WithHint("upload one file")
	}
	err := t.input(ctx, func(ctx context.Context) error { return opened.Choose(ctx, paths) })
	if _, known := errors.AsType[*fault.Error](err); err != nil && !known && ctx.Err() == nil {
		return fault.New(fault.ValueRefused, "the field did not take the file: %s", browser.FirstLine(err.Error())).WithHint("see whether it wants a file or a folder")
	}
	return err
}
