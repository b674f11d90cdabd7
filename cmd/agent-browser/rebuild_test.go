package main

import (
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"
)

// The page shows the number of the last build that it was told of, as a page under Next.js would.
const hotPage = `<h1>Build 0</h1><script>
const socket = new WebSocket('/_next/hmr')
socket.onmessage = ({ data }) => {
	const { type, hash } = JSON.parse(data)
	if (type == 'built') document.querySelector('h1').textContent = 'Build ' + hash
	socket.send('heard')
}</script>`

func TestACommandNeverJudgesTheCodeFromBeforeARebuild(t *testing.T) {
	t.Parallel()
	p, sockets := newProject(t), make(chan *websocket.Conn, 1)
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/_next/hmr" {
			_, _ = io.WriteString(w, hotPage)
		} else if socket, err := websocket.Accept(w, r, nil); err == nil {
			sockets <- socket
		}
	}))
	defer app.Close()
	p.run("open", app.URL)
	socket := <-sockets
	defer func() { _ = socket.CloseNow() }()
	tell := func(message string) {
		_ = socket.Write(t.Context(), websocket.MessageText, []byte(message))
		_, _, _ = socket.Read(t.Context())
	}
	p.write("Page.jsx", "edited")
	p.write("README.md", "edited")
	tell(`{"type":"building"}`)
	// Once the page has answered a command, the daemon has heard all that the page had.
	p.try("eval", "1", "--timeout", "1000")
	if output := p.expect(1, "[old_code]", "expect", "--text", "Build 0", "--timeout", "1000"); !strings.Contains(output, "Pending: the dev server's rebuild") {
		t.Error(output)
	}
	go tell(`{"type":"built","hash":"1","errors":[]}`)
	if output := p.expect(0, "Build 1", "state", "--timeout", "30000"); !strings.Contains(output, "Updated: Page.jsx\n") {
		t.Error(output)
	}
}

// These servers send nothing until a build has ended. Meanwhile Rsbuild answers no request, and Angular serves the last build.
func TestACommandWaitsForALongBuildThatWasNotAnnounced(t *testing.T) {
	t.Parallel()
	sourceMap := base64.StdEncoding.EncodeToString([]byte(`{"version":3,"sources":["page.ts"],"sourcesContent":["first"],"mappings":"AAAA"}`))
	for name, socketArguments := range map[string]string{"rsbuild": `"/rsbuild-hmr"`, "angular": `"/", "vite-hmr"`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, sockets, built := newProject(t), make(chan *websocket.Conn, 1), make(chan struct{})
			app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				switch {
				case r.Header.Get("Upgrade") != "":
					socket, _ := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{"vite-hmr"}})
					_ = socket.Write(t.Context(), websocket.MessageText, []byte(`{"type":"connected"}`))
					sockets <- socket
				case r.Method == http.MethodHead && name == "rsbuild":
					<-built
				case r.URL.Path == "/main.js":
					_, _ = io.WriteString(w, `new WebSocket(`+socketArguments+`).onmessage = ({ data }) => (document.body.textContent = JSON.parse(data).type);
						const lazy = () => import("/chunk-A.js")`)
				case r.URL.Path == "/chunk-A.js":
					_, _ = io.WriteString(w, "0\n//# sourceMappingURL=data:application/json;base64,"+sourceMap)
				case r.URL.Path == "/":
					_, _ = io.WriteString(w, `<body><script src=/main.js></script>`+map[string]string{"angular": `<script src=/@ng/component></script>`}[name])
				}
			}))
			defer app.Close()
			release := sync.OnceFunc(func() { close(built) })
			defer release()
			p.run("open", app.URL)
			socket := <-sockets
			defer func() { _ = socket.CloseNow() }()
			p.run("wait", "--text", "connected")
			p.write("page.ts", "second")
			p.expect(1, "[old_code]", "expect", "--text", "connected", "--timeout", "5000")
			p.expect(1, "[old_code]", "crawl", "--timeout", "1000")
			release()
			go func() { _ = socket.Write(t.Context(), websocket.MessageText, []byte(`{"type":"update"}`)) }()
			p.expect(0, "update", "state", "--timeout", "30000")
		})
	}
}
