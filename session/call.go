package session

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser/guest"
)

var (
	// ErrDocumentGone means that the document left, or is about to, before it answered.
	ErrDocumentGone = errors.New("the page navigated or closed")
	// ErrNoAnswer means that the page did not answer before the deadline.
	ErrNoAnswer = errors.New("the page did not answer")
)

// A call fails a moment before the event that says why.
const causeLag = 300 * time.Millisecond

// race runs a Playwright call, few of which heed any deadline. It gives up when the context ends,
// when the session is lost, or when blocked, which runs under the lock, returns an error.
func race[T any](ctx context.Context, s *Session, blocked func() error, call func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	var none T
	var done chan outcome
	var failure error
	var stopExplaining <-chan time.Time
	for {
		var obstacle error
		changed := s.look(func() {
			if s.lost != nil {
				obstacle = s.lost
			} else if blocked != nil {
				obstacle = blocked()
			}
		})
		if obstacle != nil {
			return none, obstacle
		}
		if done == nil && ctx.Err() == nil {
			done = make(chan outcome, 1)
			go func() {
				var result outcome
				result.err = guard(func() (err error) {
					result.value, err = call()
					return err
				})
				done <- result
			}()
		}
		select {
		case result := <-done:
			if failure = translate(result.err); !errors.Is(failure, playwright.ErrTargetClosed) {
				return result.value, failure
			}
			stopExplaining = time.After(causeLag)
		case <-stopExplaining:
			return none, fmt.Errorf("%w: %w", ErrDocumentGone, failure)
		case <-changed:
		case <-ctx.Done():
			if errors.Is(ctx.Err(), context.DeadlineExceeded) {
				return none, fmt.Errorf("%w: %w", ErrNoAnswer, ctx.Err())
			}
			return none, ctx.Err()
		}
	}
}

// guard keeps a panic in playwright-go from taking every session down with the daemon.
func guard(call func() error) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("the driver failed: %v", problem)
		}
	}()
	return call()
}

// translate is the one place that recognises Playwright's and Chromium's failures by their words.
func translate(err error) error {
	if _, known := errors.AsType[*fault.Error](err); err == nil || known {
		return err
	}
	message := err.Error()
	holds := func(phrases ...string) bool {
		for _, phrase := range phrases {
			if strings.Contains(message, phrase) {
				return true
			}
		}
		return false
	}
	switch {
	case holds("Cannot find context", "uniqueContextId not found", "context was destroyed", "Inspected target navigated", "Promise was collected",
		"No frame for given id", "No frame with given id", "No session with given id", "Not attached to an active page"):
		return ErrDocumentGone
	case holds("Connection closed", "could not send message", "Target crashed", "Page crashed", "has been closed", "Session with given id not found"):
		return fmt.Errorf("%w: %s", playwright.ErrTargetClosed, firstLine(message))
	case holds(guest.Refusal):
		_, refused, _ := strings.Cut(message, guest.Refusal)
		return fault.New(fault.Unsupported, "%s", firstLine(guest.Refusal+refused)).WithHint("use a browser that we launch for that")
	case holds("Unknown key"):
		return fault.New(fault.Usage, "%s", firstLine(message)).WithHint("name keys as in Enter, ArrowDown or Control+a")
	}
	return err
}

func firstLine(message string) string {
	line, _, _ := strings.Cut(message, "\n")
	return text.Clip(strings.TrimPrefix(line, "playwright: "), 400)
}

// do runs a call that concerns the whole context.
func (s *Session) do(ctx context.Context, call func() error) error {
	_, err := race(ctx, s, nil, func() (any, error) { return nil, call() })
	return err
}

// do runs a call that the page must answer.
func (t *Tab) do(ctx context.Context, call func() error) error {
	_, err := race(ctx, t.session, t.blocked, func() (any, error) { return nil, call() })
	return err
}

// millisLeft is a deadline as Playwright takes it. Zero would mean no limit.
func millisLeft(ctx context.Context) *float64 {
	deadline, ok := ctx.Deadline()
	if !ok {
		return nil
	}
	return new(float64(max(time.Until(deadline).Milliseconds(), 1)))
}

// within runs a call that takes no context, and stops waiting for it after limit.
func within(limit time.Duration, call func() error) error {
	done := make(chan error, 1)
	go func() { done <- guard(call) }()
	select {
	case err := <-done:
		return err
	case <-time.After(limit):
		return context.DeadlineExceeded
	}
}
