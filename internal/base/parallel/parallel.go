// Package parallel runs work on other goroutines, where a panic would otherwise end the daemon and every session.
package parallel

import (
	"context"
	"sync"
	"time"

	"agent-browser/internal/base/fault"
)

// Each works on all the items at once, and returns the error of each.
func Each[T any](items []T, work func(i int, item T) error) []error {
	failures := make([]error, len(items))
	var all sync.WaitGroup
	for i, item := range items {
		run := func() { failures[i] = fault.Catch(func() error { return work(i, item) }) }
		if i < len(items)-1 {
			all.Go(run)
		} else {
			run()
		}
	}
	all.Wait()
	return failures
}

// Within runs a call that takes no context, and stops waiting for it after limit.
func Within(limit time.Duration, call func() error) error {
	done := make(chan error, 1)
	go func() { done <- fault.Catch(call) }()
	select {
	case err := <-done:
		return err
	case <-time.After(limit):
		return context.DeadlineExceeded
	}
}
