// Package wait waits: for what a step set off, and for conditions that the caller names.
package wait

import (
	"context"
	"errors"
	"slices"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser"
	"agent-browser/internal/page"
	"agent-browser/session"
)

// Grace is how long past a deadline a page may take to answer before it counts as unresponsive.
const Grace = 600 * time.Millisecond

const (
	longGrace = 4 * time.Second
	frame     = 16 * time.Millisecond
)

// Settled is how a step ended.
type Settled struct {
	// Pending names what was still under way.
	Pending []string
	Effect  bool
	// Frozen means that the page cannot be read: a dialog is open, or the next document has not come.
	Frozen bool
	// TimedOut means that the limit ended the wait.
	TimedOut bool
	// LeftTimers means that there are timers for the report to list.
	LeftTimers bool
}

// Settle waits for what the current step set off, and for that alone. With afterFrame, it first lets the page draw.
// Next is how the caller will then read the page, if at all. Time that is skipped counts towards the limit.
func Settle(ctx context.Context, s *session.Session, limit time.Duration, afterFrame bool, next page.Reading) (Settled, error) {
	return settle(ctx, s, limit, Grace, afterFrame, next)
}

// SettlePatiently is Settle for a limit that is ours and not the caller's. A page that is in a long task at that moment is not failed.
func SettlePatiently(ctx context.Context, s *session.Session, limit time.Duration, next page.Reading) (Settled, error) {
	return settle(ctx, s, limit, longGrace, false, next)
}

func settle(ctx context.Context, s *session.Session, limit, grace time.Duration, afterFrame bool, next page.Reading) (Settled, error) {
	deadline := time.Now().Add(limit)
	asking, cancel := context.WithDeadline(ctx, deadline.Add(grace))
	defer cancel()

	var settled Settled
	pace := page.Pace{Step: s.StepNumber(), AfterFrame: afterFrame, MaySkip: ctx.Value(realTime{}) == nil}
	for {
		// The page is asked last, so that asking does not slow its load.
		err := awaitBrowser(ctx, s, deadline)
		before := s.Progress()
		var inPage merged
		if err == nil {
			pace.Limit, pace.MaySkip = max(0, time.Until(deadline).Milliseconds()-pace.Skip), pace.MaySkip && s.MaySkipTime()
			if before.Outstanding {
				pace.Skip = 0
			}
			inPage, err = settleDocuments(asking, s, pace, next)
		}
		after := s.Progress()
		deadline = deadline.Add(-time.Duration(inPage.Clock.Skipped) * time.Millisecond)
		settled.Effect = settled.Effect || inPage.Effect || after.Effect
		switch {
		case fault.Is(err, fault.DialogOpen):
			return Settled{Effect: true, Frozen: true}, nil
		case err != nil && !errors.Is(err, browser.ErrDocumentGone):
			return settled, err
		}
		waits := inPage.TimedOut || inPage.Idle
		quiet := err == nil && !waits && !inPage.Busy && len(after.Pending) == 0 && after.Activity == before.Activity
		if quiet || !time.Now().Before(deadline) || ctx.Err() != nil {
			s.NoteLateTimers(inPage.Later)
			settled.Frozen, settled.TimedOut, settled.LeftTimers = after.Navigating, !quiet, len(inPage.Later) > 0
			settled.Effect = settled.Effect || inPage.Idle
			settled.Pending = slices.Concat(after.Pending, after.Streaming, inPage.Pending, inPage.Abandoned)
			if len(settled.Pending) == 0 && !quiet && (waits || err != nil) {
				settled.Pending = []string{"the page is still busy"}
			}
			return settled, ctx.Err()
		}
		pace = nextPace(asking, s, pace, inPage, time.Until(deadline))
	}
}

// awaitBrowser waits for the step's work outside the page. Reaching the deadline is no error.
func awaitBrowser(ctx context.Context, s *session.Session, deadline time.Time) error {
	waiting, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	err := s.AwaitProgress(waiting, func(p session.Progress) bool { return len(p.Pending) == 0 })
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return nil
	}
	return err
}

// merged is the state of every document of a tab, taken together.
type merged struct {
	page.Settled
	documents int
}

func settleDocuments(ctx context.Context, s *session.Session, pace page.Pace, next page.Reading) (merged, error) {
	tab, err := s.Current()
	if err != nil {
		return merged{}, err
	}
	documents, err := tab.Documents(ctx)
	if err != nil {
		return merged{}, err
	}
	if len(documents) > 1 {
		next = ""
	}
	results := make([]page.Settled, len(documents))
	err = session.Each(documents, func(i int, d *session.Document) (err error) {
		results[i], err = d.Settle(ctx, pace, next)
		return err
	})
	return merge(results), err
}

func merge(results []page.Settled) merged {
	all := merged{documents: len(results)}
	for i, result := range results {
		all.Pending, all.Abandoned = append(all.Pending, result.Pending...), append(all.Abandoned, result.Abandoned...)
		all.TimedOut, all.Effect, all.Idle = all.TimedOut || result.TimedOut, all.Effect || result.Effect, all.Idle || result.Idle
		// One frame's work can set off another's after that one has answered.
		all.Busy = all.Busy || result.Busy && len(results) > 1
		all.Later = append(all.Later, result.Later...)
		if i == 0 {
			all.Clock = result.Clock
		}
		all.Clock = page.Clock{
			IdleFor: min(all.Clock.IdleFor, result.Clock.IdleFor), Lead: max(all.Clock.Lead, result.Clock.Lead),
			Skipped: max(all.Clock.Skipped, result.Clock.Skipped), Stirred: all.Clock.Stirred || result.Clock.Stirred,
		}
	}
	return all
}
