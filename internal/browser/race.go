// Package browser holds what the packages below it share: the options of a browser, and the one way to wait for a call to it.
package browser

import (
	"context"
	"errors"
	"fmt"
	"time"

	"agent-browser/internal/base/fault"
)

// CauseLag is how long before the event that explains it a call may fail.
const CauseLag = 300 * time.Millisecond

// Watch returns what keeps a call from being answered, if anything does, and a channel that is closed when that may have changed.
type Watch func() (changed <-chan struct{}, obstacle error)

// Race runs a call to the browser, which may never return. It gives up when ctx ends, when life ends
// (with life's cause), or when watch, which may be nil, finds an obstacle.
func Race[T any](ctx, life context.Context, watch Watch, call func(context.Context) (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	calling, abandon := context.WithCancel(ctx)
	defer abandon()
	var none T
	var done chan outcome
	var failure error
	var stopExplaining <-chan time.Time
	for {
		var changed <-chan struct{}
		obstacle := context.Cause(life)
		if obstacle == nil && watch != nil {
			changed, obstacle = watch()
		}
		switch {
		case obstacle != nil:
			return none, obstacle
		case errors.Is(ctx.Err(), context.DeadlineExceeded):
			return none, fmt.Errorf("%w: %w", ErrNoAnswer, ctx.Err())
		case ctx.Err() != nil:
			return none, ctx.Err()
		case done == nil:
			done = make(chan outcome, 1)
			go func() {
				var result outcome
				result.err = fault.Catch(func() (err error) {
					result.value, err = call(calling)
					return err
				})
				done <- result
			}()
		}
		select {
		case result := <-done:
			if failure = Translate(result.err); errors.Is(failure, ErrClosed) {
				stopExplaining = time.After(CauseLag)
			} else if failure == nil || ctx.Err() == nil {
				return result.value, failure
			}
		case <-stopExplaining:
			return none, fmt.Errorf("%w: %w", ErrDocumentGone, failure)
		case <-changed:
		case <-life.Done():
		case <-ctx.Done():
		}
	}
}

// Do is Race for a call with no result.
func Do(ctx, life context.Context, watch Watch, call func(context.Context) error) error {
	_, err := Race(ctx, life, watch, func(ctx context.Context) (any, error) { return nil, call(ctx) })
	return err
}
