// Package intercept answers a browser context's requests with mocks, adds headers to those of one origin, and can block writes.
// It decides for each hop of a redirect anew.
package intercept

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/browser/chromium"
)

// The journal may never ask about a mocked request, as when its tab closes first.
const mostUnclaimed = 500

// Headers are added to the requests of one origin alone, since they often hold a token.
type Headers struct {
	Origin string
	Values map[string]string
}

// For returns the headers that a URL gets, with their names in lower case.
func (h Headers) For(address string) map[string]string {
	if len(h.Values) == 0 || urls.Origin(address) != h.Origin {
		return nil
	}
	return text.LowerKeys(h.Values)
}

// Interceptor holds the mocks and headers of one browser context. Requests are paused only while it has some.
// Its lock is never held while it waits, so any caller may use it under their own.
type Interceptor struct {
	mu      sync.Mutex
	context *chromium.BrowserContext
	mocks   []*Mock
	headers Headers
	writes  *writeBlock
	// answered holds the requests that a mock has answered and that WasMocked has yet to be asked about.
	answered []string
}

// Bind names the context, which is known once it has a tab.
func (i *Interceptor) Bind(context chromium.BrowserContext) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.context = &context
}

func (i *Interceptor) isNeeded() bool {
	return len(i.mocks)+len(i.headers.Values) > 0 || i.writes != nil
}

// IsInUse says whether there are any mocks or headers.
func (i *Interceptor) IsInUse() bool {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.isNeeded()
}

// change edits the rules, and starts or ends the interception to suit. If it cannot start, the rules stay as they were.
func (i *Interceptor) change(ctx context.Context, edit func()) error {
	i.mu.Lock()
	mocks, headers, was, where := slices.Clone(i.mocks), i.headers, i.isNeeded(), i.context
	edit()
	now := i.isNeeded()
	i.mu.Unlock()
	switch {
	case now == was:
		return nil
	case !now:
		return where.Intercept(ctx, nil)
	}
	err := where.Intercept(ctx, i.handle)
	if err != nil {
		_ = i.change(ctx, func() { i.mocks, i.headers, i.writes = mocks, headers, nil }) // ending it cannot fail
	}
	return err
}

// ExemptNewTabs leaves alone the tabs that Playwright opens for itself, until done is called.
func (i *Interceptor) ExemptNewTabs() (done func()) {
	where := i.boundContext()
	if where == nil {
		return func() {}
	}
	return where.ExemptNewTabs()
}

// Headers returns a copy of those in force.
func (i *Interceptor) Headers() Headers {
	i.mu.Lock()
	defer i.mu.Unlock()
	return Headers{i.headers.Origin, maps.Clone(i.headers.Values)}
}

// SetHeaders replaces the headers.
func (i *Interceptor) SetHeaders(ctx context.Context, headers Headers) error {
	return i.change(ctx, func() { i.headers = headers })
}

// WasMocked says, once, whether a mock answered a request.
func (i *Interceptor) WasMocked(requestID string) bool {
	i.mu.Lock()
	defer i.mu.Unlock()
	at := slices.Index(i.answered, requestID)
	if at >= 0 {
		i.answered = slices.Delete(i.answered, at, at+1)
	}
	return at >= 0
}

func (i *Interceptor) handle(request *chromium.PausedRequest) {
	sent := text.LowerKeys(request.Headers)
	method, isPreflight := request.Method, request.Method == http.MethodOptions && sent["access-control-request-method"] != ""
	if isPreflight {
		method = sent["access-control-request-method"]
	}
	i.mu.Lock()
	mock, delay := choose(i.mocks, method, request, !isPreflight)
	added := i.headers.For(request.URL)
	isBlocked := mock == nil && i.writes.stops(request)
	if mock != nil {
		i.answered = append(i.answered[max(0, len(i.answered)-mostUnclaimed+1):], request.ID)
	}
	i.mu.Unlock()
	time.AfterFunc(delay, func() {
		switch {
		case mock != nil && isPreflight:
			request.Fulfil(http.StatusNoContent, "No Content", allowCrossOrigin(sent), nil)
		case mock != nil:
			mock.answer(request, sent)
		case isBlocked:
			request.Cancel()
		case added != nil:
			maps.Copy(sent, added)
			request.Continue(sent)
		default:
			request.Continue(nil)
		}
	})
}
