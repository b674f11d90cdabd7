package session

import (
	"cmp"
	"context"
	"time"

	"agent-browser/internal/browser/driver"
)

// Film has the session's camera, if it is on, record the current tab too.
func (s *Session) Film(ctx context.Context) {
	if t, err := s.Current(); err == nil && s.Camera.IsOn() {
		_ = s.do(ctx, t.blockedIn(t.target), func(ctx context.Context) error { return s.Camera.Follow(ctx, t.ID, t.target) }) // Stop tells of it
	}
}

func (t *Tab) coverSecrets(ctx context.Context) (uncover func(), err error) {
	documents, err := t.Documents(ctx)
	covered := make([]bool, len(documents))
	uncover = func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		for i, d := range documents {
			if covered[i] {
				_, _ = d.CoverSecrets(ctx, false) // a page that does not answer is uncovered when it does
			}
		}
	}
	return uncover, cmp.Or(err, Each(documents, func(i int, d *Document) (err error) {
		covered[i], err = d.CoverSecrets(ctx, true)
		return err
	}))
}

// Screenshot takes a screenshot of the tab.
func (t *Tab) Screenshot(ctx context.Context, shot driver.Shot) ([]byte, error) {
	s := t.session
	if !shot.Reveals {
		uncover, err := t.coverSecrets(ctx)
		defer uncover()
		if err != nil {
			return nil, err
		}
	}
	return race(ctx, s, t.blockedIn(t.target), func(ctx context.Context) ([]byte, error) {
		// Anything that scales or clips must go through Playwright, which holds the emulation.
		if shot.FullPage || shot.Clip != nil || s.Browser.Options().Identity.Device != "" || s.Browser.Guest() != nil {
			return t.page.Screenshot(ctx, shot)
		}
		return t.target.CaptureViewport(ctx, shot.Quality)
	})
}
