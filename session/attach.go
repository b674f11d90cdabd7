package session

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser/cloud"
	"agent-browser/internal/browser/extension"
	"agent-browser/internal/browser/guest"
)

// hosted is a connection to someone else's browser, which sessions share.
type hosted struct {
	*guest.Browser
	isLocal bool
	// stop ends a browser that was started for us.
	stop  func() error
	users int
}

func (a Attach) header() http.Header {
	header := http.Header{}
	for line := range strings.Lines(a.Headers) {
		name, value, _ := strings.Cut(line, ":")
		header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	return header
}

func dialHost(ctx context.Context, attach Attach) (h *hosted, err error) {
	h = &hosted{isLocal: true, stop: func() error { return nil }}
	endpoint := attach.Endpoint
	switch attach.Route {
	case ViaExtension:
		h.Browser, err = extension.Connect(ctx, attach.KeepGrant)
		return h, err
	case ViaChrome:
		if endpoint, err = guest.FindChrome(endpoint); err != nil {
			return nil, err
		}
	case ViaCloud:
		rented, err := cloud.Start(attach.Cloud)
		if err != nil {
			return nil, err
		}
		endpoint, h.stop, h.isLocal = rented.CDPURL, rented.Stop, false
	default:
		address, err := url.Parse(endpoint)
		h.isLocal = err != nil || address.Host == "" || IsLoopback(address.Hostname())
	}
	if h.Browser, err = guest.Dial(ctx, endpoint, attach.header()); err != nil {
		return nil, errors.Join(h.stop(), err)
	}
	return h, nil
}

// visit connects once for all sessions, since each connection makes Chrome ask its user.
func (p *Pool) visit(ctx context.Context, attach Attach) (h *hosted, leave func() error, err error) {
	p.dialing.Lock()
	defer p.dialing.Unlock()
	if h = p.hosts[attach]; h != nil {
		select {
		case <-h.Ended():
			h = nil
		default:
		}
	}
	if h == nil {
		if h, err = dialHost(ctx, attach); err != nil {
			return nil, nil, err
		}
		if p.hosts == nil {
			p.hosts = map[Attach]*hosted{}
		}
		p.hosts[attach] = h
	}
	h.users++
	return h, func() error {
		p.dialing.Lock()
		defer p.dialing.Unlock()
		if h.users--; h.users > 0 {
			return nil
		}
		if p.hosts[attach] == h {
			delete(p.hosts, attach)
		}
		h.Close()
		return h.stop()
	}, nil
}

func (p *Pool) guestContext(ctx context.Context, d *driver, attach Attach) (*lease, error) {
	h, leave, err := p.visit(ctx, attach)
	if err != nil {
		return nil, err
	}
	relay, err := guest.NewRelay(ctx, h.Browser)
	if err != nil {
		return nil, errors.Join(leave(), err)
	}
	ended, end := context.WithCancelCause(d.ended)
	release := sync.OnceValue(func() error {
		relay.Close()
		end(nil)
		return leave()
	})
	browser, err := d.Chromium.ConnectOverCDP(relay.URL, playwright.BrowserTypeConnectOverCDPOptions{NoDefaults: new(true), IsLocal: &h.isLocal, Timeout: millisLeft(ctx)})
	if err != nil {
		return nil, errors.Join(release(), fault.New(fault.BrowserFailed, "cannot drive that browser: %s", firstLine(err.Error())).WithHint("it must be a recent Chrome, Chromium, Edge or Brave"))
	}
	go func() {
		select {
		case <-h.Ended():
			end(lostBecause("the browser was closed, or ended the connection"))
		case <-ended.Done():
		}
	}()
	about := Browser{Source: "attached by --" + string(attach.Route), Version: browser.Version()}
	return &lease{context: browser.Contexts()[0], browser: about, ended: ended, release: release, host: h.Browser, relay: relay}, nil
}

func (d *driver) remoteContext(ctx context.Context, attach Attach, options playwright.BrowserNewContextOptions) (*lease, error) {
	headers := map[string]string{}
	for name, values := range attach.header() {
		headers[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	// The remote browser reaches the app on our loopback through the connection.
	browser, err := d.Chromium.Connect(attach.Endpoint, playwright.BrowserTypeConnectOptions{ExposeNetwork: new("<loopback>"), Headers: headers, Timeout: millisLeft(ctx)})
	if err != nil {
		return nil, fault.New(fault.BrowserFailed, "cannot connect to the Playwright server: %s", strings.ReplaceAll(firstLine(err.Error()), attach.Endpoint, "the endpoint")).
			WithHint("start it with `npx playwright@%s run-server`, with its browser installed", d.version)
	}
	ended, end := context.WithCancelCause(d.ended)
	browser.OnDisconnected(func(playwright.Browser) { end(lostBecause("the Playwright server ended the connection")) })
	release := sync.OnceValue(func() error {
		_ = within(closeLimit, func() error { return browser.Close() }) // the server cleans up after a client that has gone
		end(nil)
		return nil
	})
	browserContext, err := browser.NewContext(options)
	if err != nil {
		return nil, errors.Join(release(), err)
	}
	return &lease{context: browserContext, browser: Browser{Source: "attached by --connect", Version: browser.Version()}, ended: ended, release: release}, nil
}
