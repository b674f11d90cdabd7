// Package tap puts us on the pipe between Playwright and a browser that it launches.
//
// A command through Playwright's driver takes several times as long as the browser needs for it, and a
// debugging port would be open to every local user.
package tap

import (
	"bufio"
	"context"
	"io"
	"sync"

	"agent-browser/internal/cdp"
)

// Starter has Playwright launch an executable as its browser.
type Starter func(executable string, env map[string]string) error

// pipe frames messages as Chromium does, with a NUL after each.
type pipe struct {
	from *bufio.Reader
	mu   sync.Mutex
	to   io.WriteCloser
}

func newPipe(from io.Reader, to io.WriteCloser) *pipe {
	return &pipe{from: bufio.NewReaderSize(from, 64<<10), to: to}
}

func (p *pipe) Read() ([]byte, error) {
	message, err := p.from.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return message[:len(message)-1], nil
}

func (p *pipe) Write(message []byte) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, err := p.to.Write(append(message, 0))
	return err
}

// Tap is our own line to a launched browser.
type Tap struct {
	conn   *cdp.Conn
	driver *pipe
	// root is a session of ours with the browser itself, since Playwright would take those of its own root for new tabs.
	root func() (string, error)

	hush hush
	// waking keeps a command from overtaking the subscriptions that it needs.
	waking sync.Mutex

	mu        sync.Mutex
	listeners map[string]func(cdp.Message)
}

// splice joins the two ends. When either closes, so does the other, as on a plain pipe.
func splice(browser io.ReadWriteCloser, fromDriver io.ReadCloser, toDriver io.WriteCloser) *Tap {
	toBrowser := newPipe(browser, browser)
	t := &Tap{conn: cdp.NewConn(toBrowser), driver: newPipe(fromDriver, toDriver), listeners: map[string]func(cdp.Message){}}
	t.hush.held = map[string][]cdp.Message{}
	t.root = sync.OnceValues(func() (string, error) {
		return t.attach("", "Target.attachToBrowserTarget", nil, func(event cdp.Message) {
			if event.Method == "Target.detachedFromTarget" {
				t.listen(cdp.Decode[struct{ SessionID string }](event.Params).SessionID, nil)
			}
		})
	})
	go func() {
		t.conn.Listen(t.route)
		_, _ = fromDriver.Close(), toDriver.Close()
	}()
	go func() {
		t.forward(toBrowser)
		_ = browser.Close()
	}()
	return t
}

// forward passes on Playwright's commands.
func (t *Tap) forward(browser *pipe) {
	for {
		encoded, err := t.driver.Read()
		if err != nil {
			return
		}
		command := cdp.Parse[cdp.Message](encoded)
		if needsSubscription(command) {
			t.Wake()
		}
		if command.Method == "Page.captureScreenshot" {
			// Otherwise most of a picture's time goes to compressing it.
			encoded = cdp.Raw(withFlag(command, "optimizeForSpeed"))
		}
		if t.hush.holds(command) {
			err = t.driver.Write(cdp.Raw(cdp.Message{ID: command.ID, SessionID: command.SessionID, Result: []byte("{}")}))
		} else {
			err = browser.Write(encoded)
		}
		if err != nil {
			return
		}
	}
}

func withFlag(command cdp.Message, name string) cdp.Message {
	params := cdp.Parse[cdp.Object](command.Params)
	params[name] = true
	command.Params = cdp.Raw(params)
	return command
}

func (t *Tap) route(m cdp.Message, encoded []byte) {
	t.mu.Lock()
	listener := t.listeners[m.SessionID]
	t.mu.Unlock()
	if listener != nil {
		listener(m)
	} else if !t.hush.hides(m) {
		_ = t.driver.Write(encoded) // a driver that has gone is noticed by its reader
	}
}

func (t *Tap) listen(session string, listener func(cdp.Message)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.listeners[session] = listener; listener == nil {
		delete(t.listeners, session)
	}
}

func (t *Tap) attach(parent, method string, params cdp.Object, listener func(cdp.Message)) (string, error) {
	result, err := t.conn.Call(context.Background(), parent, method, params)
	if err != nil {
		return "", err
	}
	session := cdp.Decode[struct{ SessionID string }](result).SessionID
	t.listen(session, listener)
	return session, nil
}

// Post sends a command to one target, and returns where its reply will come.
type Post func(method string, params cdp.Object) <-chan cdp.Message

// Attach opens a session with a target. The listener gets its events, and must not wait for a reply.
func (t *Tap) Attach(targetID string, listener func(cdp.Message)) (Post, error) {
	root, err := t.root()
	if err != nil {
		return nil, err
	}
	session, err := t.attach(root, "Target.attachToTarget", cdp.Object{"targetId": targetID, "flatten": true}, listener)
	return func(method string, params cdp.Object) <-chan cdp.Message { return t.conn.Post(session, method, params) }, err
}
