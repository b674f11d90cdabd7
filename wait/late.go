package wait

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser"
	"agent-browser/internal/page"
	"agent-browser/session"
	"agent-browser/state"
)

// The longest timers that are let run: before a check, and at the end of a flow.
const (
	LaterTimers = page.LongestLaterTimer * time.Millisecond
	FinalTimers = page.LongestFinalTimer * time.Millisecond
)

// Catching up gives other commands their turn this often.
const catchUpSlice = time.Second

// LateWork says how much of what the steps left behind a check lets finish.
type LateWork struct {
	LongestTimer time.Duration
	// Ignore, unless it is nil, says which requests may stay open.
	Ignore func(request string) bool
}

// CatchUp runs the steps' timers of up to longestTimer, and waits for their requests and for what both set off.
func CatchUp(ctx context.Context, s *session.Session, longestTimer, limit time.Duration) (Settled, error) {
	asking, cancel := context.WithTimeout(ctx, limit+longGrace)
	defer cancel()
	switch err := s.BeginCatchUp(asking, longestTimer); {
	case fault.Is(err, fault.DialogOpen):
		return Settled{Frozen: true}, nil
	case err != nil && !errors.Is(err, browser.ErrDocumentGone):
		return Settled{}, err
	}
	return SettlePatiently(ctx, s, limit, "")
}

// finish returns what is in the way of a verdict, or "". Requests have until the deadline, and timers their own length more.
func (l LateWork) finish(ctx context.Context, turn Turn, deadline time.Time) (instead string, err error) {
	var openBefore []string
	for {
		var settled Settled
		var open []string
		err := turn(ctx, func(v *state.View) (err error) {
			settled, err = CatchUp(ctx, v.Session, l.LongestTimer, catchUpSlice)
			open = v.Session.OpenRequests()
			return err
		})
		if err != nil || !settled.TimedOut {
			return "", err
		}
		wasOpen := len(open) > 0
		if l.Ignore != nil {
			open = slices.DeleteFunc(open, l.Ignore)
		}
		switch overdue := time.Since(deadline); {
		// A request that a late timer has only just sent gets one more slice.
		case overdue >= 0 && len(open) > 0 && (slices.Equal(open, openBefore) || overdue >= l.LongestTimer):
			return "still open: " + text.Clip(strings.Join(open, ", "), 400), nil
		case overdue >= 0 && wasOpen && len(open) == 0, overdue >= l.LongestTimer+catchUpSlice:
			// What goes on for this long with no request open is polling or an animation.
			return "", nil
		}
		openBefore = open
	}
}
