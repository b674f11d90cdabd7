package main

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
)

// prelude goes before every page, so that fixtures hold only what their story is about.
const prelude = `<!doctype html><meta charset=utf-8><script>const $ = s => document.querySelector(s),
say = text => document.body.append(Object.assign(document.createElement('p'), { textContent: text })),
after = gate => fetch('/gate/' + gate)</script><body>`

// site serves a test's folder, and the endpoints that fixtures call.
type site struct {
	*httptest.Server
	mu    sync.Mutex
	gates map[string]chan struct{}
}

// gate is closed by release, which lets a test order events without sleeping.
func (s *site) gate(name string) chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.gates[name] == nil {
		s.gates[name] = make(chan struct{})
	}
	return s.gates[name]
}

func (s *site) release(name string) {
	gate := s.gate(name)
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case <-gate:
	default:
		close(gate)
	}
}

// Close also ends the requests that never would.
func (s *site) Close() {
	s.CloseClientConnections()
	s.Server.Close()
}

func newSite(dir string) *site {
	s := &site{gates: map[string]chan struct{}{}}
	mux := http.NewServeMux()
	mux.HandleFunc("/api/", answer)
	mux.HandleFunc("/gate/{name}", func(w http.ResponseWriter, r *http.Request) {
		s.release("reached-" + r.PathValue("name"))
		select {
		case <-s.gate(r.PathValue("name")):
			answer(w, r)
		case <-r.Context().Done():
		}
	})
	mux.HandleFunc("/release/{name}", func(_ http.ResponseWriter, r *http.Request) { s.release(r.PathValue("name")) })
	mux.HandleFunc("/now", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, time.Now().UnixMilli()) })
	counts := map[string]int{}
	mux.HandleFunc("/count/{name}", func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		counts[r.PathValue("name")]++
		_, _ = fmt.Fprint(w, counts[r.PathValue("name")])
	})
	mux.HandleFunc("/stream", stream)
	mux.HandleFunc("/socket", echoSocket)
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, "%s %s ", r.Method, r.Header.Get(r.FormValue("header")))
		_, _ = io.Copy(w, r.Body)
	})
	mux.HandleFunc("/private", func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ada" || password != "open-sesame" {
			w.Header().Set("WWW-Authenticate", `Basic realm="site"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		_, _ = io.WriteString(w, "Members only")
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		content, err := os.ReadFile(filepath.Join(dir, r.URL.Path))
		if err != nil || !strings.HasSuffix(r.URL.Path, ".html") {
			http.FileServer(http.Dir(dir)).ServeHTTP(w, r)
			return
		}
		delay(r)
		w.Header().Set("Content-Type", "text/html")
		if r.URL.Query().Has("csp") {
			w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; require-trusted-types-for 'script'")
			_, _ = w.Write(content)
			return
		}
		_, _ = io.WriteString(w, prelude+string(content))
	})
	s.Server = httptest.NewServer(mux)
	return s
}

func delay(r *http.Request) {
	millis, _ := strconv.Atoi(r.URL.Query().Get("delay"))
	time.Sleep(time.Duration(millis) * time.Millisecond)
}

// answer replies as its query says: delay, status, body, and any header by its name.
func answer(w http.ResponseWriter, r *http.Request) {
	delay(r)
	query := r.URL.Query()
	for name := range query {
		if name[0] >= 'A' && name[0] <= 'Z' {
			w.Header().Set(name, query.Get(name))
		}
	}
	status, _ := strconv.Atoi(query.Get("status"))
	w.WriteHeader(cmp.Or(status, http.StatusOK))
	_, _ = io.WriteString(w, query.Get("body"))
}

// stream sends numbered chunks: as many as the query says, or events for ever.
func stream(w http.ResponseWriter, r *http.Request) {
	chunks, _ := strconv.Atoi(r.FormValue("chunks"))
	w.Header().Set("Content-Type", map[bool]string{true: "text/event-stream", false: "application/x-ndjson"}[chunks == 0])
	for n := 1; n != chunks+1 || chunks == 0; n++ {
		_, _ = fmt.Fprintf(w, "data: %d\n\n", n)
		if http.NewResponseController(w).Flush() != nil || r.Context().Err() != nil {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// echoSocket answers each message, after an acknowledgement if the query has ack.
func echoSocket(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	for err == nil {
		var message []byte
		if _, message, err = socket.Read(r.Context()); err == nil {
			if r.URL.Query().Has("ack") {
				_ = socket.Write(r.Context(), websocket.MessageText, []byte("ack"))
			}
			delay(r)
			err = socket.Write(r.Context(), websocket.MessageText, append([]byte("echo "), message...))
		}
	}
}
