// Package urls compares, matches and shortens URLs.
package urls

import (
	"net"
	"net/url"
	"regexp"
	"strings"
)

// IsLoopback says whether a host name means this machine.
func IsLoopback(host string) bool {
	ip := net.ParseIP(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || ip != nil && (ip.IsLoopback() || ip.IsUnspecified())
}

// IsLocal says whether a URL is on this machine.
func IsLocal(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && IsLoopback(parsed.Hostname())
}

// Origin is the scheme and host of an http or https URL, and "" for any other.
func Origin(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	if scheme != "http" && scheme != "https" {
		return ""
	}
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	return scheme + "://" + rest
}

// Relative leaves out the origin where it is that of base.
func Relative(address, base string) string {
	if origin := Origin(base); origin != "" && strings.HasPrefix(address, origin+"/") {
		return address[len(origin):]
	}
	return address
}

// Pattern matches a whole path if written starts with /, and otherwise a substring. A * stands for any text.
func Pattern(written string) *regexp.Regexp {
	source := strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(written, "")), `\*`, ".*")
	if strings.HasPrefix(written, "/") {
		end := `/?(\?|$)`
		if strings.Contains(written, "?") {
			end = `(&|$)`
		}
		source = `^[a-z]+://[^/]*` + source + end
	}
	return regexp.MustCompile(source)
}
