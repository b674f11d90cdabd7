package session

import (
	"cmp"
	"context"
	"time"

	"agent-browser/internal/page"
)

// cause is the label of the step behind what the page is doing now, or "".
func (s *Session) cause() string {
	switch late, runs, lingers := s.late.Cause(); {
	case runs:
		return late
	case s.step.open && !s.step.catchesUp:
		return s.step.label
	case s.step.open || lingers:
		return late
	}
	return ""
}

// NoteLateTimers keeps the timers that are running, for the next report.
func (s *Session) NoteLateTimers(running []page.LateTimer) {
	s.update(func() { s.late.SetTimers(running) })
}

// BeginCatchUp starts a step that waits for what earlier ones left: their open requests, and their timers of up to longestTimer.
func (s *Session) BeginCatchUp(ctx context.Context, longestTimer time.Duration) error {
	t, err := s.Current()
	if err != nil {
		return err
	}
	documents, err := t.Documents(ctx)
	if err != nil {
		return err
	}
	s.update(func() {
		s.step = step{number: s.step.number + 1, open: true, catchesUp: true, downloading: s.step.downloading}
		s.adoptRequests(func(f *flight) bool { return f.ofAStep && !f.isStream() })
	})
	return Each(documents, func(_ int, d *Document) error { return d.CatchUp(ctx, longestTimer.Milliseconds()) })
}

// BeginStepSince starts a step that the page has begun already, and gives it the requests since a LastRequestID.
func (s *Session) BeginStepSince(label string, mark int) {
	s.BeginBlindStep(label)
	s.update(func() {
		s.adoptRequests(func(f *flight) bool { return f.ID > mark && !f.Background && !f.isStream() && f.mayBeAwaited() })
	})
}

func (s *Session) adoptRequests(wanted func(*flight) bool) {
	for _, f := range s.flights {
		if wanted(f) {
			f.step, f.ofAStep = s.step.number, true
		}
	}
}

// OpenRequests names the step's requests that have had no answer.
func (s *Session) OpenRequests() (names []string) {
	s.read(func() {
		for _, f := range s.stepRequests() {
			if f.Status == 0 {
				names = append(names, s.requestName(f))
			}
		}
	})
	return names
}

// failureStep is the step that a request's failure is stamped with.
func (f *flight) failureStep() string {
	if f.ofAStep {
		return cmp.Or(f.Step, f.tab.session.cause())
	}
	return f.tab.session.cause()
}
