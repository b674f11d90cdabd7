package session

import (
	"context"
	"errors"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/page"
)

// input sends trusted input. A dialog that it opens, or a tab that it closes, shows that it arrived.
func (t *Tab) input(ctx context.Context, send func() error) error {
	var obstacle error
	if t.session.look(func() { obstacle = t.blocked() }); obstacle != nil {
		return obstacle
	}
	err := t.do(ctx, send)
	if fault.Is(err, fault.DialogOpen) || errors.Is(err, ErrDocumentGone) {
		return nil
	}
	return err
}

// takesInputDirectly says whether the commonest input can skip the driver. A trace shows only what went through it.
func (t *Tab) takesInputDirectly() bool { return t.post != nil && !t.session.tracing }

// Click describes a press of the mouse.
type Click struct {
	Right     bool
	Count     int
	Modifiers []string
}

// Click presses and releases the mouse at a point.
func (t *Tab) Click(ctx context.Context, at page.Point, click Click) error {
	if t.takesInputDirectly() && !click.Right && click.Count <= 1 && len(click.Modifiers) == 0 {
		return t.input(ctx, func() error {
			return t.postAll("Input.dispatchMouseEvent",
				object{"type": "mouseMoved", "x": at.X, "y": at.Y},
				object{"type": "mousePressed", "x": at.X, "y": at.Y, "button": "left", "clickCount": 1, "buttons": 1, "force": 0.5},
				object{"type": "mouseReleased", "x": at.X, "y": at.Y, "button": "left", "clickCount": 1},
			)
		})
	}
	options := playwright.MouseClickOptions{ClickCount: new(max(click.Count, 1))}
	if click.Right {
		options.Button = playwright.MouseButtonRight
	}
	return t.input(ctx, func() (err error) {
		for _, key := range click.Modifiers {
			if err := t.page.Keyboard().Down(key); err != nil {
				return err
			}
			defer func() { err = errors.Join(err, t.page.Keyboard().Up(key)) }()
		}
		return t.page.Mouse().Click(at.X, at.Y, options)
	})
}

// MovePointer moves the mouse, in that many steps.
func (t *Tab) MovePointer(ctx context.Context, to page.Point, steps int) error {
	return t.input(ctx, func() error { return t.page.Mouse().Move(to.X, to.Y, playwright.MouseMoveOptions{Steps: &steps}) })
}

// HoldButton presses the left button, or releases it.
func (t *Tab) HoldButton(ctx context.Context, down bool) error {
	t.session.wakeDriver(ctx) // it asks the page whether a drag has begun
	return t.input(ctx, func() error {
		if down {
			return t.page.Mouse().Down()
		}
		return t.page.Mouse().Up()
	})
}

// Wheel turns the mouse wheel where the pointer is.
func (t *Tab) Wheel(ctx context.Context, by page.Point) error {
	return t.input(ctx, func() error { return t.page.Mouse().Wheel(by.X, by.Y) })
}

// Press presses a key or a combination.
func (t *Tab) Press(ctx context.Context, key string) error {
	return t.input(ctx, func() error { return t.page.Keyboard().Press(key) })
}

// TypeKeys types text key by key. Playwright cannot be stopped part way, so keep it short.
func (t *Tab) TypeKeys(ctx context.Context, keys string) error {
	return t.input(ctx, func() error { return t.page.Keyboard().Type(keys) })
}

// InsertText enters text at once, as pasting would.
func (t *Tab) InsertText(ctx context.Context, content string) error {
	if t.takesInputDirectly() {
		return t.input(ctx, func() error { return t.postAll("Input.insertText", object{"text": content}) })
	}
	return t.input(ctx, func() error { return t.page.Keyboard().InsertText(content) })
}

// Resize sets the viewport of this tab and of those that open later.
func (t *Tab) Resize(ctx context.Context, width, height int) error {
	err := t.do(ctx, func() error { return t.page.SetViewportSize(width, height) })
	if err == nil {
		t.session.update(func() { t.session.options.Width, t.session.options.Height = width, height })
	}
	return err
}

// ShowPicker opens the chooser of a file input, visible or not.
func (e Element) ShowPicker(ctx context.Context) error {
	_, err := e.Document.run(ctx, page.ShowPickerFunction, object{"userGesture": true}, e.ID)
	return err
}

// ChooseFiles answers the file chooser that open opens.
func (t *Tab) ChooseFiles(ctx context.Context, paths []string, open func() error) error {
	s := t.session
	var chooser playwright.FileChooser
	// The listener takes the chooser from a person at the browser, so it is there only now.
	listener := func(opened playwright.FileChooser) { s.update(func() { chooser = opened }) }
	t.page.OnFileChooser(listener)
	defer t.page.RemoveListener("filechooser", listener)
	if err := t.awaitDriver(ctx); err != nil { // lets the subscription get there first
		return err
	}
	s.update(func() { t.choosing = true })
	defer s.update(func() { t.choosing = false })
	if err := open(); err != nil {
		return err
	}
	var opened playwright.FileChooser
	if err := s.await(ctx, func() bool { opened = chooser; return opened != nil }); errors.Is(err, context.DeadlineExceeded) {
		return fault.New(fault.WrongElement, "the click opened no file chooser").WithHint("name the file input, or the button that opens its chooser")
	} else if err != nil {
		return err
	}
	if len(paths) > 1 && !opened.IsMultiple() {
		return fault.New(fault.ValueRefused, "the field takes one file, not %d", len(paths)).WithHint("upload one file")
	}
	err := t.input(ctx, func() error {
		watch, err := opened.Element().EvaluateHandle(page.WatchFilesFunction())
		if err != nil {
			return err
		}
		defer func() { _ = watch.Dispose() }()
		if err := opened.SetFiles(paths, playwright.FileChooserSetFilesOptions{Timeout: millisLeft(ctx)}); err != nil {
			return err
		}
		if count, err := watch.Evaluate("watch => watch.count"); err == nil && count == 0 {
			return errors.New("it holds no file")
		}
		return nil
	})
	if _, known := errors.AsType[*fault.Error](err); err != nil && !known && ctx.Err() == nil {
		return fault.New(fault.ValueRefused, "the field did not take the file: %s", firstLine(err.Error())).WithHint("see whether it wants a file or a folder")
	}
	return err
}
