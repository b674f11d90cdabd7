// Package guest lets Playwright into a browser that is not ours, and shows it only our own tabs.
//
// Left to itself, Playwright attaches to every tab, waits for each, and answers their dialogs.
package guest

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// LargestMessage bounds one CDP message, such as a screenshot.
const LargestMessage = 256 << 20

// message is a CDP command, reply or event.
type message struct {
	ID        int             `json:"id,omitempty"`
	SessionID string          `json:"sessionId,omitempty"`
	Method    string          `json:"method,omitempty"`
	Params    json.RawMessage `json:"params,omitempty"`
	Result    json.RawMessage `json:"result,omitempty"`
	Error     *protocolError  `json:"error,omitempty"`
}

type protocolError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

type object = map[string]any

func raw(value any) json.RawMessage {
	data, _ := json.Marshal(value) // only plain values come here
	return data
}

func decode[T any](data json.RawMessage) (value T) {
	_ = json.Unmarshal(data, &value) // a field of an unexpected type is as good as absent
	return value
}

func failure(text string) message { return message{Error: &protocolError{Code: -32000, Message: text}} }

const goneText = "the connection to the browser has been closed"

// Browser is one connection to someone's browser, which sessions share so that its owner is asked only once.
// The other end is Chrome itself, or our extension, which imitates as much of it as we use.
type Browser struct {
	// OnClose, if set, runs when Close does.
	OnClose func()

	socket *websocket.Conn
	ended  chan struct{}

	mu      sync.Mutex
	lastID  int
	replies map[int]func(message)
	relays  map[*Relay]bool
}

// NewBrowser takes over a connected socket.
func NewBrowser(socket *websocket.Conn) *Browser {
	socket.SetReadLimit(LargestMessage)
	b := &Browser{socket: socket, ended: make(chan struct{}), replies: map[int]func(message){}, relays: map[*Relay]bool{}}
	go b.read()
	return b
}

// Ended is closed when the connection is.
func (b *Browser) Ended() <-chan struct{} { return b.ended }

// Close hangs up, and leaves the browser running.
func (b *Browser) Close() {
	if _ = b.socket.CloseNow(); b.OnClose != nil {
		b.OnClose()
	}
}

func (b *Browser) read() {
	for {
		var m message
		if wsjson.Read(context.Background(), b.socket, &m) != nil {
			break
		}
		b.mu.Lock()
		reply, relays := b.replies[m.ID], slices.Collect(maps.Keys(b.relays))
		delete(b.replies, m.ID)
		b.mu.Unlock()
		if reply != nil {
			reply(m)
		} else if m.Method != "" {
			for _, relay := range relays {
				relay.onEvent(m)
			}
		}
	}
	close(b.ended)
	b.mu.Lock()
	unanswered := b.replies
	b.replies = nil
	b.mu.Unlock()
	for _, reply := range unanswered {
		reply(failure(goneText))
	}
}

// send keeps the order of commands, and calls reply in the order of the browser's messages.
func (b *Browser) send(session, method string, params json.RawMessage, reply func(message)) {
	b.mu.Lock()
	b.lastID++
	id, open := b.lastID, b.replies != nil
	if open {
		b.replies[id] = reply
	}
	b.mu.Unlock()
	if !open {
		reply(failure(goneText))
	} else if wsjson.Write(context.Background(), b.socket, message{ID: id, SessionID: session, Method: method, Params: params}) != nil {
		_ = b.socket.CloseNow()
	}
}

func (b *Browser) call(ctx context.Context, session, method string, params object) (json.RawMessage, error) {
	replied := make(chan message, 1)
	b.send(session, method, raw(params), func(m message) { replied <- m })
	select {
	case m := <-replied:
		if m.Error != nil {
			return nil, errors.New(m.Error.Message)
		}
		return m.Result, nil
	case <-ctx.Done():
		return nil, ctx.Err()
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

// Unclaimed lists the tabs that no session is using, without touching any.
func (b *Browser) Unclaimed(ctx context.Context) ([]Target, error) {
	result, err := b.call(ctx, "", "Target.getTargets", object{})
	b.mu.Lock()
	relays := slices.Collect(maps.Keys(b.relays))
	b.mu.Unlock()
	return slices.DeleteFunc(decode[struct{ TargetInfos []Target }](result).TargetInfos, func(target Target) bool {
		return target.Type != "page" || slices.ContainsFunc(relays, func(r *Relay) bool { return r.tabByTarget(target.TargetID) != nil })
	}), err
}
