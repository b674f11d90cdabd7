package session

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"agent-browser/internal/page"
	"agent-browser/internal/source"
)

const (
	mostLabels = 200
	// A UI scheduler renders, and may throw, a moment after the work that asked it to.
	lateWorkLinger = 100 * time.Millisecond
)

// lateWork is what is known of the work that steps left behind, guarded by Session.mu.
type lateWork struct {
	// labels holds those of the newest steps, by their numbers.
	labels map[int]string
	// cause is the label of the step whose work runs now or, unless ended is zero, ran last.
	cause string
	ended time.Time
	// timers are those that the last settling found, and reported is the last step that a report has covered.
	timers   []LateTimer
	reported int
}

// LateTimer is a timer that a step left running.
type LateTimer struct {
	Due time.Time
	// Frames say where it was set.
	Frames []source.Frame

	step int
}

func (l *lateWork) remember(step int, label string) {
	if l.labels == nil {
		l.labels = map[int]string{}
	}
	l.labels[step] = label
	delete(l.labels, step-mostLabels)
	// A page that navigates or stalls may never say that its late work has ended.
	l.cause = ""
}

func (l *lateWork) onNotice(text string) {
	if step, _ := strconv.Atoi(text); step != 0 {
		l.cause, l.ended = l.labels[step], time.Time{}
	} else {
		l.ended = time.Now()
	}
}

// takeTimers returns those of the steps since the last report, the soonest first.
func (l *lateWork) takeTimers(lastStep int) []LateTimer {
	timers := slices.DeleteFunc(l.timers, func(timer LateTimer) bool { return timer.step <= l.reported })
	l.timers, l.reported = nil, lastStep
	slices.SortFunc(timers, func(a, b LateTimer) int { return a.Due.Compare(b.Due) })
	return timers
}

// cause is the label of the step behind what the page is doing now, or "".
func (s *Session) cause() string {
	switch {
	case s.late.cause != "" && s.late.ended.IsZero():
		return s.late.cause
	case s.step.open && !s.step.catchesUp:
		return s.step.label
	case s.step.open || time.Since(s.late.ended) < lateWorkLinger:
		return s.late.cause
	}
	return ""
}

// NoteLateTimers keeps the timers that are running, for the next report.
func (s *Session) NoteLateTimers(running []page.LateTimer) {
	var timers []LateTimer
	for _, timer := range running {
		_, frames := source.Split(timer.Stack)
		timers = append(timers, LateTimer{time.Now().Add(time.Duration(timer.FiresIn) * time.Millisecond), frames, timer.Step})
	}
	s.update(func() { s.late.timers = timers })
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
