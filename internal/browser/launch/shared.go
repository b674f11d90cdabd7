package launch

import (
	"context"
	"sync"
)

// shared holds things that are slow to start and that sessions share, one for each key.
// Its lock is never held while one starts or stops, so a slow start delays only those who need the same thing.
type shared[K comparable, V interface{ isAlive() bool }] struct {
	mu      sync.Mutex
	entries map[K]*entry[V]
}

type entry[V any] struct {
	// ready is closed once the start has ended, well or not.
	ready   chan struct{}
	value   V
	started bool
	users   int
}

// join returns the key's value, which it starts if there is none alive. Leave says whether the caller was its last user;
// unless keep is set, the value is then forgotten, and the caller must stop it.
func (s *shared[K, V]) join(ctx context.Context, key K, start func() (V, error)) (value V, leave func(keep bool) bool, err error) {
	for {
		e, mustStart := s.enter(key)
		if mustStart {
			if err := s.fill(key, e, start); err != nil {
				return value, nil, err
			}
		}
		select {
		case <-e.ready:
		case <-ctx.Done():
			if !mustStart && s.abandon(e) {
				return value, nil, ctx.Err()
			}
		}
		// Another caller's failure may be theirs alone, as when they were interrupted.
		if e.started {
			return e.value, func(keep bool) bool { return s.leave(key, e, keep) }, nil
		}
	}
}

func (s *shared[K, V]) enter(key K) (e *entry[V], isNew bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e = s.entries[key]; e == nil || e.started && !e.value.isAlive() {
		if s.entries == nil {
			s.entries = map[K]*entry[V]{}
		}
		e, isNew = &entry[V]{ready: make(chan struct{})}, true
		s.entries[key] = e
	}
	e.users++
	return e, isNew
}

func (s *shared[K, V]) fill(key K, e *entry[V], start func() (V, error)) error {
	var value V
	started := false
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if e.value, e.started = value, started; !started && s.entries[key] == e {
			delete(s.entries, key)
		}
		close(e.ready)
	}()
	value, err := start()
	started = err == nil
	return err
}

// abandon stops waiting for a start. It returns false if that has just succeeded, since the caller may then be the last user.
func (s *shared[K, V]) abandon(e *entry[V]) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !e.started {
		e.users--
	}
	return !e.started
}

func (s *shared[K, V]) leave(key K, e *entry[V], keep bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	isCurrent := s.entries[key] == e
	if e.users--; e.users > 0 || keep && isCurrent {
		return false
	}
	if isCurrent {
		delete(s.entries, key)
	}
	return true
}

func (s *shared[K, V]) peek(key K) (value V, started bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e := s.entries[key]; e != nil {
		return e.value, e.started
	}
	return value, false
}

// retire makes the next join start anew.
func (s *shared[K, V]) retire(key K) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.entries, key)
}
