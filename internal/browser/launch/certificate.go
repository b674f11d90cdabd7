package launch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"net"
	"net/url"
	"strings"
	"time"

	"agent-browser/internal/base/urls"
	"agent-browser/internal/browser"
)

const handshakeLimit = 2 * time.Second

// Trusting adds the key of an HTTPS server on loopback to those that a browser of ours is launched to trust.
// Chromium shows such a server's pages whatever its certificate, but would refuse its service worker.
func Trusting(ctx context.Context, options browser.Options, address string) browser.Options {
	if options.Attach.Route != "" {
		return options
	}
	if key := loopbackKey(ctx, address); !strings.Contains(options.Launch.TrustedKeys, key) {
		options.Launch.TrustedKeys = strings.TrimPrefix(options.Launch.TrustedKeys+","+key, ",")
	}
	return options
}

// loopbackKey is the hash of the server's public key, and is empty for any other address.
func loopbackKey(ctx context.Context, address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "https" || !urls.IsLoopback(parsed.Hostname()) {
		return ""
	}
	host := parsed.Hostname()
	if strings.HasSuffix(host, ".localhost") {
		host = "localhost"
	}
	ctx, cancel := context.WithTimeout(ctx, handshakeLimit)
	defer cancel()
	dialer := tls.Dialer{Config: &tls.Config{ServerName: parsed.Hostname(), InsecureSkipVerify: true}}
	conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(host, cmp.Or(parsed.Port(), "443")))
	if err != nil {
		return "" // loading the page will say what is wrong
	}
	defer func() { _ = conn.Close() }()
	hash := sha256.Sum256(conn.(*tls.Conn).ConnectionState().PeerCertificates[0].RawSubjectPublicKeyInfo)
	return base64.StdEncoding.EncodeToString(hash[:])
}
