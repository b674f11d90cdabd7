package session

import (
	"context"
	"regexp"
	"slices"
	"time"

	"github.com/mxschmitt/playwright-go"
)

// Mock answers requests in the server's place. With only a Delay, it holds them up and then lets them through.
type Mock struct {
	Pattern string         `json:"pattern"`
	Method  string         `json:"-"`
	URL     *regexp.Regexp `json:"-"`
	Status  int            `json:"status,omitempty"`
	Type    string         `json:"contentType,omitempty"`
	Body    []byte         `json:"-"`
	Delay   int            `json:"delay,omitempty"`
	Abort   bool           `json:"abort,omitempty"`
	Hits    int            `json:"hits"`
}

// AddMock adds a mock, which wins over earlier ones and replaces one with the same pattern.
func (s *Session) AddMock(ctx context.Context, mock Mock) error {
	if _, err := s.RemoveMocks(ctx, mock.Pattern); err != nil {
		return err
	}
	err := s.reroute(ctx, func() error {
		return s.lease.context.Route(mock.URL, func(route playwright.Route) { s.answer(&mock, route) })
	})
	if err == nil {
		s.update(func() { s.mocks = append(s.mocks, &mock) })
	}
	return err
}

// reroute changes Playwright's routes, which every tab must answer to.
func (s *Session) reroute(ctx context.Context, change func() error) error {
	s.wakeDriver(ctx)
	_, err := race(ctx, s, s.dialogObstacle, func() (any, error) { return nil, change() })
	return err
}

// answer has a goroutine of its own. A request that is cancelled meanwhile needs no answer, so failures are dropped.
func (s *Session) answer(mock *Mock, route playwright.Route) {
	_ = guard(func() error {
		request := route.Request()
		var active bool
		s.update(func() {
			if active = slices.Contains(s.mocks, mock) && (mock.Method == "" || mock.Method == request.Method()); active {
				mock.Hits++
			}
		})
		if active {
			time.Sleep(time.Duration(mock.Delay) * time.Millisecond)
		}
		if !active || mock.Status == 0 && !mock.Abort {
			return route.Fallback()
		}
		s.update(func() { s.mocked = appendNewest(s.mocked, request.Method()+request.URL()) })
		if mock.Abort {
			return route.Abort()
		}
		return route.Fulfill(playwright.RouteFulfillOptions{Status: &mock.Status, ContentType: &mock.Type, Body: mock.Body})
	})
}

func appendNewest(list []string, item string) []string {
	const most = 500
	return append(list[max(0, len(list)-most+1):], item)
}

// claimMocked says, once, whether a mock answered such a request.
func (s *Session) claimMocked(method, address string) bool {
	at := slices.Index(s.mocked, method+address)
	if at >= 0 {
		s.mocked = slices.Delete(s.mocked, at, at+1)
	}
	return at >= 0
}

// Mocks lists the mocks, oldest first.
func (s *Session) Mocks() (mocks []Mock) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, mock := range s.mocks {
		mocks = append(mocks, *mock)
	}
	return mocks
}

// RemoveMocks removes the mock with a pattern, or all of them for "".
func (s *Session) RemoveMocks(ctx context.Context, pattern string) (int, error) {
	var removed, kept []*Mock
	s.update(func() {
		for _, mock := range s.mocks {
			if pattern == "" || mock.Pattern == pattern {
				removed = append(removed, mock)
			} else {
				kept = append(kept, mock)
			}
		}
		s.mocks = kept
	})
	for _, mock := range removed {
		// Playwright knows a route by its URL, which a mock for another method may share.
		if slices.ContainsFunc(kept, func(other *Mock) bool { return other.URL.String() == mock.URL.String() }) {
			continue
		}
		if err := s.reroute(ctx, func() error { return s.lease.context.Unroute(mock.URL) }); err != nil {
			return 0, err
		}
	}
	return len(removed), nil
}
