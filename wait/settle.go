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

// Settled is how a step ended.
type Settled struct {
	// Pending names what was still under way.
	Pending []string
	Effect  bool
	// Frozen means that the page cannot be read: a dialog is open, or the next document has not come.
	Frozen bool
}

// Settle waits for what the current step set off, and for that alone. With afterFrame, it first lets the page draw.
// Next is how the caller will then read the page, if at all.
func Settle(ctx context.Context, s *session.Session, limit time.Duration, afterFrame bool, next page.Reading) (Settled, error) {
	deadline := time.Now().Add(limit)
	waiting, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	asking, cancel := context.WithDeadline(ctx, deadline.Add(Grace))
	defer cancel()

	var settled Settled
	for {
		// The page is asked last, so that asking does not slow its load.
		err := s.AwaitProgress(waiting, func(p session.Progress) bool { return len(p.Pending) == 0 })
		before := s.Progress()
		var inPage page.Settled
		if err == nil || errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			inPage, err = settleDocuments(asking, s, time.Until(deadline), afterFrame, next)
		}
		after := s.Progress()
		settled.Effect = settled.Effect || inPage.Effect || after.Effect
		switch {
		case fault.Is(err, fault.DialogOpen):
			return Settled{Effect: true, Frozen: true}, nil
		case err != nil && !errors.Is(err, browser.ErrDocumentGone):
			return settled, err
		}
		quiet := err == nil && !inPage.TimedOut && !inPage.Busy && len(after.Pending) == 0 && after.Activity == before.Activity
		if quiet || waiting.Err() != nil {
			settled.Frozen = after.Navigating
			settled.Pending = slices.Concat(after.Pending, after.Streaming, inPage.Pending, inPage.Abandoned)
			if len(settled.Pending) == 0 && !quiet && (inPage.TimedOut || err != nil) {
				settled.Pending = []string{"the page is still busy"}
			}
			return settled, ctx.Err()
		}
		afterFrame = false
	}
}

// settleDocuments merges the results of every frame.
func settleDocuments(ctx context.Context, s *session.Session, limit time.Duration, afterFrame bool, next page.Reading) (merged page.Settled, err error) {
	tab, err := s.Current()
	if err != nil {
		return merged, err
	}
	documents, err := tab.Documents(ctx)
	if err != nil {
		return merged, err
	}
	if len(documents) > 1 {
		next = ""
	}
	results := make([]page.Settled, len(documents))
	err = session.Each(documents, func(i int, d *session.Document) (err error) {
		results[i], err = d.Settle(ctx, max(limit, 0), afterFrame, next)
		return err
	})
	for _, result := range results {
		merged.Pending, merged.Abandoned = append(merged.Pending, result.Pending...), append(merged.Abandoned, result.Abandoned...)
		merged.TimedOut, merged.Effect = merged.TimedOut || result.TimedOut, merged.Effect || result.Effect
		// One frame's work can set off another's after that one has answered.
		merged.Busy = merged.Busy || result.Busy && len(documents) > 1
	}
	return merged, err
}
