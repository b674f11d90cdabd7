package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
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
