package cdp

import (
	"context"
	"encoding/json"
	"sync"
)

// Another client may share the transport, and count its commands from 1.
const firstID = 1 << 30

const connectionClosed = "the connection to the browser has been closed"

// Transport carries whole messages. After a failed Write, Read must fail too.
type Transport interface {
	Read() ([]byte, error)
	Write([]byte) error
}

// Conn is a client of one browser, and the only place where commands meet their replies. Its sessions are flat.
type Conn struct {
	transport Transport
	// outgoing keeps a browser that has stopped reading from blocking the callers.
	outgoing *Queue
	ended    chan struct{}

	mu      sync.Mutex
	lastID  int
	awaited map[int]awaited
}

type awaited struct {
	session string
	reply   func(Message)
}

// NewConn makes a client, which sends nothing until Listen runs.
func NewConn(transport Transport) *Conn {
	return &Conn{transport: transport, outgoing: NewQueue(), ended: make(chan struct{}), lastID: firstID, awaited: map[int]awaited{}}
}

// Ended is closed when the transport is.
func (c *Conn) Ended() <-chan struct{} { return c.ended }

// Listen reads until the transport ends. What is no reply to us goes to other, which must not wait for one.
func (c *Conn) Listen(other func(m Message, encoded []byte)) {
	go c.writeAll()
	for {
		encoded, err := c.transport.Read()
		if err != nil {
			break
		}
		m := Decode[Message](encoded)
		if m.ID > firstID {
			c.answer(m.ID, m)
			continue
		}
		if other(m, encoded); m.Method == "Target.detachedFromTarget" {
			c.Abandon(Decode[struct{ SessionID string }](m.Params).SessionID)
		}
	}
	c.outgoing.Close()
	close(c.ended)
	c.fail(connectionClosed, func(string) bool { return true })
}

func (c *Conn) writeAll() {
	for {
		message, err := c.outgoing.Read()
		if err != nil || c.transport.Write(message) != nil {
			return
		}
	}
}

// Abandon fails the commands of a session that has gone, which Chromium leaves unanswered.
func (c *Conn) Abandon(gone string) {
	c.fail("the target has been closed", func(session string) bool { return session == gone })
}

func (c *Conn) answer(id int, m Message) {
	c.mu.Lock()
	reply := c.awaited[id].reply
	delete(c.awaited, id)
	c.mu.Unlock()
	if reply != nil {
		reply(m)
	}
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
		c.answer(id, Failure(why))
	}
}

// Send keeps the order of commands and never waits. It calls reply, unless that is nil, once and in the order of the browser's messages.
func (c *Conn) Send(session, method string, params json.RawMessage, reply func(Message)) {
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	if reply != nil {
		c.awaited[id] = awaited{session, reply}
	}
	c.mu.Unlock()
	if c.outgoing.Write(Raw(Message{ID: id, SessionID: session, Method: method, Params: params})) != nil {
		go c.answer(id, Failure(connectionClosed)) // the caller may hold a lock that reply takes
	}
}

// Pending is a command whose reply has yet to be read.
type Pending chan Message

// Wait returns the command's result.
func (p Pending) Wait(ctx context.Context) (json.RawMessage, error) {
	select {
	case m := <-p:
		return m.Outcome()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Post sends a command without waiting for it.
func (c *Conn) Post(session, method string, params Object) Pending {
	replied := make(Pending, 1)
	c.Send(session, method, Params(params), func(m Message) { replied <- m })
	return replied
}

// Call sends a command and waits for its result.
func (c *Conn) Call(ctx context.Context, session, method string, params Object) (json.RawMessage, error) {
	return c.Post(session, method, params).Wait(ctx)
}

// Params encodes a command's parameters, which may be nil.
func Params(params Object) json.RawMessage {
	if params == nil {
		return json.RawMessage("{}")
	}
	return Raw(params)
}
