package registry

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"go.uber.org/goleak"

	"agent-browser/internal/base/home"
	"agent-browser/internal/browser/tap"
	"agent-browser/internal/command"
	"agent-browser/internal/config"
	"agent-browser/internal/host"
)

// A browser is launched through the program's own binary, which here is the test's.
func TestMain(m *testing.M) {
	if err := tap.StandIn(); err != nil {
		panic(err)
	}
	m.Run()
}

func TestAClosedSessionLeavesNoGoroutine(t *testing.T) {
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, `<button onclick="fetch('/api'); new Worker('data:text/javascript,'); open('/')">Go</button><iframe sandbox srcdoc=Framed></iframe>`)
	}))
	defer app.Close()
	// A test's own folder has too long a name for a socket.
	dir, err := os.MkdirTemp("", "leak")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	atStart := goleak.IgnoreCurrent()
	sessions := host.New(host.Options{Project: home.Project{Root: dir}, Dir: dir, Log: io.Discard, KeepsBrowser: true})
	caller := command.Caller{Dir: dir, Settings: config.Defaults(), Environment: os.Environ()}
	visit := func() {
		for _, step := range [][2]string{{"open", `{"url": "` + app.URL + `"}`}, {"mock", `{"pattern": "/api", "body": "x"}`}, {"act", `{"actions": ["click:text=Go"]}`}, {"close", `{}`}} {
			spec, _ := Dispatched.Lookup(step[0])
			if reply := (command.Dispatcher{Commands: Dispatched, Host: sessions}).Run(t.Context(), caller.RawRequest(spec, "", []byte(step[1]), false)); reply.Failure != nil {
				t.Fatalf("%s: %v", step[0], reply.Failure)
			}
		}
		app.CloseClientConnections()
	}
	visit()
	withBrowser := goleak.IgnoreCurrent()
	visit()
	goleak.VerifyNone(t, withBrowser)
	sessions.Close("")
	goleak.VerifyNone(t, atStart)
}
