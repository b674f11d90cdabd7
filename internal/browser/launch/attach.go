package launch

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/parallel"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/cloud"
	"agent-browser/internal/browser/driver"
	"agent-browser/internal/browser/extension"
	"agent-browser/internal/browser/guest"
	"agent-browser/internal/browser/install"
)

// hosted is a connection to someone else's browser, which sessions share.
type hosted struct {
	*guest.Browser
	isLocal bool
	// stop ends a browser that was started for us.
	stop func() error
}

func (h *hosted) isAlive() bool {
	select {
	case <-h.Ended():
		return false
	default:
		return true
	}
}

func headerOf(a browser.Attach) http.Header {
	header := http.Header{}
	for line := range strings.Lines(a.Headers) {
		name, value, _ := strings.Cut(line, ":")
		header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	return header
}

func dialHost(ctx context.Context, attach browser.Attach) (h *hosted, err error) {
	h = &hosted{isLocal: true, stop: func() error { return nil }}
	endpoint := attach.Endpoint
	switch attach.Route {
	case browser.ViaExtension:
		h.Browser, err = extension.Connect(ctx, attach.KeepGrant)
		return h, err
	case browser.ViaChrome:
		if endpoint, err = guest.FindChrome(endpoint); err != nil {
			return nil, err
		}
	case browser.ViaCloud:
		rented, err := cloud.Start(attach.Cloud)
		if err != nil {
			return nil, err
		}
		endpoint, h.stop, h.isLocal = rented.CDPURL, rented.Stop, false
	default:
		address, err := url.Parse(endpoint)
		h.isLocal = err != nil || address.Host == "" || urls.IsLoopback(address.Hostname())
	}
	if h.Browser, err = guest.Dial(ctx, endpoint, headerOf(attach)); err != nil {
		return nil, errors.Join(h.stop(), err)
	}
	return h, nil
}

func (p *Pool) guestContext(ctx context.Context, d *process, attach browser.Attach) (driver.Lease, error) {
	// One connection serves all sessions, since each makes Chrome ask its user.
	h, leave, err := p.hosts.join(ctx, attach, func() (*hosted, error) { return dialHost(ctx, attach) })
	if err != nil {
		return driver.Lease{}, err
	}
	hangUp := func() error {
		if !leave(false) {
			return nil
		}
		h.Close()
		return h.stop()
	}
	relay, err := guest.NewRelay(ctx, h.Browser)
	if err != nil {
		return driver.Lease{}, errors.Join(hangUp(), err)
	}
	ended, end := context.WithCancelCause(d.ended)
	release := sync.OnceValue(func() error {
		relay.Close()
		end(nil)
		return hangUp()
	})
	pw, err := d.Chromium.ConnectOverCDP(relay.URL, playwright.BrowserTypeConnectOverCDPOptions{NoDefaults: new(true), IsLocal: &h.isLocal, Timeout: driver.MillisLeft(ctx)})
	if err != nil {
		return driver.Lease{}, errors.Join(release(), fault.New(fault.BrowserFailed, "cannot drive that browser: %s", browser.FirstLine(err.Error())).WithHint("it must be a recent Chrome, Chromium, Edge or Brave"))
	}
	go func() {
		select {
		case <-h.Ended():
			end(browser.Lost("the browser was closed, or ended the connection"))
		case <-ended.Done():
		}
	}()
	about := browser.About{Source: "attached by --" + string(attach.Route), Version: pw.Version()}
	return driver.Lease{Playwright: pw.Contexts()[0], Chromium: relay.Chromium, About: about, Ended: ended, Release: release, Guest: relay}, nil
}

func (d *process) remoteContext(ctx context.Context, attach browser.Attach, options playwright.BrowserNewContextOptions) (lease driver.Lease, err error) {
	headers := map[string]string{}
	for name, values := range headerOf(attach) {
		headers[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	// The remote browser reaches the app on our loopback through the connection.
	pw, err := d.Chromium.Connect(attach.Endpoint, playwright.BrowserTypeConnectOptions{ExposeNetwork: new("<loopback>"), Headers: headers, Timeout: driver.MillisLeft(ctx)})
	if err != nil {
		return lease, fault.New(fault.BrowserFailed, "cannot connect to the Playwright server: %s", strings.ReplaceAll(browser.FirstLine(err.Error()), attach.Endpoint, "the endpoint")).
			WithHint("start it with `npx playwright@%s run-server`, with its browser installed", install.DriverVersion())
	}
	ended, end := context.WithCancelCause(d.ended)
	pw.OnDisconnected(func(playwright.Browser) { end(browser.Lost("the Playwright server ended the connection")) })
	lease = driver.Lease{About: browser.About{Source: "attached by --connect", Version: pw.Version()}, Ended: ended, Release: sync.OnceValue(func() error {
		_ = parallel.Within(closeLimit, func() error { return pw.Close() }) // the server cleans up after a client that has gone
		end(nil)
		return nil
	})}
	if lease.Chromium, err = connectThroughDriver(ctx, ended, pw); err == nil {
		lease.Playwright, err = pw.NewContext(options)
	}
	if err != nil {
		return driver.Lease{}, errors.Join(lease.Release(), err)
	}
	return lease, nil
}
