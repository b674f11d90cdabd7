package session

import (
	"context"
	"errors"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/chromium"
	"agent-browser/internal/browser/driver"
	"agent-browser/internal/page"
)

// ShowPicker opens the chooser of a file input, visible or not.
func (e Element) ShowPicker(ctx context.Context) error {
	d := e.Document
	return d.tab.session.do(ctx, d.blocked, func(ctx context.Context) error { return d.world.ShowPicker(ctx, e.ID) })
}

// UploadWatch sees how a document asks for files and takes them, until Stop is called.
type UploadWatch struct {
	chromium.UploadWatch
	document *Document
}

// WatchUpload begins a watch in the element's document.
func (e Element) WatchUpload(ctx context.Context) (UploadWatch, error) {
	d := e.Document
	watch, err := race(ctx, d.tab.session, d.blocked, func(ctx context.Context) (chromium.UploadWatch, error) { return d.world.WatchUpload(ctx, e.ID) })
	return UploadWatch{watch, d}, err
}

// Offer says what the watch has seen.
func (u UploadWatch) Offer(ctx context.Context) (page.FileOffer, error) {
	return race(ctx, u.document.tab.session, u.document.blocked, u.UploadWatch.Offer)
}

// Chooser takes a tab's file choosers, until Stop is called.
type Chooser struct {
	tab         *Tab
	unsubscribe func()
	// opened is guarded by Session.mu.
	opened *driver.FileChooser
}

// ExpectChooser must come before what opens the chooser. The caller must stop it, also after an error.
func (t *Tab) ExpectChooser(ctx context.Context) (*Chooser, error) {
	s, c := t.session, &Chooser{tab: t}
	c.unsubscribe = t.page.OnFileChooser(func(opened *driver.FileChooser) { s.update(func() { c.opened = opened }) })
	s.update(func() { t.choosing = true })
	// The subscription must get there before our own connection opens the chooser.
	return c, s.do(ctx, t.blockedIn(t.target), func(context.Context) error { return t.page.Flush() })
}

// Stop leaves choosers to the browser again.
func (c *Chooser) Stop() {
	c.unsubscribe()
	c.tab.session.update(func() { c.tab.choosing = false })
}

// Answer waits for the chooser to open, and gives it files.
func (c *Chooser) Answer(ctx context.Context, paths []string) error {
	var opened *driver.FileChooser
	if err := c.tab.session.await(ctx, func() bool { opened = c.opened; return opened != nil }); errors.Is(err, context.DeadlineExceeded) {
		return fault.New(fault.WrongElement, "the click opened no file chooser, and the target takes no dropped files").
			WithHint("name the file input, the button that opens its chooser, or the drop zone")
	} else if err != nil {
		return err
	}
	if len(paths) > 1 && !opened.TakesSeveral() {
		return fault.New(fault.ValueRefused, "the field takes one file, not %d", len(paths)).WithHint("upload one file")
	}
	err := c.tab.input(ctx, func(ctx context.Context) error { return opened.Choose(ctx, paths) })
	if _, known := errors.AsType[*fault.Error](err); err != nil && !known && ctx.Err() == nil {
		return fault.New(fault.ValueRefused, "the field did not take the file: %s", browser.FirstLine(err.Error())).WithHint("see whether it wants a file or a folder")
	}
	return err
}
