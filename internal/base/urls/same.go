package urls

import (
	"net/url"
	"path"
	"strings"
)

// SamePage says whether a navigation that asked for one address and ended at another stayed on its page.
// Apps tidy a closing slash and rewrite the query, and a fragment counts only where it is a route.
func SamePage(asked, ended string) bool {
	a, errA := url.Parse(asked)
	b, errB := url.Parse(ended)
	if errA != nil || errB != nil || !strings.HasPrefix(a.Scheme, "http") || !strings.HasPrefix(b.Scheme, "http") {
		return true
	}
	place := func(u *url.URL) string {
		host := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(u.Host), ":80"), ":443")
		return host + path.Clean("/"+u.Path)
	}
	route := func(u *url.URL) string {
		route, _, _ := strings.Cut(strings.TrimPrefix(u.Fragment, "!"), "?")
		if !strings.HasPrefix(route, "/") {
			return ""
		}
		return strings.TrimSuffix(route, "/")
	}
	return place(a) == place(b) && route(a) == route(b)
}
