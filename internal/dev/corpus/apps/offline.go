package apps

import (
	"net/http"
	"net/http/httptest"
)

// Offline is a proxy that refuses everything. Servers and browsers that are given its Env reach loopback and nothing else.
type Offline struct{ server *httptest.Server }

// NewOffline starts the proxy. The caller must call Close.
func NewOffline() *Offline {
	return &Offline{httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "the corpus stays on loopback", http.StatusForbidden)
	}))}
}

// Env returns the variables that send a program's traffic to the proxy.
func (o *Offline) Env() []string {
	const direct = "127.0.0.1,localhost"
	proxy := o.server.URL
	return []string{"http_proxy=" + proxy, "https_proxy=" + proxy, "no_proxy=" + direct, "HTTP_PROXY=" + proxy, "HTTPS_PROXY=" + proxy, "NO_PROXY=" + direct}
}

// Close stops the proxy.
func (o *Offline) Close() { o.server.Close() }
