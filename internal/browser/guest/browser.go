// Package guest lets Playwright into a browser that is not ours, and shows it only our own tabs.
//
// Left to itself, Playwright attaches to every tab, waits for each, and answers their dialogs.
package guest

import (
	"context"
	"maps"
	"slices"
	"sync"

	"agent-browser/internal/browser/cdp"

	"github.com/coder/websocket"
)

type (
	message = cdp.Message
	object  = cdp.Object
)

// webSocket carries a message in each frame.
type webSocket struct{ *websocket.Conn }

func (s webSocket) Read() ([]byte, error) {
	_, data, err := s.Conn.Read(context.Background())
	return data, err
}

func (s webSocket) Write(data []byte) error {
	return s.Conn.Write(context.Background(), websocket.MessageText, data)
}

// Browser is one connection to someone's browser, which sessions share so that its owner is asked only once.
// The other end is Chrome itself, or our extension, which imitates as much of it as we use.
type Browser struct {
	// OnClose, if set, runs when Close does.
	OnClose func()

	*cdp.Conn
	socket *websocket.Conn

	mu     sync.Mutex
	relays map[*Relay]bool
}

// NewBrowser takes over a connected socket.
func NewBrowser(socket *websocket.Conn) *Browser {
	socket.SetReadLimit(cdp.LargestMessage)
	b := &Browser{Conn: cdp.NewConn(webSocket{socket}), socket: socket, relays: map[*Relay]bool{}}
	go b.Listen(func(event message, _ []byte) {
		for _, relay := range b.allRelays() {
			relay.onEvent(event)
		}
	})
	return b
}

func (b *Browser) allRelays() []*Relay {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Collect(maps.Keys(b.relays))
}

// Close hangs up, and leaves the browser running.
func (b *Browser) Close() {
	if _ = b.socket.CloseNow(); b.OnClose != nil {
		b.OnClose()
	}
}

// Target is one of the browser's tabs.
type Target struct {
	TargetID         string `json:"targetId"`
	Type             string `json:"type"`
	Title            string `json:"title"`
	URL              string `json:"url"`
	OpenerID         string `json:"openerId,omitempty"`
	BrowserContextID string `json:"browserContextId"`
	Attached         bool   `json:"attached"`
}

// Unclaimed lists the tabs that no session is using, without touching any. A nil Relay has none.
func (r *Relay) Unclaimed(ctx context.Context) ([]Target, error) {
	if r == nil {
		return nil, nil
	}
	result, err := r.browser.Call(ctx, "", "Target.getTargets", object{})
	relays := r.browser.allRelays()
	return slices.DeleteFunc(cdp.Decode[struct{ TargetInfos []Target }](result).TargetInfos, func(target Target) bool {
		return target.Type != "page" || slices.ContainsFunc(relays, func(each *Relay) bool { return each.tabByTarget(target.TargetID) != nil })
	}), err
}
