package session

import (
	"context"
	"encoding/base64"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/page"
)

// Shot says what to take a picture of. Pictures have one pixel for each CSS pixel.
type Shot struct {
	FullPage bool
	// Clip, if set, is a part of the viewport or, with FullPage, of the page.
	Clip *page.Box
	// Quality is that of a JPEG, or 0 for a PNG.
	Quality int
}

// Screenshot takes a picture of the tab.
func (t *Tab) Screenshot(ctx context.Context, shot Shot) ([]byte, error) {
	if !shot.FullPage && shot.Clip == nil && t.session.Options().Identity.Device == "" && t.session.lease.relay == nil {
		return t.captureViewport(ctx, shot)
	}
	// Playwright would hide the caret by changing the app's markup.
	options := playwright.PageScreenshotOptions{FullPage: &shot.FullPage, Scale: playwright.ScreenshotScaleCss, Caret: playwright.ScreenshotCaretInitial, Timeout: millisLeft(ctx)}
	if clip := shot.Clip; clip != nil {
		options.Clip = &playwright.Rect{X: clip.X, Y: clip.Y, Width: clip.Width, Height: clip.Height}
	}
	if shot.Quality > 0 {
		options.Type, options.Quality = playwright.ScreenshotTypeJpeg, &shot.Quality
	}
	if err := t.awaitDriver(ctx); err != nil {
		return nil, err
	}
	return race(ctx, t.session, t.link.blocked, func() ([]byte, error) { return t.page.Screenshot(options) })
}

// captureViewport is the fast path. Anything that scales or clips must go through Playwright, which holds the emulation.
func (t *Tab) captureViewport(ctx context.Context, shot Shot) ([]byte, error) {
	params := object{"format": "png", "optimizeForSpeed": true}
	if shot.Quality > 0 {
		params["format"], params["quality"] = "jpeg", shot.Quality
	}
	reply, err := t.link.call(ctx, "Page.captureScreenshot", params)
	if err != nil {
		return nil, err
	}
	data, _ := reply["data"].(string)
	return base64.StdEncoding.DecodeString(data)
}
