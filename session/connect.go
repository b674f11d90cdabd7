package session

import (
	"cmp"
	"context"
	"time"

	"agent-browser/internal/browser/cdp"
)

const wakeLimit = time.Second

// connect gives the tab's link its CDP session: through the tap, or without one through Playwright.
func (t *Tab) connect() (err error) {
	s := t.session
	if t.viaDriver, err = s.lease.context.NewCDPSession(t.page); err != nil {
		return err
	}
	onEvent := func(method string, params object) { s.update(func() { t.link.onEvent(method, params) }) }
	if s.lease.tap == nil {
		t.link.send = t.sendViaDriver
		t.viaDriver.On("event", func(event object) {
			method, _ := event["method"].(string)
			params, _ := event["params"].(object)
			onEvent(method, params)
		})
		return nil
	}
	info, err := t.sendViaDriver("Target.getTargetInfo", nil)
	if err != nil {
		return err
	}
	t.link.send = func(method string, params object) (object, error) {
		result, err := (<-t.post(method, params)).Outcome()
		return cdp.Parse[object](result), err
	}
	t.post, err = s.lease.tap.Join(decode[struct{ TargetID string }](info["targetInfo"]).TargetID, func(event cdp.Message) {
		if event.Method != "Network.dataReceived" { // the commonest event, and of no use to us
			onEvent(event.Method, cdp.Parse[object](event.Params))
		}
	})
	return err
}

func (t *Tab) sendViaDriver(method string, params object) (object, error) {
	reply, err := t.viaDriver.Send(method, params)
	result, _ := reply.(object)
	return result, err
}

// wakeDriver must come before any Playwright call that runs script in a page, or watches its requests.
func (s *Session) wakeDriver(ctx context.Context) {
	if s.lease.tap == nil {
		return
	}
	replies := s.lease.tap.Wake()
	if len(replies) == 0 {
		return
	}
	// A frozen tab answers when it thaws.
	ctx, cancel := context.WithTimeout(ctx, wakeLimit)
	defer cancel()
	for _, reply := range replies {
		select {
		case <-reply:
		case <-ctx.Done():
		}
	}
	// The answer to any call reaches Playwright behind the events that those commands brought.
	_, _ = s.Cookies(ctx)
}

// awaitDriver returns once Playwright has heard all that we have, and the page all that Playwright has told it.
func (t *Tab) awaitDriver(ctx context.Context) error {
	t.session.wakeDriver(ctx)
	_, err := race(ctx, t.session, t.link.blocked, func() (object, error) { return t.sendViaDriver("Page.getLayoutMetrics", nil) })
	return err
}

// postAll sends one command for each set of parameters, in order and without waiting in between.
func (t *Tab) postAll(method string, each ...object) (err error) {
	replies := make([]<-chan cdp.Message, len(each))
	for i, params := range each {
		replies[i] = t.post(method, params)
	}
	for _, reply := range replies {
		_, failure := (<-reply).Outcome()
		err = cmp.Or(err, failure)
	}
	return err
}
