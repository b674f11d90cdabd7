// Package session follows one browser context: its tabs, frames and dialogs, the step under way, and the journal of what happened.
//
// Events arrive on the goroutines that read the browser. A handler here therefore only takes Session.mu,
// copies data and returns, and nothing waits for the browser while holding that lock.
package session

import (
	"context"
	"errors"
	"sync"
	"time"

	"agent-browser/internal/base/saves"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/driver"
	"agent-browser/internal/coverage"
	"agent-browser/internal/secret"
	"agent-browser/session/counts"
	"agent-browser/session/httpcache"
	"agent-browser/session/journal"
	"agent-browser/session/recent"
	"agent-browser/session/video"
)

// Some conditions end with time alone, so await checks again this often.
const recheckEvery = 25 * time.Millisecond

// Session is one isolated browser context.
type Session struct {
	// Browser has what concerns the whole context: cookies, mocks, emulation and traces.
	Browser *driver.Context
	// Secrets knows the session's passwords and cookies.
	Secrets *secret.Masker
	// Cache decides whether the browser's HTTP cache is used.
	Cache httpcache.Guard
	// Camera records video.
	Camera video.Camera
	// Counts is nil where coverage is off.
	Counts *counts.Collector

	mu      sync.Mutex
	changed chan struct{}
	tabs    []*Tab
	current *Tab
	// emptiedAt is when the current tab last closed.
	emptiedAt    time.Time
	lastTab      int
	lastDocument int
	journal      journal.Journal
	flights      map[string]*flight
	// unpaired are the latest requests, which may yet turn out to have a twin.
	unpaired []*flight
	// lookups counts the bodies and logged objects that are being read.
	lookups int
	step    step
	late    recent.LateWork
	events  recent.Events
	seeds   []seed
}

// New takes over a browser context, and opens a blank tab in it. The watcher of the project's files and the ledger may be nil.
func New(ctx context.Context, owned *driver.Context, watcher *saves.Watcher, ledger *coverage.Ledger) (*Session, error) {
	s := &Session{Browser: owned, Secrets: &secret.Masker{}, flights: map[string]*flight{}}
	// Any other cache holds what we never saw, or is not ours to empty.
	if options := owned.Options(); options.Attach.Route == "" && options.UserDataDir == "" {
		s.Cache.Start(watcher)
	}
	err := owned.Start(ctx, driver.Listener{Page: func(p driver.Page) { s.tabFor(p) }, Dialog: s.onDialog, DialogClosed: s.onDialogClosed, Download: s.onDownload})
	var first *Tab
	if err == nil {
		first, err = s.openTab(ctx, owned.FirstPage)
	}
	// Chrome gives an extension no profiler.
	if options := owned.Options(); err == nil && ledger != nil && options.Coverage && options.Attach.Route != browser.ViaExtension {
		err = first.startCounting(ctx, ledger)
	}
	if err != nil {
		return nil, errors.Join(owned.Close(), err)
	}
	s.Switch(first)
	return s, nil
}

// Lost says why the session has ended, or is nil while it lives.
func (s *Session) Lost() error { return context.Cause(s.Browser.Life()) }

// update changes the session's state, and wakes whoever waits on it.
func (s *Session) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

// read reads the session's state, and returns a channel that is closed at its next change.
func (s *Session) read(read func()) <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	read()
	if s.changed == nil {
		s.changed = make(chan struct{})
	}
	return s.changed
}

// await blocks until the condition, which runs under the lock, holds.
func (s *Session) await(ctx context.Context, condition func() bool) error {
	ticker := time.NewTicker(recheckEvery)
	defer ticker.Stop()
	for {
		var holds bool
		changed := s.read(func() { holds = condition() })
		if lost := s.Lost(); lost != nil || holds {
			return lost
		}
		select {
		case <-changed:
		case <-ticker.C:
		case <-s.Browser.Life().Done():
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// race runs a call to the browser. It gives up when blocked, which runs under the lock, returns an error.
func race[T any](ctx context.Context, s *Session, blocked func() error, call func(context.Context) (T, error)) (T, error) {
	return browser.Race(ctx, s.Browser.Life(), func() (changed <-chan struct{}, obstacle error) {
		changed = s.read(func() { obstacle = blocked() })
		return changed, obstacle
	}, call)
}

// do is race for a call with no result.
func (s *Session) do(ctx context.Context, blocked func() error, call func(context.Context) error) error {
	_, err := race(ctx, s, blocked, func(ctx context.Context) (any, error) { return nil, call(ctx) })
	return err
}

func neverBlocked() error { return nil }

// Pause returns after d, or sooner with the reason.
func (s *Session) Pause(ctx context.Context, d time.Duration) error {
	end := time.Now().Add(d)
	return s.await(ctx, func() bool { return !time.Now().Before(end) })
}

// Journal lets read look at the journal. It must not call the session.
func (s *Session) Journal(read func(*journal.Journal)) { s.read(func() { read(&s.journal) }) }
