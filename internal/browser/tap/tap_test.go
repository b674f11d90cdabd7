package tap

import (
	"fmt"
	"net"
	"testing"

	"pgregory.net/rapid"

	"agent-browser/internal/browser/cdp"
	_ "agent-browser/internal/dev/seeded"
)

// ends are the browser's and the driver's sides of a tapped pipe.
type ends struct {
	*Tap
	browser, driver *pipe
}

func newEnds() ends {
	browser, toBrowser := net.Pipe()
	driver, toDriver := net.Pipe()
	return ends{splice(toBrowser, toDriver, toDriver), newPipe(browser, browser), newPipe(driver, driver)}
}

func TestPlaywrightsMessagesPassUnchangedAndInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := newEnds()
		defer func() { _ = e.browser.to.Close() }()
		var messages []string
		for id, text := range rapid.SliceOf(rapid.String()).Draw(t, "texts") {
			messages = append(messages, fmt.Sprintf(`{"id":%d, "unknown":%s}`, id, cdp.Raw(text)))
		}
		for _, way := range [][2]*pipe{{e.driver, e.browser}, {e.browser, e.driver}} {
			go func() {
				for _, message := range messages {
					_ = way[0].Write([]byte(message))
				}
			}()
			for _, sent := range messages {
				if got, err := way[1].Read(); string(got) != sent {
					t.Fatalf("sent %s, and got %s, %v", sent, got, err)
				}
			}
		}
	})
}

func TestTheEndOfEitherSideEndsTheOtherAndOurCalls(t *testing.T) {
	for _, browserEnds := range []bool{true, false} {
		e := newEnds()
		failed := make(chan error)
		go func() {
			_, err := e.conn.Call(t.Context(), "", "Browser.getVersion", nil)
			failed <- err
		}()
		if _, err := e.browser.Read(); err != nil {
			t.Fatal(err)
		}
		ending, other := e.driver, e.browser
		if browserEnds {
			ending, other = other, ending
		}
		_ = ending.to.Close()
		if _, err := other.Read(); err == nil || <-failed == nil {
			t.Errorf("when the browser ends (%v), the other side or our call goes on", browserEnds)
		}
	}
}
