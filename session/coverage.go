package session

import (
	"context"
	"time"

	"agent-browser/internal/coverage"
	"agent-browser/internal/source"
	"agent-browser/session/counts"
)

// countLimit bounds the wait for a page that is too busy to give its counts.
const countLimit = 3 * time.Second

// startCounting has the browser count the code that the session compiles from now on.
func (t *Tab) startCounting(ctx context.Context, ledger *coverage.Ledger) error {
	s := t.session
	// Code from the HTTP cache comes compiled, and without counters.
	s.Counts = &counts.Collector{Life: s.Browser.Life(), Ledger: ledger, OnOwnScript: s.Cache.Stop, Maps: func(script string) source.Scripts {
		return &appScripts{Tab: t, pageURL: script}
	}}
	return s.do(ctx, t.ended, func(ctx context.Context) error { return t.target.Count(ctx, s.Browser.Life(), s.Counts) })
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
