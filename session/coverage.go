package session

import (
	"context"
	"net/http"
	"net/url"
	"os"
	"time"

	"agent-browser/internal/base/text"
	"agent-browser/internal/browser/driver"
	"agent-browser/internal/coverage"
	"agent-browser/session/counts"
)

// countLimit bounds the wait for a page that is too busy to give its counts.
const countLimit = 3 * time.Second

// startCounting has the browser count the code that the session compiles from now on.
func (t *Tab) startCounting(ctx context.Context, ledger *coverage.Ledger) error {
	s := t.session
	// Code from the HTTP cache comes compiled, and without counters.
	s.Counts = &counts.Collector{Life: s.Browser.Life(), Ledger: ledger, OnOwnScript: s.Cache.Stop, ServerOf: func(script string) coverage.Server {
		return &appScripts{Tab: t, pageURL: script}
	}}
	return s.do(ctx, t.ended, func(ctx context.Context) error { return t.target.Count(ctx, s.Browser.Life(), s.Counts) })
}

// Built implements coverage.Server, for the script that pageURL names.
func (t *appScripts) Built(ctx context.Context) (built time.Time) {
	if address, err := url.Parse(t.pageURL); err == nil && address.Scheme == "file" {
		if info, err := os.Stat(address.Path); err == nil {
			built = info.ModTime()
		}
	} else if answer, err := t.session.Browser.HTTP(ctx, driver.HTTPRequest{Method: http.MethodHead, URL: t.pageURL, NoRedirects: true}); err == nil {
		built, _ = http.ParseTime(text.LowerKeys(answer.Headers)["last-modified"])
	}
	return built
}

// CollectCounts brings what the session has run to its ledger. A page that a dialog has frozen cannot tell.
func (s *Session) CollectCounts(ctx context.Context) {
	if t, err := s.Current(); err == nil && s.Counts != nil {
		ctx, cancel := context.WithTimeout(ctx, countLimit)
		defer cancel()
		_ = s.do(ctx, t.blocked, func(ctx context.Context) error { s.Counts.Collect(ctx); return nil }) // what is not counted has not run
	}
}

// Close ends the session, and keeps what it has run.
func (s *Session) Close() error {
	s.CollectCounts(context.Background())
	return s.Browser.Close()
}
