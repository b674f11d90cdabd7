package wait

import (
	"context"
	"time"

	"agent-browser/internal/page"
	"agent-browser/session"
)

// longestLead is how far the page's date may be ahead of the real one, in ms. The margin is for rounding.
const longestLead = 10_000 - 10

type realTime struct{}

// InRealTime returns a context under which no time is skipped.
func InRealTime(ctx context.Context) context.Context { return context.WithValue(ctx, realTime{}, true) }

// A page that is left alone for longer starts to pay its lead back.
const remindEvery = 2 * time.Second

// Pause lets d pass, for the page as for us.
func Pause(ctx context.Context, s *session.Session, d time.Duration) error {
	for end := time.Now().Add(d); time.Now().Before(end); {
		keepClocksRunning(ctx, s)
		if err := s.Pause(ctx, min(time.Until(end), remindEvery)); err != nil {
			return err
		}
	}
	return nil
}

// Any call says that the page is in use. One that fails leaves a clock slow, and nothing else.
func keepClocksRunning(ctx context.Context, s *session.Session) {
	ctx, cancel := context.WithTimeout(ctx, lookAgain)
	defer cancel()
	if tab, err := s.Current(); err == nil {
		documents, _ := tab.Documents(ctx)
		_ = session.Each(documents, func(_ int, d *session.Document) error { return d.NextChange(ctx, 0) })
	}
}

// skippable is how many ms may be skipped, given what the documents said together.
// A document that has just run some script may have sent another a message, so several must first be at rest at once.
func skippable(clock page.Clock, documents int, left time.Duration) int64 {
	if documents > 1 && clock.Stirred {
		return 0
	}
	return max(0, min(clock.IdleFor, longestLead-clock.Lead, left.Milliseconds()))
}

// nextPace decides how the documents spend the next round. Where it cannot skip yet, it waits a moment for what prevents that.
func nextPace(ctx context.Context, s *session.Session, last page.Pace, inPage merged, left time.Duration) page.Pace {
	next := page.Pace{Step: last.Step, Lead: inPage.Clock.Lead, MaySkip: last.MaySkip && longestLead-inPage.Clock.Lead >= page.ShortestSkip}
	if !inPage.Idle || !next.MaySkip {
		return next
	}
	progress := s.Progress()
	switch {
	case len(progress.Pending) > 0:
	case progress.Outstanding:
		// The page's own next event may end the step, so it is asked again by then.
		ctx, cancel := context.WithTimeout(ctx, max(time.Duration(inPage.Clock.IdleFor)*time.Millisecond, frame))
		defer cancel()
		_ = s.AwaitProgress(ctx, func(p session.Progress) bool { return !p.Outstanding }) // the next round meets any obstacle
	case inPage.Clock.IdleFor < page.ShortestSkip:
		// Another document is not idle.
		Sleep(ctx, frame/2)
	default:
		next.Skip = skippable(inPage.Clock, inPage.documents, left)
	}
	return next
}
