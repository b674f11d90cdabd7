package intercept

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"time"

	"agent-browser/internal/base/urls"
	"agent-browser/internal/browser/chromium"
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
func (i *Interceptor) AddMock(ctx context.Context, mock Mock) error {
	return i.change(ctx, func() {
		i.mocks = append(slices.DeleteFunc(i.mocks, func(other *Mock) bool { return other.Pattern == mock.Pattern }), &mock)
	})
}

// RemoveMocks removes the mock with a pattern, or all of them for "", and counts them.
func (i *Interceptor) RemoveMocks(ctx context.Context, pattern string) (removed int, err error) {
	err = i.change(ctx, func() {
		before := len(i.mocks)
		i.mocks = slices.DeleteFunc(i.mocks, func(mock *Mock) bool { return pattern == "" || mock.Pattern == pattern })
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
func choose(mocks []*Mock, method, address string, isHit bool) (answering *Mock, delay time.Duration) {
	for _, mock := range slices.Backward(mocks) {
		if mock.Method != "" && mock.Method != method || !mock.URL.MatchString(address) {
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
	headers["content-type"], headers["content-length"] = m.Type, strconv.Itoa(len(m.Body))
	request.Fulfil(m.Status, cmp.Or(http.StatusText(m.Status), "Unknown"), headers, m.Body)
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
