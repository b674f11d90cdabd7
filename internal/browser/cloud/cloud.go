// Package cloud starts and stops Browser Use Cloud browsers.
package cloud

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
)

// The caller's variables that Options come from.
const (
	KeyVariable = "BROWSER_USE_API_KEY"
	APIVariable = "BROWSER_USE_API_URL"
)

const (
	defaultAPI = "https://api.browser-use.com/api/v3"
	// The service stops a browser after this long, which bounds the bill if we are killed.
	lifetimeMinutes = 60
	callLimit       = 60 * time.Second
	stopTries       = 3
)

// Options say which account to use, and which browser to start.
type Options struct {
	API, Key string
	// Country is the proxy's, or "" for no proxy.
	Country string
	Profile string
}

// Browser is a running cloud browser. It is billed until it is stopped.
type Browser struct {
	ID string `json:"id"`
	// CDPURL gives full control to whoever has it.
	CDPURL string `json:"cdpUrl"`

	options Options
}

// call takes no context: a request that is given up on could leave a browser that nobody stops.
func (o Options) call(method, path string, body, answer any) error {
	ctx, cancel := context.WithTimeout(context.Background(), callLimit)
	defer cancel()
	encoded, _ := json.Marshal(body) // only plain values come here
	request, err := http.NewRequestWithContext(ctx, method, cmp.Or(o.API, defaultAPI)+path, bytes.NewReader(encoded))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Browser-Use-API-Key", o.Key)
	// A redirect would carry the key to another host.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	content, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("%s %s", response.Status, text.Clip(text.Collapse(string(bytes.ReplaceAll(content, []byte(o.Key), []byte("***")))), 200))
	} else if err != nil || answer == nil {
		return err
	}
	return json.Unmarshal(content, answer)
}

// Start starts a browser.
func Start(options Options) (*Browser, error) {
	// Only an explicit null turns the proxy off.
	body := map[string]any{"timeout": lifetimeMinutes, "proxyCountryCode": nil}
	if options.Country != "" {
		body["proxyCountryCode"] = options.Country
	}
	if options.Profile != "" {
		body["profileId"] = options.Profile
	}
	browser := &Browser{options: options}
	if err := options.call(http.MethodPost, "/browsers", body, browser); err != nil {
		return nil, fault.New(fault.BrowserFailed, "Browser Use Cloud did not start a browser: %v", err).WithHint("check %s, the account's credit and the network", KeyVariable)
	}
	return browser, nil
}

// Stop stops the browser.
func (b *Browser) Stop() (err error) {
	for try := range stopTries {
		time.Sleep(time.Duration(try) * 300 * time.Millisecond)
		if err = b.options.call(http.MethodPatch, "/browsers/"+url.PathEscape(b.ID), map[string]string{"action": "stop"}, nil); err == nil {
			return nil
		}
	}
	return fault.New(fault.BrowserFailed, "the cloud browser %s could not be stopped, and is billed for up to %d minutes: %v", b.ID, lifetimeMinutes, err).
		WithHint("stop it in the Browser Use dashboard")
}
