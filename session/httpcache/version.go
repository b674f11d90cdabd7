package httpcache

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

const askLimit = time.Second

// client reaches this machine alone, as the browser does for any name under localhost.
var client = sync.OnceValue(func() *http.Client {
	return &http.Client{
		Timeout:       askLimit,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			MaxConnsPerHost: 4, DisableCompression: true,
			// A server that takes one connection at a time would be kept from the page.
			DisableKeepAlives: true,
			TLSClientConfig:   &tls.Config{InsecureSkipVerify: true}, //nolint:gosec // local servers sign their own certificates
			DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
				if host, port, _ := net.SplitHostPort(address); net.ParseIP(host) == nil {
					address = net.JoinHostPort("localhost", port)
				}
				return new(net.Dialer).DialContext(ctx, network, address)
			},
		},
	}
})

// firstVersion is what the server has just after it has answered the browser.
func (e *entry) firstVersion() (string, error) {
	version, modified, err := e.ask(context.Background())
	if err == nil && (version == "" || modified != e.Headers["last-modified"]) {
		err = errChanged
	}
	return version, err
}

// ask returns the server's version of the response: its validators or, where those may hide a change, the hash of its body.
func (e *entry) ask(ctx context.Context) (version, modified string, err error) {
	method := http.MethodGet
	if e.validated {
		method = http.MethodHead
	}
	request, err := http.NewRequestWithContext(ctx, method, e.URL, nil)
	if err != nil {
		return "", "", err
	}
	answer, err := client().Do(request)
	if err != nil {
		return "", "", err
	}
	defer func() { _ = answer.Body.Close() }()
	if answer.StatusCode != http.StatusOK {
		return "", "", errors.New(answer.Status)
	}
	modified = answer.Header.Get("Last-Modified")
	if e.validated {
		return answer.Header.Get("ETag") + modified, modified, nil
	}
	hash := sha256.New()
	_, err = io.Copy(hash, answer.Body)
	return string(hash.Sum(nil)), modified, err
}
