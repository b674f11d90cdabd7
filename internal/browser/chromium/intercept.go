package chromium

import (
	"cmp"
	"context"

	"agent-browser/internal/browser"
	"agent-browser/internal/browser/cdp"
)

// interception is how one browser context's requests are handled, guarded by Browser.mu.
type interception struct {
	handle func(*PausedRequest)
	// exempting counts the callers of ExemptNewTabs.
	exempting int
	// blocksSockets is set only while there is a handle.
	blocksSockets bool
}

// covers says whether a new target's requests are to be paused. A dedicated worker's are paused in its parent.
func (i *interception) covers(t *Target, opener string) bool {
	return i != nil && i.handle != nil && t.Kind != Worker && (i.exempting == 0 || t.Kind != Tab || opener != "")
}

// BrowserContext is the set of tabs that share a tab's cookies.
type BrowserContext struct {
	browser *Browser
	id      string
}

// BrowserContext is the one that the target is in.
func (t *Target) BrowserContext() BrowserContext { return BrowserContext{t.browser, t.context} }

func (c BrowserContext) change(edit func(*interception)) {
	b := c.browser
	b.mu.Lock()
	defer b.mu.Unlock()
	current := cmp.Or(b.contexts[c.id], &interception{})
	if edit(current); current.handle == nil && current.exempting == 0 {
		delete(b.contexts, c.id)
	} else {
		b.contexts[c.id] = current
	}
}

// Intercept pauses each request of the context's tabs, present and future, and each hop of a redirect.
// Handle must answer it, and must not wait. A nil handle ends the interception.
func (c BrowserContext) Intercept(ctx context.Context, handle func(*PausedRequest)) (err error) {
	c.change(func(i *interception) { i.handle = handle })
	var sent []cdp.Pending
	for _, t := range c.browser.targets(func(t *Target) bool { return t.context == c.id && t.Kind != Worker }) {
		if handle == nil {
			t.send("Fetch.disable", nil)
			continue
		}
		t.intercepting.Store(true)
		t.UseCache(false)
		// A service worker that has been stopped answers only when it runs again.
		if pending := t.post("Fetch.enable", nil); t.HasDocuments() {
			sent = append(sent, pending)
		}
	}
	for _, pending := range sent {
		if _, failure := pending.Wait(ctx); failure != nil && !browser.IsGone(failure) {
			err = failure
		}
	}
	return err
}

// ExemptNewTabs leaves alone the tabs that Playwright opens for itself, until done is called.
func (c BrowserContext) ExemptNewTabs() (done func()) {
	c.change(func(i *interception) { i.exempting++ })
	return func() { c.change(func(i *interception) { i.exempting-- }) }
}

// PausedRequest waits for one call of Continue, Fail or Fulfil. One that is cancelled meanwhile ignores it.
type PausedRequest struct {
	// ID is the one that its events have.
	ID, Method, URL string
	Headers         map[string]string
	// Body is without the files of a form.
	Body string

	target  *Target
	pauseID string
}

// onRequestPaused returns false for a request that Playwright paused, in a shared session.
func (t *Target) onRequestPaused(params []byte) bool {
	if !t.intercepting.Load() {
		return false
	}
	e := cdp.Decode[struct {
		RequestID, NetworkID string
		Request              struct {
			Method, URL     string
			Headers         map[string]string
			PostDataEntries []struct{ Bytes []byte }
		}
	}](params)
	handle := func(r *PausedRequest) { r.Continue(nil) }
	t.browser.mu.Lock()
	if current := t.browser.contexts[t.context]; current != nil && current.handle != nil {
		handle = current.handle
	}
	t.browser.mu.Unlock()
	var body []byte
	for _, entry := range e.Request.PostDataEntries {
		body = append(body, entry.Bytes...)
	}
	handle(&PausedRequest{e.NetworkID, e.Request.Method, e.Request.URL, e.Request.Headers, string(body), t, e.RequestID})
	return true
}

func headerList(headers map[string]string) []object {
	list := []object{}
	for name, value := range headers {
		list = append(list, object{"name": name, "value": value})
	}
	return list
}

// Continue sends the request, with other headers unless they are nil. They last for this hop alone.
func (r *PausedRequest) Continue(headers map[string]string) {
	params := object{"requestId": r.pauseID}
	if headers != nil {
		params["headers"] = headerList(headers)
	}
	r.target.send("Fetch.continueRequest", params)
}

// Fail ends the request as a network error.
func (r *PausedRequest) Fail() {
	r.target.send("Fetch.failRequest", object{"requestId": r.pauseID, "errorReason": "Failed"})
}

// Cancel ends the request as if the page had given it up. A navigation then leaves the page where it is.
func (r *PausedRequest) Cancel() {
	r.target.send("Fetch.failRequest", object{"requestId": r.pauseID, "errorReason": "Aborted"})
}

// Fulfil answers in the server's place.
func (r *PausedRequest) Fulfil(status int, phrase string, headers map[string]string, body []byte) {
	r.target.send("Fetch.fulfillRequest", object{
		"requestId": r.pauseID, "responseCode": status, "responsePhrase": phrase, "responseHeaders": headerList(headers), "body": append([]byte{}, body...),
	})
}
