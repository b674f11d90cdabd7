package guest

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"agent-browser/internal/browser/cdp"
)

// Playwright opens a second session with a tab when we ask for the tab's id. An extension can attach
// only once, so that session is the first under another name.
const aliasSuffix = "+alias"

const mostVisited = 500

// Through a tab's session these still act on the whole browser, or on any site.
var beyondTheTab = []string{
	"Browser.", "Target.", "Storage.", "SystemInfo.", "Tracing.", "Memory.", "Extensions.", "PWA.", "DOMStorage.", "IndexedDB.", "CacheStorage.", "ServiceWorker.",
	"Network.clearBrowser", "Network.getAllCookies", "Network.getCookies", "Network.setCookie", "Network.deleteCookies", "Page.deleteCookie", "Page.setDownloadBehavior",
}

// CheckCommand refuses a command that would reach beyond the tab that it is sent to.
func CheckCommand(method string) error {
	if slices.ContainsFunc(beyondTheTab, func(prefix string) bool { return strings.HasPrefix(method, prefix) }) {
		_, refusal := refuse(method).Outcome()
		return refusal
	}
	return nil
}

// tab is one of our tabs, or a frame or worker in one. It is guarded by Relay.mu.
type tab struct {
	Target
	session string
	// top is the tab itself for a tab.
	top     *tab
	adopted bool
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Hostname()
}

func (r *Relay) ownTabs() (own []*tab) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, t := range r.tabs {
		if t.top == t {
			own = append(own, t)
		}
	}
	return own
}

func (r *Relay) tabByTarget(id string) *tab {
	for _, t := range r.ownTabs() {
		if t.TargetID == id {
			return t
		}
	}
	return nil
}

// IsAdopted says whether a tab was the user's.
func (r *Relay) IsAdopted(targetID string) bool {
	t := r.tabByTarget(targetID)
	return t != nil && t.adopted
}

