// Package tap puts us on the pipe between Playwright and a browser that it launches.
//
// A command through Playwright's driver takes several times as long as the browser needs for it, and a
// debugging port would be open to every local user.
package tap

import (
	"bufio"
	"errors"
	"io"
	"sync"

	"agent-browser/internal/browser/cdp"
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
	conn    *cdp.Conn
	driver  *pipe
	hush    hush
	workers workers
	// waking keeps a command from overtaking the subscriptions that it needs.
	waking sync.Mutex

	mu sync.Mutex
	// sessions holds the CDP sessions that we have asked Playwright for.
	sessions map[string]*session
}

type session struct {
	target   string
	listener func(cdp.Message)
}

// splice joins the two ends. When either closes, so does the other, as on a plain pipe.
func splice(browser io.ReadWriteCloser, fromDriver io.ReadCloser, toDriver io.WriteCloser) *Tap {
	toBrowser := newPipe(browser, browser)
	t := &Tap{conn: cdp.NewConn(toBrowser), driver: newPipe(fromDriver, toDriver), sessions: map[string]*session{}}
	t.hush.held = map[string][]cdp.Message{}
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
		if t.hush.holds(command) || t.holdsResume(command) {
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
	if listener := t.listenerFor(m); listener != nil {
		listener(m)
	} else if t.workers.watch(m); !t.hush.hides(m) {
		_ = t.driver.Write(encoded) // a driver that has gone is noticed by its reader
	}
}

// listenerFor is nil for a message that is Playwright's.
func (t *Tap) listenerFor(m cdp.Message) func(cdp.Message) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if ours := t.sessions[m.SessionID]; ours != nil && m.Method != "" {
		return ours.listener
	}
	switch m.Method {
	case "Target.attachedToTarget":
		// Playwright's own session with a tab has no parent.
		if event := cdp.Decode[targetEvent](m.Params); m.SessionID != "" && event.TargetInfo.Type == "page" {
			t.sessions[event.SessionID] = &session{target: event.TargetInfo.TargetID}
		}
	case "Target.detachedFromTarget":
		delete(t.sessions, cdp.Decode[targetEvent](m.Params).SessionID)
	}
	return nil
}

type targetEvent struct {
	SessionID  string
	TargetInfo struct{ TargetID, Type, OpenerID string }
}

// Post sends a command to one tab, and returns where its reply will come.
type Post func(method string, params cdp.Object) <-chan cdp.Message

// Join shares the CDP session that Playwright has made for us with a tab. Its events then go only to the listener, which must not wait for a reply.
func (t *Tap) Join(targetID string, listener func(cdp.Message)) (Post, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for id, ours := range t.sessions {
		if ours.target == targetID {
			ours.listener = listener
			return func(method string, params cdp.Object) <-chan cdp.Message { return t.conn.Post(id, method, params) }, nil
		}
	}
	return nil, errors.New("the tab has been closed")
}
