package session

import (
	"context"

	"agent-browser/internal/browser/driver"
)

// Screenshot takes a screenshot of the tab.
func (t *Tab) Screenshot(ctx context.Context, shot driver.Shot) ([]byte, error) {
	s := t.session
	return race(ctx, s, t.blockedIn(t.target), func(ctx context.Context) ([]byte, error) {
		// Anything that scales or clips must go through Playwright, which holds the emulation.
		if shot.FullPage || shot.Clip != nil || s.Browser.Options().Identity.Device != "" || s.Browser.Guest() != nil {
			return t.page.Screenshot(ctx, shot)
		}
		return t.target.CaptureViewport(ctx, shot.Quality)
	})
}
