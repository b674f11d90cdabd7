package session

import (
	"context"
	"errors"
	"strings"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/chromium"
)

const (
	// RefusedPortPatience is for a dev server that was just started, and needs a moment to listen.
	RefusedPortPatience = 10 * time.Second
	fragmentLimit       = 3 * time.Second
	refusedPortPause    = 100 * time.Millisecond
)

// Open loads a fresh document, whatever the present one has to say, and returns when it has begun to arrive.
func (t *Tab) Open(ctx context.Context, address string) error {
	s := t.session
	s.update(func() { t.leaving = true })
	defer s.update(func() { t.leaving = false })
	before := t.Location()
	var arrivals int
	s.read(func() { arrivals = t.arrivals })
	if err := t.navigate(ctx, address, RefusedPortPatience); err != nil {
		return err
	}
	// A URL that differs only in its fragment keeps the document.
	if strings.Contains(address, "#") && t.Location().Document == before.Document {
		// The browser answers before the page has moved, and would reload the old URL.
		moving, cancel := context.WithTimeout(ctx, fragmentLimit)
		defer cancel()
		_ = s.await(moving, func() bool { return t.arrivals != arrivals || t.blocked() != nil || t.main().url == address }) // a download moves nothing
		return t.Reload(ctx)
	}
	return nil
}

// Navigate goes to a URL as a link would.
func (t *Tab) Navigate(ctx context.Context, address string) error {
	return t.navigate(ctx, address, 0)
}

func (t *Tab) navigate(ctx context.Context, address string, patience time.Duration) error {
	s := t.session
	giveUp := time.Now().Add(patience)
	if urls.IsLocal(address) {
		s.Cache.EmptyUnlessCurrent(ctx)
	}
	for {
		result, err := race(ctx, s, t.blocked, func(ctx context.Context) (chromium.Navigation, error) { return t.target.Navigate(ctx, address) })
		if err != nil {
			return t.explainStall(ctx, address, err)
		}
		if result.IsDownload {
			s.update(s.step.expectDownload)
			return nil
		}
		if result.ErrorText != "net::ERR_ABORTED" {
			if err := t.awaitCommit(ctx); err != nil {
				return t.explainStall(ctx, address, err)
			}
		}
		// A status with no body is reported like any other status.
		if result.ErrorText == "" || result.ErrorText == "net::ERR_HTTP_RESPONSE_CODE_FAILURE" {
			return nil
		}
		s.update(func() { s.journal.Forget(result.LoaderID) })
		refused := result.ErrorText == "net::ERR_CONNECTION_REFUSED"
		deadline, _ := ctx.Deadline()
		if !refused || !urls.IsLocal(address) || time.Now().After(giveUp) || time.Until(deadline) < 3*refusedPortPause {
			return browser.NavigationFailure(shownURL(address), result.ErrorText)
		}
		time.Sleep(refusedPortPause)
	}
}

func (t *Tab) awaitCommit(ctx context.Context) error {
	var obstacle error
	err := t.session.await(ctx, func() bool {
		obstacle = t.blocked()
		return obstacle != nil || t.main().navigatingTo == ""
	})
	return errors.Join(err, obstacle)
}

// explainStall names the URL of a navigation that ran out of time, and stops it so that the page answers again.
func (t *Tab) explainStall(ctx context.Context, address string, err error) error {
	if ctx.Err() == nil {
		return err
	}
	t.stopLoading()
	if !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if !t.session.Browser.Answers() {
		return browser.Unresponsive()
	}
	return fault.New(fault.Timeout, "%s did not answer in time", shownURL(address)).WithHint("see whether the server hangs, or allow more with --timeout MS")
}

func (t *Tab) stopLoading() {
	ctx, cancel := context.WithTimeout(context.Background(), browser.CauseLag)
	defer cancel()
	_ = t.session.do(ctx, t.ended, t.target.StopLoading) // a tab that cannot stop is found out by the next call
	t.session.update(func() { t.main().stopLoading() })
}

// Reload loads the document again.
func (t *Tab) Reload(ctx context.Context) error {
	t.session.Cache.EmptyUnlessCurrent(ctx)
	return t.move(ctx, t.Location().URL, t.target.Reload)
}

// MoveInHistory goes back, for -1, or forward, for 1.
func (t *Tab) MoveInHistory(ctx context.Context, by int) error {
	history, err := race(ctx, t.session, t.ended, t.target.History)
	if err != nil {
		return err
	}
	at := history.CurrentIndex + by
	// The blank page that a tab starts on is ours, not the app's.
	if at < 0 || at >= len(history.Entries) || at == 0 && history.Entries[0].URL == "about:blank" {
		return fault.New(fault.NavigationFailed, "the history has no page in that direction").WithHint("use navigate:URL")
	}
	// On the way back a browser uses even the responses that it was told to ask about.
	t.session.Cache.Empty(ctx)
	return t.move(ctx, history.Entries[at].URL, func(ctx context.Context) error { return t.target.GoToEntry(ctx, history.Entries[at].ID) })
}

// move sends a command that is answered before its navigation begins, and waits for the result.
func (t *Tab) move(ctx context.Context, address string, start func(context.Context) error) error {
	s := t.session
	var arrivals int
	s.read(func() { arrivals = t.arrivals })
	err := s.do(ctx, t.blocked, start)
	var obstacle error
	var failure string
	if err == nil {
		mustStartBy := time.Now().Add(navigationStartLimit)
		err = s.await(ctx, func() bool {
			obstacle, failure = t.blocked(), t.failure
			return obstacle != nil || t.main().navigatingTo == "" && (t.arrivals != arrivals || time.Now().After(mustStartBy))
		})
	}
	if err = errors.Join(err, obstacle); err != nil {
		return t.explainStall(ctx, address, err)
	}
	if failure != "" {
		return browser.NavigationFailure(shownURL(address), failure)
	}
	return nil
}
