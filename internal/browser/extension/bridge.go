package extension

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"maps"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser/guest"
)

const (
	// A worker that Chrome has put to sleep wakes within half a minute.
	wakeLimit      = 40 * time.Second
	handshakeLimit = 5 * time.Second
)

// Connect uses up the grant, unless keep is set, and waits for the extension.
func Connect(ctx context.Context, keep bool) (*guest.Browser, error) {
	if !IsInstalled() {
		return nil, fault.New(fault.NotInstalled, "the extension is not installed").WithHint("run `agent-browser extension install`")
	}
	if !IsAuthorized() {
		return nil, fault.New(fault.NotAuthorized, "the extension has not been authorized for this session").WithHint("ask the user to run `agent-browser extension authorize`")
	}
	ctx, cancel := context.WithTimeout(ctx, wakeLimit)
	defer cancel()
	browser, err := await(ctx)
	if err == nil && !keep {
		// Taking it now leaves none behind if we are killed.
		if err = os.Remove(grantPath()); err != nil {
			browser.Close()
			return nil, fault.New(fault.NotAuthorized, "the grant was revoked, or another session took it").WithHint("ask the user to run `agent-browser extension authorize`")
		}
	}
	return browser, err
}

// Answers says whether a running extension connects in time. It drives nothing.
func Answers(ctx context.Context) bool {
	browser, err := await(ctx)
	if err == nil {
		browser.Close()
	}
	return err == nil
}

// await listens on loopback only until the extension has connected.
func await(ctx context.Context) (*guest.Browser, error) {
	if err := Install(); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	b := bridge{port: port, secret: rand.Text(), connected: make(chan *websocket.Conn, 1)}
	server := &http.Server{Handler: b, ReadHeaderTimeout: handshakeLimit}
	go func() { _ = server.Serve(listener) }() // it ends with the listener
	defer func() { _ = server.Close() }()
	if err := changeBridges(func(bridges map[string]string) { bridges[port] = b.secret }); err != nil {
		return nil, err
	}
	withdraw := func() {
		_ = changeBridges(func(bridges map[string]string) { // a stale entry proves nothing to anyone
			maps.DeleteFunc(bridges, func(_, secret string) bool { return secret == b.secret })
		})
	}
	select {
	case socket := <-b.connected:
		browser := guest.NewBrowser(socket)
		browser.OnClose = withdraw
		return browser, nil
	case <-ctx.Done():
		if withdraw(); !errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return nil, ctx.Err()
		}
		return nil, fault.New(fault.BrowserFailed, "the extension did not connect").WithHint("see that Chrome is running, with %s loaded and turned on at chrome://extensions", Dir())
	}
}

type bridge struct {
	port, secret string
	connected    chan *websocket.Conn
}

// The port is signed too, so that a squatter on a stale port cannot pass a challenge on to a live bridge.
func (b bridge) sign(role, challenge string) string {
	mac := hmac.New(sha256.New, []byte(b.secret))
	mac.Write([]byte(role + " " + b.port + " " + challenge))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

// The origin keeps out web pages, and the secret keeps out other users' programs, which can forge an origin.
func (b bridge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Origin") != "chrome-extension://"+ID() || r.Host != "127.0.0.1:"+b.port {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), handshakeLimit)
	defer cancel()
	var hello, answer struct{ Challenge, Proof string }
	challenge := rand.Text()
	proven := wsjson.Read(ctx, socket, &hello) == nil &&
		wsjson.Write(ctx, socket, map[string]string{"proof": b.sign("bridge", hello.Challenge), "challenge": challenge}) == nil &&
		wsjson.Read(ctx, socket, &answer) == nil && hmac.Equal([]byte(answer.Proof), []byte(b.sign("extension", challenge)))
	if proven {
		select {
		case b.connected <- socket:
			return
		default: // another profile of the user's was first
		}
	}
	_ = socket.CloseNow()
}
