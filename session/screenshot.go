package session

import (
	"context"
	"encoding/base64"

	"github.com/mxschmitt/playwright-go"
)

// Shot says what to take a picture of. Pictures have one pixel for each CSS pixel.
type Shot struct {
	FullPage bool
	JPEG     bool
	Quality  int
}

// Screenshot takes a picture of the tab.
func (t *Tab) Screenshot(ctx context.Context, shot Shot) ([]byte, error) {
	if !shot.FullPage {
		return t.captureViewport(ctx, shot)
	}
	// Playwright would hide the caret by changing the app's markup.
	options := playwright.PageScreenshotOptions{FullPage: &shot.FullPage, Scale: playwright.ScreenshotScaleCss, Caret: playwright.ScreenshotCaretInitial, Timeout: millisLeft(ctx)}
	if shot.JPEG {
		options.Type, options.Quality = playwright.ScreenshotTypeJpeg, &shot.Quality
	}
	return race(ctx, t.session, t.link.blocked, func() ([]byte, error) { return t.page.Screenshot(options) })
}

// captureViewport is the fast path. Anything that scales or clips must go through Playwright, which holds the emulation.
func (t *Tab) captureViewport(ctx context.Context, shot Shot) ([]byte, error) {
	params := object{"format": "png", "optimizeForSpeed": true}
	if shot.JPEG {
		params["format"], params["quality"] = "jpeg", shot.Quality
	}
	reply, err := t.link.call(ctx, "Page.captureScreenshot", params)
	if err != nil {
		return nil, err
	}
	data, _ := reply["data"].(string)
	return base64.StdEncoding.DecodeString(data)
}
