package daemon

import (
	"errors"
	"net"
	"testing"
)

// A daemon that is stopping hangs up on a request that it has not read. That is no crash.
func TestResetSocket(t *testing.T) {
	at := paths(t.TempDir())
	listener, err := net.Listen("unix", at.socket())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	go func() {
		if conn, err := listener.Accept(); err == nil {
			_, _ = conn.Read(make([]byte, 1))
			_ = conn.Close()
		}
	}()
	if _, err := send(t.Context(), at, []byte("{}"), nil); !errors.Is(err, errNobodyThere) {
		t.Fatal(err)
	}
}
