package parallel

import (
	"context"
	"sync"
)

// Lock is a mutex that is held across slow work, so that whoever waits for it can give up. Its zero value is free.
type Lock struct {
	once sync.Once
	held chan struct{}
}

// Acquire takes the lock, unless the context ends first.
func (l *Lock) Acquire(ctx context.Context) error {
	l.once.Do(func() { l.held = make(chan struct{}, 1) })
	select {
	case l.held <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Release frees the lock.
func (l *Lock) Release() { <-l.held }
