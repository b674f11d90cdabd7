package session

import (
	"context"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/session/journal"
)

const lookupLimit = time.Second

// Problems lists the unreported errors, and the earlier ones of the current document.
// With take, they count as reported from now on.
func (s *Session) Problems(ctx context.Context, take bool) (problems []journal.Problem, dropped int) {
	s.AwaitEvidence(ctx)
	if t, err := s.Current(); err == nil {
		t.forgetFixed(ctx)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	document := ""
	if s.current != nil {
		document = s.current.main().loader
	}
	return s.journal.Problems(document, take)
}

// AddServerError makes an exception in the dev server's log an error of the current page.
func (s *Session) AddServerError(message *journal.Message, at time.Time) {
	s.update(func() {
		if s.current != nil {
			message.Tab, message.Document = s.current.ID, s.current.main().loader
			s.journal.AddServerError(message, at)
		}
	})
}

// AwaitEvidence waits a moment for the bodies and logged objects that are being read.
func (s *Session) AwaitEvidence(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, lookupLimit)
	defer cancel()
	_ = s.await(ctx, func() bool { return s.lookups == 0 }) // late evidence is left out
}

// lookUp reads evidence in the background, then stores it under the lock. Reports wait for it.
func (s *Session) lookUp(read func(ctx context.Context) (store func())) {
	s.lookups++
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), lookupLimit)
		defer cancel()
		store := func() {}
		_ = fault.Catch(func() error { store = read(ctx); return nil }) // the evidence is then left out
		s.update(func() {
			store()
			s.lookups--
		})
	}()
}
