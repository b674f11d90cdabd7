package session

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"agent-browser/internal/browser/cdp"
	"agent-browser/internal/page"
)

type object = map[string]any

// link is our own CDP session to a tab, or through it to a worker or a frame in another process.
// Raw events cost far less memory than Playwright's objects for them.
type link struct {
	tab    *Tab
	parent *link
	// id is the target's id, which for a page or a frame is also its frame's.
	id       string
	isWorker bool
	send     func(method string, params object) (object, error)

	// Guarded by Session.mu.
	children map[string]*link
	detached bool

	mu       sync.Mutex
	lastCall int
	replies  map[int]chan nestedMessage
}

// nestedMessage is CDP inside CDP. Playwright cannot route the flat sessions of targets that it did not attach.
type nestedMessage struct {
	ID     int                       `json:"id,omitempty"`
	Method string                    `json:"method,omitempty"`
	Params object                    `json:"params,omitempty"`
	Result object                    `json:"result,omitempty"`
	Error  *struct{ Message string } `json:"error,omitempty"`
}

func decode[T any](params any) T {
	return cdp.Decode[T](cdp.Raw(params))
}

// call sends a command that the target's renderer must answer.
func (l *link) call(ctx context.Context, method string, params object) (object, error) {
	return race(ctx, l.tab.session, l.blocked, func() (object, error) { return l.send(method, params) })
}

// callBrowser sends a command that is answered even while the page is frozen or navigating.
func (l *link) callBrowser(ctx context.Context, method string, params object) (object, error) {
	return race(ctx, l.tab.session, l.tab.ended, func() (object, error) { return l.send(method, params) })
}

func (l *link) blocked() error {
	if err := l.tab.blocked(); err != nil {
		return err
	}
	// Chromium holds commands back until a navigation commits.
	if root := l.tab.frames[l.id]; l.detached || root != nil && root.navigatingTo != "" {
		return ErrDocumentGone
	}
	return nil
}

// enable subscribes to the target's events and installs the agent in its frames.
func (l *link) enable() error {
	type command struct {
		method string
		params object
	}
	commands := []command{
		// Durable messages keep bodies through a reload. They take a moment to set up, in which Playwright would let a worker run.
		{"Network.enable", object{"enableDurableMessages": !l.isWorker, "maxTotalBufferSize": 64 << 20, "maxResourceBufferSize": 8 << 20, "maxPostDataSize": 64 << 10}},
		// A static server sends no cache headers, and the browser would then run the code from before an edit.
		{"Network.setCacheDisabled", object{"cacheDisabled": true}},
		{"Runtime.enable", nil},
		{"Target.setAutoAttach", object{"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": false, "filter": []object{{"type": "iframe"}, {"type": "worker"}, {"type": "service_worker"}}}},
	}
	if !l.isWorker {
		commands = append(commands,
			command{"Page.enable", nil},
			command{"Log.enable", nil},
			command{"Runtime.addBinding", object{"name": page.Binding, "executionContextName": page.World}},
			command{"Page.addScriptToEvaluateOnNewDocument", object{"source": page.AgentScript(), "worldName": page.World}},
		)
	}
	failures := make([]error, len(commands))
	var all sync.WaitGroup
	for i, c := range commands {
		all.Go(func() { _, failures[i] = l.send(c.method, c.params) })
	}
	all.Wait()
	return errors.Join(failures...)
}

func (l *link) onAttached(params object) {
	event := decode[struct {
		SessionID  string
		TargetInfo struct{ TargetID, Type, ParentFrameID string }
	}](params)
	child := &link{tab: l.tab, parent: l, id: event.TargetInfo.TargetID, isWorker: event.TargetInfo.Type != "iframe", replies: map[int]chan nestedMessage{}}
	child.send = func(method string, params object) (object, error) {
		return child.sendNested(event.SessionID, method, params)
	}
	if l.children == nil {
		l.children = map[string]*link{}
	}
	l.children[event.SessionID] = child
	if !child.isWorker {
		l.tab.frame(child.id).link = child
	}
	l.tab.attaching++
	go func() {
		// A paused service worker answers nothing until it runs, so the wait is bounded. A target may also be gone already.
		_ = within(causeLag, child.enable)
		if !l.tab.session.lease.tap.Resume(child.id) {
			_ = within(causeLag, func() error {
				_, err := child.send("Runtime.runIfWaitingForDebugger", nil)
				return err
			})
		}
		if child.isWorker {
			time.AfterFunc(causeLag, child.endOwnRequest)
		} else {
			_ = within(causeLag, child.readFrames)
		}
		l.tab.session.update(func() { l.tab.attaching-- })
	}()
}

func (l *link) sendNested(sessionID, method string, params object) (object, error) {
	reply := make(chan nestedMessage, 1)
	l.mu.Lock()
	if l.replies == nil {
		l.mu.Unlock()
		return nil, ErrDocumentGone
	}
	l.lastCall++
	id := l.lastCall
	l.replies[id] = reply
	l.mu.Unlock()
	message, err := json.Marshal(nestedMessage{ID: id, Method: method, Params: params})
	if err == nil {
		_, err = l.parent.send("Target.sendMessageToTarget", object{"sessionId": sessionID, "message": string(message)})
	}
	if err != nil {
		return nil, err
	}
	answer, answered := <-reply
	switch {
	case !answered:
		return nil, ErrDocumentGone
	case answer.Error != nil:
		return nil, errors.New(answer.Error.Message)
	}
	return answer.Result, nil
}

func (l *link) onNestedMessage(params object) {
	sessionID, _ := params["sessionId"].(string)
	encoded, _ := params["message"].(string)
	child := l.children[sessionID]
	var message nestedMessage
	if child == nil || json.Unmarshal([]byte(encoded), &message) != nil {
		return
	}
	if message.Method != "" {
		child.onEvent(message.Method, message.Params)
		return
	}
	child.mu.Lock()
	defer child.mu.Unlock()
	if reply := child.replies[message.ID]; reply != nil {
		reply <- message
		delete(child.replies, message.ID)
	}
}

func (l *link) onDetached(params object) {
	sessionID, _ := params["sessionId"].(string)
	if child := l.children[sessionID]; child != nil {
		delete(l.children, sessionID)
		child.detach()
	}
}

func (l *link) detach() {
	l.detached = true
	for _, child := range l.children {
		child.detach()
	}
	l.forgetDocuments()
	l.tab.session.dropFlights(func(f *flight) bool { return f.link == l })
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, reply := range l.replies {
		close(reply)
	}
	l.replies = nil
}

// onEvent runs under the session's lock.
func (l *link) onEvent(method string, params object) {
	switch method {
	case "Target.attachedToTarget":
		l.onAttached(params)
	case "Target.receivedMessageFromTarget":
		l.onNestedMessage(params)
	case "Target.detachedFromTarget":
		l.onDetached(params)
	case "Runtime.bindingCalled":
		var notice page.Notice
		if payload, _ := params["payload"].(string); json.Unmarshal([]byte(payload), &notice) == nil {
			l.tab.session.onNotice(notice)
		}
	default:
		l.onFrameEvent(method, params)
		l.onNetworkEvent(method, params)
		l.onConsoleEvent(method, params)
	}
}
