package browser

import (
	"strings"

	"agent-browser/internal/base/fault"
)

// NavigationFailure explains one of Chromium's network errors.
func NavigationFailure(address, reason string) error {
	hint := "check the URL and the server"
	switch {
	case reason == "net::ERR_CONNECTION_REFUSED":
		hint = "nothing listens there: start the dev server, or pass its command as --serve CMD"
	case reason == "net::ERR_ABORTED":
		hint = "the server sent nothing to show, or the page kept the browser from leaving"
	case reason == "net::ERR_UNSAFE_PORT":
		hint = "browsers refuse that port: serve the app on another"
	case reason == "net::ERR_INVALID_AUTH_CREDENTIALS":
		hint = "pass the login as `open --auth USER:PASSWORD`"
	case strings.HasPrefix(reason, "net::ERR_CERT"):
		hint = "only a certificate on a loopback address may be self-signed"
	}
	return fault.New(fault.NavigationFailed, "cannot load %s: %s", address, reason).WithHint("%s", hint)
}