// Expulsion says, once, why the browser put us out of a tab. It is empty for a tab that closed, and for a nil Relay.
func (r *Relay) Expulsion(targetID string) string {
	if r == nil {
		return ""
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	defer delete(r.expulsions, targetID)
	return r.expulsions[targetID]
}

// open makes a tab in a window of its own, which does not take the focus.
func (r *Relay) open(ctx context.Context) (object, error) {
	result, err := r.browser.Call(ctx, "", "Target.createTarget", object{"url": "about:blank", "newWindow": true, "background": true})
	if err != nil {
		return nil, err
	}
	id := cdp.Decode[struct{ TargetID string }](result).TargetID
	if err := r.attach(ctx, id, false); err != nil {
		_, _ = r.browser.Call(ctx, "", "Target.closeTarget", object{"targetId": id})
		return nil, err
	}
	return object{"targetId": id}, nil
}

// Adopt shows one of the user's tabs to Playwright, unless it does not answer.
func (r *Relay) Adopt(ctx context.Context, targetID string) error {
	return r.attach(ctx, targetID, true)
}

func (r *Relay) attach(ctx context.Context, targetID string, adopted bool) error {
	result, err := r.browser.Call(ctx, "", "Target.attachToTarget", object{"targetId": targetID, "flatten": true})
	if err != nil {
		return err
	}
	t := &tab{session: cdp.Decode[struct{ SessionID string }](result).SessionID, adopted: adopted}
	t.top = t
	if result, err = r.browser.Call(ctx, t.session, "Target.getTargetInfo", object{}); err == nil && adopted {
		_, err = r.browser.Call(ctx, t.session, "Runtime.evaluate", object{"expression": "0"})
	}
	if err != nil {
		r.browser.Send("", "Target.detachFromTarget", cdp.Raw(object{"sessionId": t.session}), nil)
		return err
	}
	t.Target = cdp.Decode[struct{ TargetInfo Target }](result).TargetInfo
	t.Attached = true
	r.mu.Lock()
	r.tabs[t.session] = t
	r.visit(t.URL)
	r.mu.Unlock()
	r.publish(message{Method: "Target.attachedToTarget", Params: cdp.Raw(object{"sessionId": t.session, "targetInfo": t.Target, "waitingForDebugger": false})})
	return nil
}

func (r *Relay) release(ctx context.Context, t *tab) (err error) {
	if t.adopted {
		_, err = r.browser.Call(ctx, "", "Target.detachFromTarget", object{"sessionId": t.session})
	} else {
		_, err = r.browser.Call(ctx, "", "Target.closeTarget", object{"targetId": t.TargetID})
	}
	if err != nil && !errors.Is(err, context.DeadlineExceeded) && r.tabByTarget(t.TargetID) == nil {
		return nil
	}
	return err
}

func (r *Relay) visit(address string) {
	address, _, _ = strings.Cut(address, "?")
	if strings.HasPrefix(address, "http") && !slices.Contains(r.visited, address) {
		r.visited = append(r.visited[max(0, len(r.visited)-mostVisited+1):], address)
	}
}

func (r *Relay) onTabCommand(command message, reply func(message)) {
	session := strings.TrimSuffix(command.SessionID, aliasSuffix)
	r.mu.Lock()
	t := r.tabs[session]
	r.mu.Unlock()
	switch method := command.Method; {
	case t == nil:
		reply(cdp.Failure("No session with given id"))
	case method == "Browser.getWindowForTarget":
		// The window may be the user's, so a new viewport is only emulated.
		reply(message{Result: cdp.Raw(object{"windowId": 1, "bounds": object{}})})
	case method == "Browser.setWindowBounds":
		reply(message{})
	case CheckCommand(method) != nil && !strings.HasPrefix(method, "Target.") && !strings.HasPrefix(method, "Storage."):
		reply(refuse(method))
	default:
		r.browser.Send(session, method, command.Params, reply)
	}
}

// publish gives an event of our tabs to both of their clients.
func (r *Relay) publish(event message) {
	if !r.Chromium.Receive(event) {
		r.tell(event)
	}
}

// onEvent runs on the goroutine that reads the browser, so it must not wait for a reply.
func (r *Relay) onEvent(event message) {
	if event.SessionID == "" {
		r.onBrowserEvent(event)
	} else if r.follow(event) {
		r.publish(event)
	}
}

// follow notes what an event says of our tabs, and returns false if it is another session's.
func (r *Relay) follow(event message) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	t := r.tabs[event.SessionID]
	if t == nil {
		return false
	}
	switch event.Method {
	case "Target.attachedToTarget":
		child := cdp.Decode[struct{ SessionID string }](event.Params).SessionID
		r.tabs[child] = &tab{session: child, top: t.top}
	case "Target.detachedFromTarget":
		delete(r.tabs, cdp.Decode[struct{ SessionID string }](event.Params).SessionID)
	case "Page.frameNavigated":
		r.visit(cdp.Decode[struct{ Frame struct{ URL string } }](event.Params).Frame.URL)
	}
	return true
}

func (r *Relay) onBrowserEvent(event message) {
	params := cdp.Decode[struct {
		SessionID  string
		TargetInfo Target
		// Cause comes only from our extension.
		Cause string
	}](event.Params)
	switch event.Method {
	case "Target.targetCreated":
		if opener := params.TargetInfo.OpenerID; opener != "" && r.tabByTarget(opener) != nil && r.tabByTarget(params.TargetInfo.TargetID) == nil {
			inBackground(func(message) {}, func(ctx context.Context) (object, error) {
				return nil, r.attach(ctx, params.TargetInfo.TargetID, false)
			})
		}
	case "Target.detachedFromTarget":
		r.mu.Lock()
		gone := r.tabs[params.SessionID]
		if gone != nil && params.Cause != "" {
			r.expulsions[gone.TargetID] = params.Cause
		}
		for session, t := range r.tabs {
			if t.top == gone {
				delete(r.tabs, session)
			}
		}
		r.mu.Unlock()
		if gone != nil {
			r.publish(message{Method: event.Method, Params: cdp.Raw(object{"sessionId": gone.session, "targetId": gone.TargetID})})
		}
	}
}
