package driver

import (
	"context"
	"errors"
	"time"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/browser/cdp"
	"agent-browser/internal/browser/chromium"
	"agent-browser/internal/page"
)

// Page is a tab as Playwright has it. Two values for one tab are equal.
// Its calls may never return, so each belongs inside browser.Race.
type Page struct {
	context *Context
	page    playwright.Page
}

// MillisLeft is a deadline as Playwright takes it. Zero would mean no limit.
func MillisLeft(ctx context.Context) *float64 {
	deadline, ok := ctx.Deadline()
	if !ok {
		return nil
	}
	return new(float64(max(time.Until(deadline).Milliseconds(), 1)))
}

// OnEnd tells when the tab closes, and when its process crashes.
func (p Page) OnEnd(closed, crashed func()) {
	p.page.OnClose(func(playwright.Page) { closed() })
	p.page.OnCrash(func(playwright.Page) { crashed() })
}

// Target finds the same tab on our own connection. Playwright does not say which it is, so the tab is asked.
func (p Page) Target(ctx context.Context) (*chromium.Target, error) {
	session, err := p.context.lease.Playwright.NewCDPSession(p.page)
	if err != nil {
		return nil, err
	}
	reply, err := session.Send("Target.getTargetInfo", nil)
	detach := func() { _ = session.Detach() } // it ends with its tab at the latest
	if p.context.Emulation().Passkeys {
		// Any session that leaves a tab takes the virtual authenticator along, so this one must have left before the tab gets it.
		detach()
	} else {
		go detach()
	}
	if err != nil {
		return nil, err
	}
	target, err := p.context.lease.Chromium.Target(ctx, cdp.Decode[struct{ TargetInfo struct{ TargetID string } }](cdp.Raw(reply)).TargetInfo.TargetID)
	if err != nil {
		return nil, err
	}
	return target, p.context.bind(ctx, target.BrowserContext())
}

// IsBlank says whether the tab is still on the page that it opened with.
func (p Page) IsBlank() bool { return p.page.URL() == "about:blank" }

// Close closes the tab, whatever its page says.
func (p Page) Close() error { return p.page.Close() }

// HasViewport says whether the tab has that size already.
func (p Page) HasViewport(width, height int) bool {
	size := p.page.ViewportSize()
	return size != nil && *size == playwright.Size{Width: width, Height: height}
}

// Resize sets the viewport of this tab and of those that open later.
func (p Page) Resize(width, height int) error {
	err := p.page.SetViewportSize(width, height)
	if c := p.context; err == nil {
		c.locked(func() { c.options.Width, c.options.Height = width, height })
	}
	return err
}

// Click describes a press of the mouse.
type Click struct {
	Right     bool
	Count     int
	Modifiers []string
}

// IsPlain is true for one press of the left button, with no key held.
func (c Click) IsPlain() bool { return !c.Right && c.Count <= 1 && len(c.Modifiers) == 0 }

// Click presses and releases the mouse at a point, or taps there.
func (p Page) Click(at page.Point, click Click) (err error) {
	if click.IsPlain() && p.context.HasTouch() {
		return p.page.Touchscreen().Tap(int(at.X), int(at.Y))
	}
	options := playwright.MouseClickOptions{ClickCount: new(max(click.Count, 1))}
	if click.Right {
		options.Button = playwright.MouseButtonRight
	}
	for _, key := range click.Modifiers {
		if err := p.page.Keyboard().Down(key); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, p.page.Keyboard().Up(key)) }()
	}
	return p.page.Mouse().Click(at.X, at.Y, options)
}

// MovePointer moves the mouse.
func (p Page) MovePointer(to page.Point) error { return p.page.Mouse().Move(to.X, to.Y) }

// Wheel turns the mouse wheel where the pointer is.
func (p Page) Wheel(by page.Point) error { return p.page.Mouse().Wheel(by.X, by.Y) }

// Press presses a key or a combination.
func (p Page) Press(key string) error { return p.page.Keyboard().Press(key) }

// TypeKeys types text key by key.
func (p Page) TypeKeys(keys string) error { return p.page.Keyboard().Type(keys) }

// InsertText enters text at once, as pasting would.
func (p Page) InsertText(content string) error { return p.page.Keyboard().InsertText(content) }

// Shot says what to take a screenshot of. It has one pixel for each CSS pixel.
type Shot struct {
	FullPage bool
	// Clip, if set, is a part of the viewport or, with FullPage, of the page.
	Clip *page.Box
	// Quality is that of a JPEG, or 0 for a PNG.
	Quality int
	// Reveals leaves secret fields uncovered.
	Reveals bool
}

// Screenshot takes a screenshot.
func (p Page) Screenshot(ctx context.Context, shot Shot) ([]byte, error) {
	// Playwright would hide the caret by changing the app's markup.
	options := playwright.PageScreenshotOptions{FullPage: &shot.FullPage, Scale: playwright.ScreenshotScaleCss, Caret: playwright.ScreenshotCaretInitial, Timeout: MillisLeft(ctx)}
	if clip := shot.Clip; clip != nil {
		options.Clip = &playwright.Rect{X: clip.X, Y: clip.Y, Width: clip.Width, Height: clip.Height}
	}
	if shot.Quality > 0 {
		options.Type, options.Quality = playwright.ScreenshotTypeJpeg, &shot.Quality
	}
	return p.page.Screenshot(options)
}
