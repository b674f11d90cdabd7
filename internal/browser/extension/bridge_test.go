package extension

import (
	"context"
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

func TestOnlyTheExtensionIsLetIn(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	connected := make(chan bool, 1)
	go func() { connected <- Answers(ctx) }()
	var ours bridge
	for ours.port == "" && ctx.Err() == nil {
		for port, secret := range readBridges() {
			ours = bridge{port: port, secret: secret}
		}
	}
	if info, err := os.Stat(Dir()); err != nil || info.Mode().Perm() != 0o700 {
		t.Fatalf("the folder that holds the secret is %v, %v", info, err)
	}
	// greet plays the extension's part, and says whether the bridge proved itself.
	greet := func(origin string, as bridge) (*websocket.Conn, bool) {
		socket, _, err := websocket.Dial(ctx, "ws://127.0.0.1:"+ours.port, &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}}) //nolint:bodyclose // Dial closes it
		if err != nil {
			return nil, false
		}
		var hello struct{ Challenge, Proof string }
		_ = wsjson.Write(ctx, socket, map[string]string{"challenge": "ours"})
		_ = wsjson.Read(ctx, socket, &hello)
		_ = wsjson.Write(ctx, socket, map[string]string{"proof": as.sign("extension", hello.Challenge)})
		return socket, hello.Proof == as.sign("bridge", "ours")
	}
	if socket, _ := greet("http://localhost:3000", ours); socket != nil {
		t.Fatal("a web page got a socket")
	}
	for _, impostor := range []bridge{{port: ours.port, secret: "guess"}, {port: "1", secret: ours.secret}} {
		socket, trusted := greet("chrome-extension://"+ID(), impostor)
		if _, _, err := socket.Read(ctx); err == nil || trusted || len(connected) > 0 {
			t.Fatalf("%+v was let in", impostor)
		}
	}
	if _, trusted := greet("chrome-extension://"+ID(), ours); !trusted || !<-connected {
		t.Fatal("the extension was not let in")
	}
}
