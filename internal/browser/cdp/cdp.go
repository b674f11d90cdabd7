// Package cdp pairs the commands of Chromium's DevTools protocol with their replies, over any transport.
package cdp

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	fastjson "github.com/segmentio/encoding/json"
)

// LargestMessage bounds one message, such as a screenshot.
const LargestMessage = 256 << 20

// Another client may share the transport, and count its commands from 1.
const firstID = 1 << 30

// Object is a JSON object.
type Object = map[string]any

// Message is a command, a reply or an event.
type Message struct {
	ID        int             `json:"id,omitempty"`
	SessionID string          `json:"sessionId,omitempty"`
	Method    string          `json:"method,omitempty"`
	Params    json.RawMessage `json:"params,omitempty"`
	Result    json.RawMessage `json:"result,omitempty"`
	Error     *Error          `json:"error,omitempty"`
}

// Error is the reply to a command that failed.
type Error struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

// Raw encodes plain values.
func Raw(value any) json.RawMessage {
	data, _ := fastjson.Marshal(value) // only plain values come here
	return data
}

// Decode reads as much of the data as suits T.
func Decode[T any](data []byte) (value T) {
	_ = json.Unmarshal(data, &value) // a field of an unexpected type is as good as absent
	return value
}

// Parse reads what may be large, such as a picture. It is several times as fast as Decode, but stops at a field that does not suit.
func Parse[T Message | Object](data []byte) (value T) {
	_ = fastjson.Unmarshal(data, &value)
	return value
}

// Failure is a reply that refuses.
func Failure(text string) Message { return Message{Error: &Error{Code: -32000, Message: text}} }

// Outcome is a reply's result, or its error.
func (m Message) Outcome() (json.RawMessage, error) {
	if m.Error != nil {
		return nil, errors.New(m.Error.Message)
	}
	return m.Result, nil
}

// Transport carries whole messages. After a failed Write, Read must fail too.
type Transport interface {
	Read() ([]byte, error)
	Write([]byte) error
}

// Conn is a client of one browser.
type Conn struct {
	transport Transport
	ended     chan struct{}

	mu      sync.Mutex
	lastID  int
	awaited map[int]awaited
}

type awaited struct {
	session string
	reply   func(Message)
}

// NewConn makes a client, which gets no replies until Listen runs.
func NewConn(transport Transport) *Conn {
	return &Conn{transport: transport, ended: make(chan struct{}), lastID: firstID, awaited: map[int]awaited{}}
}

// Ended is closed when the transport is.
func (c *Conn) Ended() <-chan struct{} { return c.ended }

// Listen reads until the transport ends. What is no reply to us goes to other, which must not wait for one.
func (c *Conn) Listen(other func(m Message, encoded []byte)) {
	for {
		encoded, err := c.transport.Read()
		if err != nil {
			break
		}
		m := Parse[Message](encoded)
		if reply := c.take(m.ID); reply != nil {
			reply(m)
			continue
		}
		if other(m, encoded); m.Method == "Target.detachedFromTarget" {
			// Chromium leaves these unanswered.
			gone := Decode[struct{ SessionID string }](m.Params).SessionID
			c.fail("the target has been closed", func(session string) bool { return session == gone })
		}
	}
	close(c.ended)
	c.fail(goneText, func(string) bool { return true })
}

const goneText = "the connection to the browser has been closed"

func (c *Conn) take(id int) func(Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer delete(c.awaited, id)
	return c.awaited[id].reply
}

func (c *Conn) fail(why string, affects func(session string) bool) {
	var ids []int
	c.mu.Lock()
	for id, one := range c.awaited {
		if affects(one.session) {
			ids = append(ids, id)
		}
	}
	c.mu.Unlock()
	for _, id := range ids {
		if reply := c.take(id); reply != nil {
			reply(Failure(why))
		}
	}
}

// Send keeps the order of commands, and calls reply once, in the order of the browser's messages.
func (c *Conn) Send(session, method string, params json.RawMessage, reply func(Message)) {
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.awaited[id] = awaited{session, reply}
	c.mu.Unlock()
	select {
	case <-c.ended:
	default:
		if c.transport.Write(Raw(Message{ID: id, SessionID: session, Method: method, Params: params})) == nil {
			return
		}
	}
	if reply := c.take(id); reply != nil {
		reply(Failure(goneText))
	}
}

// Post sends a command, and returns where its reply will come.
func (c *Conn) Post(session, method string, params Object) <-chan Message {
	if params == nil {
		params = Object{}
	}
	replied := make(chan Message, 1)
	c.Send(session, method, Raw(params), func(m Message) { replied <- m })
	return replied
}

// Call sends a command and waits for its result.
func (c *Conn) Call(ctx context.Context, session, method string, params Object) (json.RawMessage, error) {
	select {
	case m := <-c.Post(session, method, params):
		return m.Outcome()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
