// Package chromium speaks the DevTools protocol. It turns the browser's messages into typed events, once and
// outside any session's lock, and offers the commands that we use as methods.
//
// Playwright drives the same browser beside us. Our own connection is faster, and holds far less memory for each event.
package chromium

import (
	"context"
	"sync"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser/cdp"
)

type object = cdp.Object

// Mode says how our sessions stand to Playwright's.
type Mode int

// The values of Mode.
const (
	// Separate attaches sessions of our own.
	Separate Mode = iota
	// SeparateHoldingWorkers is Separate, but leaves each new worker paused until Resume.
	SeparateHoldingWorkers
	// Shared uses Playwright's sessions, since an extension can attach to a tab only once.
	Shared
)

// Browser follows the tabs, frames and workers of one browser.
type Browser struct {
	conn *cdp.Conn
	mode Mode
	// counters holds the Counter of each browser context that has one.
	counters sync.Map

	mu sync.Mutex
	// root is the session in which tabs are announced, or nil until there is one.
	root      *string
	bySession map[string]*Target
	// arrived is closed, and replaced, when a target attaches.
	arrived  chan struct{}
	contexts map[string]*interception
	ping     *ping
}

// New makes a Browser that learns of nothing until its owner passes messages to Receive.
func New(conn *cdp.Conn, mode Mode) *Browser {
	b := &Browser{conn: conn, mode: mode, bySession: map[string]*Target{}, arrived: make(chan struct{}), contexts: map[string]*interception{}}
	if mode == Shared {
		b.root = new("")
	}
	return b
}

// Watch attaches to every tab from a browser-level session. A new tab runs only once we listen to it.
func (b *Browser) Watch(ctx context.Context, session string) error {
	b.mu.Lock()
	b.root = &session
	b.mu.Unlock()
	_, err := b.conn.Call(ctx, session, "Target.setAutoAttach", autoAttach(string(Tab), string(SharedWorker)))
	return err
}

func autoAttach(kinds ...string) object {
	var filter []object
	for _, kind := range kinds {
		filter = append(filter, object{"type": kind})
	}
	return object{"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter}
}

// ping is a question to the browser's own process, which answers even while its pages are busy.
type ping struct {
	sent     time.Time
	answered chan struct{}
}

// Answers says whether the browser responds within a limit. One that has been silent for that long already is not waited for again.
func (b *Browser) Answers(limit time.Duration) bool {
	b.mu.Lock()
	if b.ping == nil {
		asked := &ping{time.Now(), make(chan struct{})}
		b.ping = asked
		b.conn.Send("", "Browser.getVersion", cdp.Params(nil), func(cdp.Message) {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.ping = nil
			close(asked.answered)
		})
	}
	asked := b.ping
	b.mu.Unlock()
	select {
	case <-asked.answered:
		return true
	case <-time.After(time.Until(asked.sent.Add(limit))):
		return false
	}
}

// Receive takes an event from the goroutine that reads the browser, and says whether it is for us alone.
func (b *Browser) Receive(m cdp.Message) (exclusive bool) {
	b.mu.Lock()
	source, isRoot := b.bySession[m.SessionID], b.root != nil && *b.root == m.SessionID
	b.mu.Unlock()
	if m.Method == "" || source == nil && !isRoot {
		return false
	}
	failure := fault.Catch(func() error {
		switch {
		case m.Method == "Target.attachedToTarget":
			b.attach(source, cdp.Decode[attachment](m.Params))
		case m.Method == "Target.detachedFromTarget":
			b.detach(cdp.Decode[attachment](m.Params).SessionID)
		case m.Method == "Fetch.requestPaused" && source != nil:
			exclusive = source.onRequestPaused(m.Params)
		case source != nil:
			source.onCountedEvent(m)
			if event := source.decode(m); event != nil {
				_, exclusive = event.(Notified)
				source.emit(event)
			}
		}
		return nil
	})
	if failure != nil && source != nil {
		source.emit(Blinded{failure})
	}
	return exclusive || b.mode != Shared
}

type attachment struct {
	SessionID          string
	WaitingForDebugger bool
	TargetInfo         struct {
		TargetID, Type, OpenerID, BrowserContextID string
		CanAccessOpener                            bool
	}
}

func (b *Browser) attach(parent *Target, attached attachment) {
	info := attached.TargetInfo
	t := &Target{
		ID: info.TargetID, Kind: Kind(info.Type), browser: b, session: attached.SessionID, parent: parent,
		context: info.BrowserContextID, ranUnheard: !attached.WaitingForDebugger, subscribed: make(chan struct{}),
	}
	if t.tab = t; parent != nil {
		t.tab, t.context = parent.tab, parent.context
	} else if t.Kind == SharedWorker {
		// It belongs to no tab. All tabs of a context are heard by one session, so any will do.
		tabs := b.targets(func(tab *Target) bool { return tab.Kind == Tab && tab.context == t.context && tab.listened.Load() })
		if len(tabs) == 0 {
			t.Resume()
			return
		}
		t.tab = tabs[0]
	}
	if openers := b.targets(func(other *Target) bool { return other.ID == info.OpenerID }); info.CanAccessOpener && len(openers) > 0 {
		t.opener = openers[0].CountedIn()
	}
	b.mu.Lock()
	b.bySession[t.session] = t
	close(b.arrived)
	b.arrived = make(chan struct{})
	intercepts := b.contexts[t.context].covers(t, info.OpenerID)
	blocksSockets := b.contexts[t.context] != nil && b.contexts[t.context].blocksSockets && (intercepts || t.Kind == Worker)
	b.mu.Unlock()
	t.emit(Attached{})
	t.subscribe(intercepts, blocksSockets)
}

func (b *Browser) detach(session string) {
	b.mu.Lock()
	gone := b.bySession[session]
	delete(b.bySession, session)
	b.mu.Unlock()
	if gone == nil {
		return
	}
	gone.detached.Store(true)
	for _, child := range b.targets(func(t *Target) bool { return t.parent == gone }) {
		b.detach(child.session)
	}
	if counter := gone.counter(); counter != nil {
		counter.Left(gone)
	}
	gone.emit(Detached{})
	b.conn.Abandon(session)
}

func (b *Browser) targets(wanted func(*Target) bool) (found []*Target) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, t := range b.bySession {
		if wanted(t) {
			found = append(found, t)
		}
	}
	return found
}

// Target returns the target with an id, as soon as it has attached.
func (b *Browser) Target(ctx context.Context, id string) (*Target, error) {
	for {
		b.mu.Lock()
		arrived := b.arrived
		b.mu.Unlock()
		if found := b.targets(func(t *Target) bool { return t.ID == id }); len(found) > 0 {
			return found[0], nil
		}
		select {
		case <-arrived:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
