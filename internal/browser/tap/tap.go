// Package tap puts us on the pipe between Playwright and a browser that it launches. Playwright's messages
// pass through unchanged, and ours travel beside them in sessions of their own.
//
// A command through Playwright's driver takes several times as long as the browser needs for it, and a
// debugging port would be open to every local user.
package tap

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"sync"
	"time"

	"agent-browser/internal/browser/cdp"
	"agent-browser/internal/browser/chromium"
)

// A worker that we never hear of must still run.
const workerHoldLimit = 2 * time.Second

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
	// PID is the browser's process, which leads a process group.
	PID int

	conn            *cdp.Conn
	chromium        *chromium.Browser
	driver, browser *pipe
	// workers holds the target of each worker that Playwright has yet to start, by Playwright's session.
	workers sync.Map
}

// splice joins the two ends. When either closes, so does the other, as on a plain pipe.
func splice(browser io.ReadWriteCloser, fromDriver io.ReadCloser, toDriver io.WriteCloser) *Tap {
	t := &Tap{driver: newPipe(fromDriver, toDriver), browser: newPipe(browser, browser)}
	t.conn = cdp.NewConn(t.browser)
	t.chromium = chromium.New(t.conn, chromium.SeparateHoldingWorkers)
	go func() {
		t.conn.Listen(t.passToDriver)
		_, _ = fromDriver.Close(), toDriver.Close()
	}()
	go func() {
		t.passToBrowser()
		_ = browser.Close()
	}()
	return t
}

// Connect opens our own browser-level session, and follows the tabs from there.
func (t *Tap) Connect(ctx context.Context) (*chromium.Browser, error) {
	attached, err := t.conn.Call(ctx, "", "Target.attachToBrowserTarget", nil)
	if err != nil {
		return nil, err
	}
	return t.chromium, t.chromium.Watch(ctx, cdp.Decode[targetEvent](attached).SessionID)
}

type targetEvent struct {
	SessionID  string
	TargetInfo struct{ TargetID, Type string }
}

func (t *Tap) passToDriver(m cdp.Message, encoded []byte) {
	if t.chromium.Receive(m) {
		return
	}
	if m.Method == "Target.attachedToTarget" {
		attached := cdp.Decode[targetEvent](m.Params)
		if kind := chromium.Kind(attached.TargetInfo.Type); kind == chromium.Worker || kind == chromium.SharedWorker {
			t.workers.Store(attached.SessionID, attached.TargetInfo.TargetID)
		}
	}
	_ = t.driver.Write(encoded) // a driver that has gone is noticed by its reader
}

func (t *Tap) passToBrowser() {
	for {
		encoded, err := t.driver.Read()
		if err != nil {
			return
		}
		if bytes.Contains(encoded, []byte(`"Runtime.runIfWaitingForDebugger"`)) {
			if worker, isWorker := t.workers.LoadAndDelete(cdp.Decode[cdp.Message](encoded).SessionID); isWorker {
				go t.startWorker(worker.(string), encoded)
				continue
			}
		}
		if t.browser.Write(encoded) != nil {
			return
		}
	}
}

// startWorker passes on Playwright's command once we listen too. A worker runs as soon as either of us lets it, and the other would miss its first requests.
func (t *Tap) startWorker(id string, resume []byte) {
	ctx, cancel := context.WithTimeout(context.Background(), workerHoldLimit)
	defer cancel()
	if worker, err := t.chromium.Target(ctx, id); err == nil {
		_ = worker.AwaitSubscribed(ctx)
		defer worker.Resume()
	}
	_ = t.browser.Write(resume) // a browser that has gone is noticed by its reader
}
