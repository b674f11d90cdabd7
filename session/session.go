// Package session owns the browser: contexts, tabs, frames and dialogs, and the journal of what they did.
//
// Playwright runs event handlers on the goroutine that reads its replies. A handler here therefore
// only takes Session.mu, copies data and returns, and nothing calls the browser while holding that lock.
package session

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/page"
	"agent-browser/internal/secret"
	"agent-browser/session/journal"
)

// Some conditions end with time alone, so Await looks again this often.
const recheckEvery = 25 * time.Millisecond

const closeLimit = 5 * time.Second

// Session is one isolated browser context.
type Session struct {
	// Secrets knows what was typed into password fields.
	Secrets *secret.Masker

	lease   *lease
	tempDir string
	// tracing is used only by commands, which take turns.
	tracing bool

	mu      sync.Mutex
	changed chan struct{}
	options Options
	lost    error
	tabs    []*Tab
	current *Tab
	// emptiedAt is when the current tab last closed.
	emptiedAt time.Time
	lastTab   int
	// serial numbers documents.
	serial  int
	journal journal.Journal
	flights map[string]*flight
	// lookups counts the bodies and logged objects that are being read.
	lookups   int
	step      step
	events    Events
	emulation Emulation
	mocks     []*Mock
	// mocked holds the requests that a mock has answered and that the journal has yet to mark.
	mocked []string
}

func newSession(ctx context.Context, lease *lease, options Options, login Login, tempDir string) (*Session, error) {
	s := &Session{Secrets: &secret.Masker{}, lease: lease, tempDir: tempDir, options: options, flights: map[string]*flight{}}
	lease.context.OnPage(func(p playwright.Page) { s.tabFor(p) })
	lease.context.OnDialog(s.onDialog)
	lease.context.OnDialogClosed(s.onDialogClosed)
	lease.context.OnDownload(s.onDownload)
	go func() {
		<-lease.ended.Done()
		s.lose(fault.From(context.Cause(lease.ended)))
	}()
	// Playwright's own init scripts reach a popup or a frame in another process before it runs.
	err := s.do(ctx, func() error { return lease.context.AddInitScript(playwright.Script{Content: new(page.HookScript())}) })
	if err == nil && login != nil {
		err = s.restore(ctx, login)
	}
	if err == nil {
		err = s.openFirstTab(ctx)
	}
	if err != nil {
		return nil, errors.Join(s.Close(), err)
	}
	return s, nil
}

func (s *Session) lose(why error) {
	s.update(func() {
		if s.lost == nil {
			s.lost = why
		}
	})
}

// Lost says why the session has ended, or is nil while it lives.
func (s *Session) Lost() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lost
}

// WhyEnded is the reason for which the browser went, once Ended is closed.
func (s *Session) WhyEnded() string {
	if cause := context.Cause(s.lease.ended); cause != nil {
		return cause.Error()
	}
	return ""
}

// Ended is closed once the session's browser is gone, for whatever reason.
func (s *Session) Ended() <-chan struct{} { return s.lease.ended.Done() }

// Close ends the session, and with it any call that is under way.
func (s *Session) Close() error {
	// A session is also closed because its browser went, which is then what a call under way must be told.
	if cause := context.Cause(s.lease.ended); cause != nil {
		s.lose(fault.From(cause))
	}
	s.lose(fault.New(fault.NoSession, "the session was closed").WithHint("start another with `agent-browser open URL`"))
	return s.lease.release()
}

// Options are those in force.
func (s *Session) Options() Options {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.options
}

// Browser describes what the session runs in.
func (s *Session) Browser() Browser { return s.lease.browser }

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

// look reads the session's state, and returns a channel that is closed at its next change.
func (s *Session) look(read func()) <-chan struct{} {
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
		var lost error
		changed := s.look(func() { holds, lost = condition(), s.lost })
		switch {
		case lost != nil:
			return lost
		case holds:
			return nil
		}
		select {
		case <-changed:
		case <-ticker.C:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Pause returns after d, or sooner with the reason.
func (s *Session) Pause(ctx context.Context, d time.Duration) error {
	end := time.Now().Add(d)
	return s.await(ctx, func() bool { return !time.Now().Before(end) })
}

// Journal lets read look at the journal. It must not call the session.
func (s *Session) Journal(read func(*journal.Journal)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	read(&s.journal)
}
