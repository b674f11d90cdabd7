package cdp

import (
	"context"
	"testing"
	"testing/synctest"
)

// wire is a browser's end of a transport.
type wire struct{ commands, messages *Queue }

func (w wire) Read() ([]byte, error)      { return w.messages.Read() }
func (w wire) Write(message []byte) error { return w.commands.Write(message) }

func (w wire) nextCommand() Message {
	command, _ := w.commands.Read()
	return Decode[Message](command)
}

// A synctest bubble also fails if a goroutine is left behind.
func TestEveryCommandGetsOneOutcome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		browser := wire{NewQueue(), NewQueue()}
		conn := NewConn(browser)
		var others []Message
		go conn.Listen(func(m Message, _ []byte) { others = append(others, m) })
		outcome := func(p Pending) string {
			result, err := p.Wait(context.Background())
			if err != nil {
				return "failed"
			}
			return string(result)
		}
		answered, orphaned, cutOff := conn.Post("a", "First", nil), conn.Post("b", "Second", nil), conn.Post("a", "Third", nil)
		_ = browser.messages.Write([]byte(`{"id":1,"result":{"for":"Playwright"}}`))
		_ = browser.messages.Write(Raw(Message{ID: browser.nextCommand().ID, Result: []byte(`{"n":1}`)}))
		_ = browser.messages.Write([]byte(`{"method":"Target.detachedFromTarget","params":{"sessionId":"b"}}`))
		if first, second := outcome(answered), outcome(orphaned); first != `{"n":1}` || second != "failed" || len(cutOff) > 0 || len(others) != 2 {
			t.Errorf("got %s and %s, and passed on %v", first, second, others)
		}
		browser.messages.Close()
		if outcome(cutOff) != "failed" || outcome(conn.Post("a", "Late", nil)) != "failed" {
			t.Error("a command outlived the connection")
		}
	})
}
