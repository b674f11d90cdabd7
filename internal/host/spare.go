package host

import (
	"context"
	"sync"
	"time"

	"agent-browser/internal/base/parallel"
	"agent-browser/internal/browser"
	"agent-browser/session"
)

const (
	// The first commands of a session should not share the machine with the making of a spare.
	spareDelay = 300 * time.Millisecond
	spareLimit = 5 * time.Second
)

// spare is a blank session that makes the next one of a shared headless browser instant.
type spare struct {
	// making is held while one is made, for which it is quicker to wait than to make another.
	making parallel.Lock

	mu      sync.Mutex
	session *session.Session
	closed  bool
}

func isUsable(s *session.Session) bool {
	_, err := s.Current()
	return err == nil
}

// swap puts another session, or none, in the spare's place if the condition holds of it, and returns it.
func (p *spare) swap(next *session.Session, condition func(*session.Session) bool) (taken *session.Session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.session == nil || condition(p.session) {
		taken, p.session = p.session, next
	}
	return taken
}

// take returns the spare if it has these options, or nil.
func (p *spare) take(ctx context.Context, options browser.Options) *session.Session {
	if p.making.Acquire(ctx) != nil {
		return nil
	}
	defer p.making.Release()
	return p.swap(nil, func(s *session.Session) bool { return s.Browser.Options() == options && isUsable(s) })
}

func (p *spare) prepare(h *Host, options browser.Options) {
	if options != (browser.Options{Root: options.Root, Launch: options.Launch, Width: options.Width, Height: options.Height, Coverage: options.Coverage}) || options.Launch.Headed {
		return
	}
	time.AfterFunc(spareDelay, func() {
		ctx, cancel := context.WithTimeout(context.Background(), spareLimit)
		defer cancel()
		if p.making.Acquire(ctx) != nil {
			return
		}
		defer p.making.Release()
		closeUnused(p.swap(nil, func(s *session.Session) bool { return !isUsable(s) }))
		p.mu.Lock()
		wanted := p.session == nil && !p.closed
		p.mu.Unlock()
		if wanted && h.pool.IsRunning(options.Launch) {
			made, _ := h.newSession(ctx, options) // without one, the next session is only slower
			p.swap(made, isUsable)
		}
	})
}

func (p *spare) drop() {
	_ = p.making.Acquire(context.Background()) // making one has a limit of its own
	defer p.making.Release()
	closeUnused(p.swap(nil, func(*session.Session) bool { return true }))
}

func (p *spare) close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.drop()
}

func closeUnused(s *session.Session) {
	if s != nil {
		_ = s.Browser.Close() // it holds nothing
	}
}
