// Package driver wraps what we do through Playwright: contexts and tabs, dialogs, downloads, logins, most input, and traces.
//
// Playwright runs most event handlers on the goroutine that reads its replies, so a Listener only copies data and returns.
package driver

import (
	"context"
	"reflect"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/chromium"
	"agent-browser/internal/browser/guest"
	"agent-browser/internal/browser/intercept"
	"agent-browser/internal/page"
)

// This is asked only once a page has missed its deadline, so the caller has waited already.
const pingLimit = 1500 * time.Millisecond

// Lease is a browser context that a session may use, however it was come by.
type Lease struct {
	Playwright playwright.BrowserContext
	Chromium   *chromium.Browser
	About      browser.About
	// Ended is cancelled, with the cause, when the context is gone.
	Ended   context.Context
	Release func() error
	// Guest is set where the browser is someone else's.
	Guest *guest.Relay
	// HasTouch means that the context emulates a touch screen.
	HasTouch bool
}

// Context is one isolated set of tabs, cookies and storage.
type Context struct {
	// Requests answers and changes the context's requests.
	Requests intercept.Interceptor

	lease   Lease
	tempDir string
	life    context.Context
	end     context.CancelCauseFunc

	mu        sync.Mutex
	options   browser.Options
	emulation Emulation
	tracing   bool
	clipboard page.Clipboard
	// own is the same context on our own connection. It is known once there is a tab.
	own *chromium.BrowserContext
}

// NewContext takes over a lease.
func NewContext(lease Lease, options browser.Options, tempDir string) *Context {
	c := &Context{lease: lease, options: options, tempDir: tempDir}
	c.life, c.end = context.WithCancelCause(lease.Ended)
	return c
}

// Listener hears of what Playwright manages for us.
type Listener struct {
	Page         func(Page)
	DialogClosed func(Dialog)
	Download     func(Download)
	// Dialog has a goroutine of its own, so it may call the browser.
	Dialog func(Dialog)
}

// Start subscribes to the context's events, and has the hook run in each new document.
func (c *Context) Start(ctx context.Context, listener Listener) error {
	pw := c.lease.Playwright
	pw.OnPage(func(p playwright.Page) { listener.Page(Page{c, p}) })
	pw.OnDialog(func(d playwright.Dialog) { listener.Dialog(Dialog{c, d}) })
	pw.OnDialogClosed(func(d playwright.Dialog) { listener.DialogClosed(Dialog{c, d}) })
	pw.OnDownload(func(d playwright.Download) { listener.Download(Download{d}) })
	return c.do(ctx, func() error {
		return pw.AddInitScript(playwright.Script{Content: new(page.HookScript() + c.captureScript(nil))})
	})
}

// Life is cancelled, with the reason, once the context has been closed or lost.
func (c *Context) Life() context.Context { return c.life }

// Close ends the context, and with it any call that is under way.
func (c *Context) Close() error {
	c.end(fault.New(fault.NoSession, "the session was closed").WithHint("start another with `agent-browser open URL`"))
	return c.lease.Release()
}

// About describes the browser.
func (c *Context) About() browser.About { return c.lease.About }

// Guest is nil unless the browser is someone else's.
func (c *Context) Guest() *guest.Relay { return c.lease.Guest }

// HasTouch says whether the context emulates a touch screen.
func (c *Context) HasTouch() bool { return c.lease.HasTouch }

// Clipboard is the context's own, which stands in for the system's.
func (c *Context) Clipboard() (content page.Clipboard) {
	c.locked(func() { content = c.clipboard })
	return content
}

// SetClipboard replaces it.
func (c *Context) SetClipboard(content page.Clipboard) { c.locked(func() { c.clipboard = content }) }

// IsAsNew says whether the context has no mocks, headers, emulation, clipboard or trace.
func (c *Context) IsAsNew() bool {
	return !c.Requests.IsInUse() && reflect.ValueOf(c.Emulation()).IsZero() && c.Clipboard() == nil && !c.IsTracing()
}

// Answers says whether the browser's own process responds.
func (c *Context) Answers() bool { return c.lease.Chromium.Answers(pingLimit) }

// Options are those in force.
func (c *Context) Options() browser.Options {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.options
}

// FirstPage is the page that a persistent context comes with, or else a new one.
func (c *Context) FirstPage(ctx context.Context) (Page, error) {
	if pages := c.lease.Playwright.Pages(); len(pages) > 0 {
		return Page{c, pages[0]}, nil
	}
	return c.NewPage(ctx)
}

// NewPage opens a blank tab.
func (c *Context) NewPage(ctx context.Context) (Page, error) {
	p, err := race(ctx, c, c.lease.Playwright.NewPage)
	return Page{c, p}, err
}

func (c *Context) locked(work func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	work()
}

// race runs a call of Playwright's, few of which heed any deadline.
func race[T any](ctx context.Context, c *Context, call func() (T, error)) (T, error) {
	return browser.Race(ctx, c.life, nil, func(context.Context) (T, error) { return call() })
}

func (c *Context) do(ctx context.Context, call func() error) error {
	return browser.Do(ctx, c.life, nil, func(context.Context) error { return call() })
}
