package intercept

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"agent-browser/internal/base/urls"
	"agent-browser/internal/browser/chromium"
)

// Mock answers requests in the server's place. With only a Delay, it holds them up and then lets them through.
type Mock struct {
	Pattern string `json:"pattern"`
	// Match, unless it is empty, must be in a request's body.
	Match  string         `json:"match,omitempty"`
	Method string         `json:"-"`
	URL    *regexp.Regexp `json:"-"`
	Status int            `json:"status,omitempty"`
	Type   string         `json:"contentType,omitempty"`
	// TypeIsGuess lets a request for an event stream have one.
	TypeIsGuess bool   `json:"-"`
	Body        []byte `json:"-"`
	Delay       int    `json:"delay,omitempty"`
	Abort       bool   `json:"abort,omitempty"`
	Hits        int    `json:"hits"`
}

// AddMock adds a mock, which wins over earlier ones and replaces one with the same pattern and match.
func (i *Interceptor) AddMock(ctx context.Context, mock Mock) error {
	return i.change(ctx, func() {
		i.mocks = append(slices.DeleteFunc(i.mocks, func(other *Mock) bool { return other.Pattern == mock.Pattern && other.Match == mock.Match }), &mock)
	})
}

// RemoveMocks removes the mocks with a pattern and a match, and counts them. An empty one stands for any.
func (i *Interceptor) RemoveMocks(ctx context.Context, pattern, match string) (removed int, err error) {
	err = i.change(ctx, func() {
		before := len(i.mocks)
		i.mocks = slices.DeleteFunc(i.mocks, func(mock *Mock) bool {
			return (pattern == "" || mock.Pattern == pattern) && (match == "" || mock.Match == match)
		})
		removed = before - len(i.mocks)
	})
	return removed, err
}

// Mocks lists the mocks, oldest first.
func (i *Interceptor) Mocks() []Mock {
	i.mu.Lock()
	defer i.mu.Unlock()
	mocks := []Mock{}
	for _, mock := range i.mocks {
		mocks = append(mocks, *mock)
	}
	return mocks
}

// choose returns the newest mock that answers a request, or nil. With isHit, it counts the request
// for that mock and for the newer ones that only delay it, and adds up their delays.
func choose(mocks []*Mock, method string, request *chromium.PausedRequest, isHit bool) (answering *Mock, delay time.Duration) {
	for _, mock := range slices.Backward(mocks) {
		if mock.Method != "" && mock.Method != method || !mock.URL.MatchString(request.URL) {
			continue
		}
		// A preflight has no body, and must pass for the request that has one to follow.
		if isHit && !strings.Contains(request.Body, mock.Match) {
			continue
		}
		if isHit {
			mock.Hits++
			delay += time.Duration(mock.Delay) * time.Millisecond
		}
		if mock.Status != 0 || mock.Abort {
			return mock, delay
		}
	}
	return nil, delay
}

func (m *Mock) answer(request *chromium.PausedRequest, sent map[string]string) {
	if m.Abort {
		request.Fail()
		return
	}
	headers := map[string]string{}
	if origin := sent["origin"]; origin != "" && origin != urls.Origin(request.URL) {
		headers = allowCrossOrigin(sent)
	}
	kind, body := m.Type, m.Body
	wantsEvents := sent["accept"] == EventStream && m.Status == http.StatusOK
	if wantsEvents && m.TypeIsGuess {
		kind = EventStream
	}
	if strings.HasPrefix(kind, EventStream) {
		if body = AsEvents(body); wantsEvents && request.Method == http.MethodGet {
			body = append([]byte(noReconnection), body...)
		}
	}
	headers["content-type"], headers["content-length"] = kind, strconv.Itoa(len(body))
	request.Fulfil(m.Status, cmp.Or(http.StatusText(m.Status), "Unknown"), headers, body)
}

// allowCrossOrigin lets the page read a mock that stands in for another origin's server.
func allowCrossOrigin(sent map[string]string) map[string]string {
	headers := map[string]string{"access-control-allow-origin": cmp.Or(sent["origin"], "*"), "access-control-allow-credentials": "true", "vary": "Origin"}
	for asked, allowed := range map[string]string{"access-control-request-method": "access-control-allow-methods", "access-control-request-headers": "access-control-allow-headers"} {
		if sent[asked] != "" {
			headers[allowed] = sent[asked]
		}
	}
	return headers
}
