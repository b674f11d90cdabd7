package chromium

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"sync/atomic"

	"agent-browser/internal/browser"
	"agent-browser/internal/browser/cdp"
	"agent-browser/internal/page"
)

// Playwright also opens tabs for itself, to which nobody ever listens.
const mostBacklogged = 5000

// Kind is a kind of Target.
type Kind string

// The values of Kind.
const (
	Tab           Kind = "page"
	RemoteFrame   Kind = "iframe"
	Worker        Kind = "worker"
	SharedWorker  Kind = "shared_worker"
	ServiceWorker Kind = "service_worker"
)

// Target is a tab, a frame in another process, or a worker.
type Target struct {
	// ID is also the id of the frame, for a tab or a frame.
	ID   string
	Kind Kind

	browser          *Browser
	session, context string
	parent, tab      *Target
	// opener is the tab whose process a popup began in.
	opener *Target
	// ranUnheard means that it was running before we attached.
	ranUnheard   bool
	subscribed   chan struct{}
	detached     atomic.Bool
	listened     atomic.Bool
	intercepting atomic.Bool
	// socketBlocker is the script that blocks sockets in new documents.
	socketBlocker atomic.Pointer[string]
	// authenticator is the id of the virtual one, if there is one.
	authenticator atomic.Pointer[string]
	// collector gets the events of domains that are on only for one call.
	collector atomic.Pointer[func(cdp.Message)]
	// recording is set on a tab during a video. Each of its targets then has a coverScript.
	recording   atomic.Bool
	coverScript atomic.Pointer[string]
	counting    atomic.Bool
	// live holds the live scripts by their ids, while it is counting.
	live sync.Map
	heap countedHeap

	// delivering keeps a tab's events in order, and guards the two fields below. It is taken before the listener's own lock.
	delivering sync.Mutex
	listener   Listener
	backlog    []sourcedEvent
}

// Listener gets the events of a tab and of all that is in it. It must not wait for the browser.
type Listener func(source *Target, event Event)

type sourcedEvent struct {
	source *Target
	event  Event
}

// HasDocuments is false for a worker.
func (t *Target) HasDocuments() bool { return t.Kind == Tab || t.Kind == RemoteFrame }

// IsDetached says whether the target has gone.
func (t *Target) IsDetached() bool { return t.detached.Load() }

// Listen gives a tab's listener all that has happened since the tab attached, and then each new event.
func (t *Target) Listen(listener Listener) {
	t.delivering.Lock()
	defer t.delivering.Unlock()
	for _, earlier := range t.backlog {
		listener(earlier.source, earlier.event)
	}
	t.listener, t.backlog = listener, nil
	if t.listened.Store(true); t.browser.mode == Shared {
		t.configureNetwork() // Playwright has set it back meanwhile
	}
}

func (t *Target) emit(event Event) {
	tab := t.tab
	tab.delivering.Lock()
	defer tab.delivering.Unlock()
	if tab.listener != nil {
		tab.listener(t, event)
	} else if len(tab.backlog) < mostBacklogged {
		tab.backlog = append(tab.backlog, sourcedEvent{t, event})
	}
}

// subscribe sends its commands without waiting, since a paused target may answer none of them until it runs.
func (t *Target) subscribe(intercepts, blocksSockets bool) {
	separate := t.browser.mode != Shared
	if t.HasDocuments() {
		t.setUp("Page.enable", nil, nil)
		t.setUp("Page.getFrameTree", nil, func(result json.RawMessage) { t.emit(decodeFrameTree(result)) })
	}
	// In a shared session these are Playwright's to send, since only the first one replays what went before.
	if separate {
		t.setUp("Runtime.enable", nil, nil)
		t.setUp("Target.setAutoAttach", autoAttach(string(RemoteFrame), string(Worker), string(ServiceWorker)), nil)
	}
	if separate && t.HasDocuments() {
		t.setUp("Log.enable", nil, nil)
	}
	if t.HasDocuments() {
		t.setUp("Runtime.addBinding", object{"name": page.Binding, "executionContextName": page.World}, nil)
		t.setUp("Page.addScriptToEvaluateOnNewDocument", object{"source": page.AgentScript(), "worldName": page.World}, nil)
	}
	if t.Kind == RemoteFrame && t.tab.recording.Load() {
		t.keepSecretsCovered()
	}
	if intercepts {
		t.intercepting.Store(true)
		t.setUp("Fetch.enable", nil, nil)
	}
	if blocksSockets {
		t.blockSockets(true)
	}
	t.startCounting()
	configured := t.configureNetwork()
	if separate && (t.Kind != Worker || t.browser.mode != SeparateHoldingWorkers) {
		t.Resume()
	}
	go func() {
		<-configured
		close(t.subscribed)
		t.emit(Subscribed{})
	}()
}

// configureNetwork returns a channel that is closed once the target has answered, or gone.
func (t *Target) configureNetwork() <-chan struct{} {
	t.setUp("Network.enable", object{"maxTotalBufferSize": 64 << 20, "maxResourceBufferSize": 8 << 20, "maxPostDataSize": 64 << 10}, nil)
	answered := make(chan struct{})
	t.setUp("Network.setCacheDisabled", object{"cacheDisabled": true}, func(json.RawMessage) { close(answered) })
	return answered
}

// UseCache turns the HTTP cache on or off. It is off at first, and stays off where requests are paused, since it would pass them by.
// Turning it off also empties the part that the page's process holds.
func (t *Target) UseCache(use bool) {
	t.setUp("Network.setCacheDisabled", object{"cacheDisabled": !use || t.intercepting.Load()}, nil)
}

// ClearCache empties the part of the HTTP cache that all tabs of a context share.
func (t *Target) ClearCache(ctx context.Context) error {
	return t.do(ctx, "Network.clearBrowserCache", nil)
}

// setUp sends a command without which we would miss events, so its failure is told. Then, unless it is nil, gets the result or nil.
func (t *Target) setUp(method string, params object, then func(json.RawMessage)) {
	t.browser.conn.Send(t.session, method, cdp.Params(params), func(m cdp.Message) {
		result, err := m.Outcome()
		if err != nil && !browser.IsGone(err) {
			t.emit(Blinded{fmt.Errorf("%s failed in a %s: %w", method, t.Kind, err)})
		}
		if then != nil {
			then(result)
		}
	})
}

// AwaitSubscribed returns once no event of the target can be missed.
func (t *Target) AwaitSubscribed(ctx context.Context) error {
	select {
	case <-t.subscribed:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Resume lets a paused target run.
func (t *Target) Resume() { t.send("Runtime.runIfWaitingForDebugger", nil) }

// send is for a command whose failure changes nothing.
func (t *Target) send(method string, params object) {
	t.browser.conn.Send(t.session, method, cdp.Params(params), nil)
}

func (t *Target) post(method string, params object) cdp.Pending {
	return t.browser.conn.Post(t.session, method, params)
}

func (t *Target) do(ctx context.Context, method string, params object) error {
	_, err := t.post(method, params).Wait(ctx)
	return err
}

func call[T any](ctx context.Context, t *Target, method string, params object) (value T, err error) {
	result, err := t.post(method, params).Wait(ctx)
	if err != nil {
		return value, err
	}
	return cdp.Decode[T](result), nil
}

// Raw sends any command.
func (t *Target) Raw(ctx context.Context, method string, params object) (json.RawMessage, error) {
	return t.post(method, params).Wait(ctx)
}

// Frames lists the frames in other processes that a tab holds.
func (t *Target) Frames() []*Target {
	return t.browser.targets(func(other *Target) bool { return other.tab == t && other.Kind == RemoteFrame })
}
