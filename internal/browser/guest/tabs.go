package guest

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"agent-browser/internal/browser/cdp"
	"agent-browser/internal/page"
)

// An extension may attach to a tab only once, so our own CDP session to a tab is played on top of
// Playwright's. It sees frames and workers in the nested form that package session asks for.
const secondSuffix = "+own"

const (
	mostEarlyEvents = 1000
	mostVisited     = 500
)

// Through a tab's session these still act on the whole browser, or on any site.
var beyondTheTab = []string{
	"Browser.", "Target.", "Storage.", "SystemInfo.", "Tracing.", "Memory.", "Extensions.", "PWA.", "DOMStorage.", "IndexedDB.", "CacheStorage.", "ServiceWorker.",
	"Network.clearBrowser", "Network.getAllCookies", "Network.getCookies", "Network.setCookie", "Network.deleteCookies", "Page.deleteCookie", "Page.setDownloadBehavior",
}

// tab is one of our tabs, or a frame or worker in one. It is guarded by Relay.mu.
type tab struct {
	Target
	session string
	// top is the tab itself for a tab.
	top     *tab
	adopted bool
	// announcement is the event that brought a frame or a worker.
	announcement message
	// listening means that our own session has subscribed. Until then, early holds what it will want to know.
	listening bool
	early     []message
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
		r.browser.Send("", "Target.detachFromTarget", cdp.Raw(object{"sessionId": t.session}), func(message) {})
		return err
	}
	t.Target = cdp.Decode[struct{ TargetInfo Target }](result).TargetInfo
	t.Attached = true
	r.mu.Lock()
	r.tabs[t.session] = t
	r.visit(t.URL)
	r.mu.Unlock()
	r.tell(message{Method: "Target.attachedToTarget", Params: cdp.Raw(object{"sessionId": t.session, "targetInfo": t.Target, "waitingForDebugger": false})})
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
	session, isOurs := strings.CutSuffix(command.SessionID, secondSuffix)
	r.mu.Lock()
	t := r.tabs[session]
	r.mu.Unlock()
	switch method := command.Method; {
	case t == nil:
		reply(cdp.Failure("No session with given id"))
	case method == "Browser.getWindowForTarget":
		// The window may be the user's, so a new viewport is only emulated.
		reply(message{Result: cdp.Raw(object{"windowId": 1, "bounds": object{}})})
	case method == "Browser.setWindowBounds" && !isOurs:
		reply(message{})
	case isOurs && method == "Target.setAutoAttach":
		reply(message{})
	case isOurs && method == "Target.sendMessageToTarget":
		r.onNestedCommand(t, command)
		reply(message{})
	case isOurs && method == "Runtime.enable":
		r.startListening(t)
		reply(message{})
	case slices.ContainsFunc(beyondTheTab, func(prefix string) bool { return strings.HasPrefix(method, prefix) }) &&
		(isOurs || !strings.HasPrefix(method, "Target.") && !strings.HasPrefix(method, "Storage.")):
		reply(refuse(method))
	default:
		r.browser.Send(session, method, command.Params, reply)
	}
}

func (r *Relay) onNestedCommand(top *tab, outer message) {
	envelope := cdp.Decode[struct{ SessionID, Message string }](outer.Params)
	inner := cdp.Decode[message]([]byte(envelope.Message))
	inner.SessionID = envelope.SessionID + secondSuffix
	r.onTabCommand(inner, func(answer message) {
		answer.ID, answer.SessionID = inner.ID, ""
		r.tell(nest(top, envelope.SessionID, answer))
	})
}

func nest(top *tab, session string, m message) message {
	return message{SessionID: top.session + secondSuffix, Method: "Target.receivedMessageFromTarget", Params: cdp.Raw(object{"sessionId": session, "message": string(cdp.Raw(m))})}
}

// asOurs is an event as our own session gets it.
func (t *tab) asOurs(event message) message {
	if t.top == t || strings.HasPrefix(event.Method, "Target.") {
		event.SessionID = t.top.session + secondSuffix
		return event
	}
	event.SessionID = ""
	return nest(t.top, t.session, event)
}

func (r *Relay) startListening(t *tab) {
	r.mu.Lock()
	// No live event may overtake these.
	for len(t.early) > 0 {
		early := t.early
		t.early = nil
		r.mu.Unlock()
		for _, event := range early {
			r.tell(t.asOurs(event))
		}
		r.mu.Lock()
	}
	t.listening = true
	var backlog []message
	for _, child := range r.tabs {
		if child.top == t && child != t {
			backlog = append(backlog, child.announcement)
		}
	}
	r.mu.Unlock()
	for _, event := range backlog {
		r.tell(t.asOurs(event))
	}
}

// onEvent runs on the goroutine that reads the browser, so it must not wait for a reply.
func (r *Relay) onEvent(event message) {
	if event.SessionID == "" {
		r.onBrowserEvent(event)
		return
	}
	r.mu.Lock()
	t := r.tabs[event.SessionID]
	if t == nil {
		r.mu.Unlock()
		return
	}
	listening := t.listening
	domain, _, _ := strings.Cut(event.Method, ".")
	switch event.Method {
	case "Target.attachedToTarget":
		child := cdp.Decode[struct{ SessionID string }](event.Params).SessionID
		r.tabs[child], listening = &tab{session: child, top: t.top, announcement: event}, t.top.listening
	case "Target.detachedFromTarget":
		delete(r.tabs, cdp.Decode[struct{ SessionID string }](event.Params).SessionID)
		listening = t.top.listening
	case "Page.frameNavigated":
		r.visit(cdp.Decode[struct{ Frame struct{ URL string } }](event.Params).Frame.URL)
	}
	// Playwright may let a frame load before we listen, and the end of that load must not be missed.
	if !listening && domain != "Target" && (domain != "Page" || t.top != t) && len(t.early) < mostEarlyEvents {
		t.early = append(t.early, event)
	}
	r.mu.Unlock()
	if event.Method != "Runtime.bindingCalled" || cdp.Decode[struct{ Name string }](event.Params).Name != page.Binding {
		r.tell(event)
	}
	if listening {
		r.tell(t.asOurs(event))
	}
}

func (r *Relay) onBrowserEvent(event message) {
	params := cdp.Decode[struct {
		SessionID  string
		TargetInfo Target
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
		for session, t := range r.tabs {
			if t.top == gone {
				delete(r.tabs, session)
			}
		}
		r.mu.Unlock()
		if gone != nil {
			r.tell(message{Method: event.Method, Params: cdp.Raw(object{"sessionId": gone.session, "targetId": gone.TargetID})})
		}
	}
}
