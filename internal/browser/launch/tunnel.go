package launch

import (
	"context"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/cdp"
	"agent-browser/internal/browser/chromium"
)

// tunnel carries our whole connection inside one session of Playwright's, where there is no tap: on Windows,
// behind a Playwright server, and where sockets are forbidden. Playwright cannot route the flat sessions that
// it did not attach, so each message travels in an envelope. Inside, sessions are flat as on any other transport.
type tunnel struct {
	*cdp.Queue
	carrier playwright.CDPSession
	inner   string
}

func (t *tunnel) Write(message []byte) error {
	_, err := t.carrier.Send("Target.sendMessageToTarget", cdp.Object{"sessionId": t.inner, "message": string(message)})
	if err != nil {
		t.Close()
	}
	return err
}

// connectThroughDriver follows a browser's tabs until ended is cancelled.
func connectThroughDriver(ctx, ended context.Context, pw playwright.Browser) (*chromium.Browser, error) {
	t, err := browser.Race(ctx, ended, nil, func(context.Context) (*tunnel, error) { return openTunnel(pw) })
	if err != nil {
		return nil, fault.New(fault.BrowserFailed, "cannot follow the browser's tabs: %s", browser.FirstLine(err.Error())).WithHint("it must be a recent Chromium; run `agent-browser doctor`")
	}
	context.AfterFunc(ended, t.Close)
	conn := cdp.NewConn(t)
	followed := chromium.New(conn, chromium.Separate)
	go conn.Listen(func(m cdp.Message, _ []byte) { followed.Receive(m) })
	return followed, followed.Watch(ctx, "")
}

func openTunnel(pw playwright.Browser) (*tunnel, error) {
	carrier, err := pw.NewBrowserCDPSession()
	if err != nil {
		return nil, err
	}
	t := &tunnel{Queue: cdp.NewQueue(), carrier: carrier}
	carrier.On("Target.receivedMessageFromTarget", func(envelope cdp.Object) {
		message, _ := envelope["message"].(string)
		_ = t.Queue.Write([]byte(message)) // a closed tunnel has no reader
	})
	info, err := carrier.Send("Target.getTargetInfo", nil)
	if err != nil {
		return nil, err
	}
	attached, err := carrier.Send("Target.attachToTarget", cdp.Object{"targetId": convert[struct{ TargetInfo struct{ TargetID string } }](info).TargetInfo.TargetID})
	t.inner = convert[struct{ SessionID string }](attached).SessionID
	return t, err
}

// convert copies a value into another type with the same JSON.
func convert[T any](value any) T { return cdp.Decode[T](cdp.Raw(value)) }
