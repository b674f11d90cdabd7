package guest

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"agent-browser/internal/browser"
	"agent-browser/internal/browser/cdp"
	"agent-browser/internal/browser/chromium"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

const (
	browserSession = "guest-browser"
	callLimit      = 10 * time.Second
)

// Relay poses to Playwright as a browser that holds only one session's tabs.
type Relay struct {
	// URL is where Playwright is to connect. It serves once.
	URL string
	// Chromium follows the same tabs for us.
	Chromium *chromium.Browser

	browser  *Browser
	listener net.Listener

	mu     sync.Mutex
	client *websocket.Conn
	// tabs holds each of our tabs, and each frame and worker in them, by its session.
	tabs map[string]*tab
	// visited holds the URLs whose cookies we may read.
	visited []string
	// expulsions says, by target, why the browser put us out of a tab that stays open.
	expulsions map[string]string
}

// NewRelay listens on loopback, at an unguessable path, until Playwright has connected.
func NewRelay(ctx context.Context, host *Browser) (*Relay, error) {
	// Popups are known by their opener. Watching targets attaches to none.
	if _, err := host.Call(ctx, "", "Target.setDiscoverTargets", object{"discover": true, "filter": []object{{"type": "page"}}}); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	path := "/" + rand.Text()
	r := &Relay{URL: "ws://" + listener.Addr().String() + path, Chromium: chromium.New(host.Conn, chromium.Shared), browser: host, listener: listener, tabs: map[string]*tab{}, expulsions: map[string]string{}}
	server := &http.Server{ReadHeaderTimeout: callLimit, Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if subtle.ConstantTimeCompare([]byte(request.URL.Path), []byte(path)) != 1 || request.Header.Get("Origin") != "" {
			http.NotFound(w, request)
		} else if client, err := websocket.Accept(w, request, nil); err == nil {
			_ = listener.Close()
			r.serve(client)
		}
	})}
	go func() { _ = server.Serve(listener) }() // it ends with the listener
	host.mu.Lock()
	defer host.mu.Unlock()
	host.relays[r] = true
	return r, nil
}

// Close closes the tabs that we opened, and lets go of those that we adopted.
func (r *Relay) Close() {
	_ = r.listener.Close()
	ctx, cancel := context.WithTimeout(context.Background(), callLimit/4)
	defer cancel()
	for _, t := range r.ownTabs() {
		_ = r.release(ctx, t) // a browser that has gone has no tabs
	}
	r.browser.mu.Lock()
	delete(r.browser.relays, r)
	r.browser.mu.Unlock()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.client != nil {
		_ = r.client.CloseNow()
	}
}

func (r *Relay) serve(client *websocket.Conn) {
	client.SetReadLimit(cdp.LargestMessage)
	r.mu.Lock()
	r.client = client
	r.mu.Unlock()
	for {
		var command message
		if wsjson.Read(context.Background(), client, &command) != nil {
			return
		}
		reply := func(answer message) {
			if answer.ID, answer.SessionID = command.ID, command.SessionID; answer.Error == nil && answer.Result == nil {
				answer.Result = cdp.Raw(object{})
			}
			r.tell(answer)
		}
		if command.SessionID == "" || command.SessionID == browserSession {
			r.onBrowserCommand(command, reply)
		} else {
			r.onTabCommand(command, reply)
		}
	}
}

func (r *Relay) tell(m message) {
	r.mu.Lock()
	client := r.client
	r.mu.Unlock()
	if client != nil {
		_ = wsjson.Write(context.Background(), client, m) // serve notices a client that has gone
	}
}

func refuse(method string) message {
	return cdp.Failure(browser.GuestRefusal + ": " + method + " would affect the user's tabs")
}

// inBackground answers a command that takes calls of its own, without holding up the others.
func inBackground(reply func(message), work func(context.Context) (object, error)) {
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), callLimit)
		defer cancel()
		if result, err := work(ctx); err != nil {
			reply(cdp.Failure(err.Error()))
		} else {
			reply(message{Result: cdp.Raw(result)})
		}
	}()
}

func (r *Relay) onBrowserCommand(command message, reply func(message)) {
	params := cdp.Decode[struct{ TargetID, SessionID string }](command.Params)
	t := r.tabByTarget(params.TargetID)
	switch method := command.Method; {
	case method == "Browser.getVersion":
		r.browser.Send("", method, nil, reply)
	case method == "Target.setAutoAttach" || method == "Target.getTargetInfo" || method == "Browser.setDownloadBehavior" || method == "Target.detachFromTarget":
		reply(message{})
	case method == "Target.attachToBrowserTarget":
		reply(message{Result: cdp.Raw(object{"sessionId": browserSession})})
	case method == "Target.attachToTarget" && t != nil:
		reply(message{Result: cdp.Raw(object{"sessionId": t.session + aliasSuffix})})
	case method == "Target.createTarget":
		inBackground(reply, r.open)
	case method == "Target.closeTarget" && t != nil:
		inBackground(reply, func(ctx context.Context) (object, error) { return object{"success": true}, r.release(ctx, t) })
	case method == "Storage.getCookies" || method == "Storage.setCookies":
		r.onCookieCommand(command, reply)
	default:
		reply(refuse(method))
	}
}

// onCookieCommand confines a command on the browser's cookies to the sites that our tabs have been to.
func (r *Relay) onCookieCommand(command message, reply func(message)) {
	own := r.ownTabs()
	r.mu.Lock()
	visited := slices.Clone(r.visited)
	r.mu.Unlock()
	if len(own) == 0 || len(visited) == 0 && command.Method == "Storage.getCookies" {
		reply(message{Result: cdp.Raw(object{"cookies": []object{}})})
		return
	}
	if command.Method == "Storage.getCookies" {
		r.browser.Send(own[0].session, "Network.getCookies", cdp.Raw(object{"urls": visited}), reply)
		return
	}
	cookies := cdp.Decode[struct{ Cookies []object }](command.Params).Cookies
	for _, cookie := range cookies {
		domain, _ := cookie["domain"].(string)
		if !slices.ContainsFunc(visited, func(address string) bool {
			return strings.HasSuffix("."+hostOf(address), "."+strings.TrimPrefix(domain, "."))
		}) {
			reply(refuse("a cookie for " + domain))
			return
		}
	}
	r.browser.Send(own[0].session, "Network.setCookies", cdp.Raw(object{"cookies": cookies}), reply)
}
