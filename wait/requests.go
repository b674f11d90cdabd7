package wait

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/session/journal"
)

var (
	methodPattern = lazy.Regexp(`^(?i:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)$`)
	statusPattern = lazy.Regexp(`^[1-5][\dx]{2}$`)
)

// RequestPattern is "[METHOD] URL [STATUS]".
type RequestPattern struct {
	Method string
	// Status may hold x for any digit.
	Status string
	URL    *regexp.Regexp
}

// ParseRequestPattern reads a pattern. A URL that starts with / is a whole path, with any query, so
// that /api/x is not met by /api/x/1. Any other is a substring. In both, * stands for any text.
func ParseRequestPattern(written string) (pattern RequestPattern, err error) {
	words := strings.Fields(written)
	if len(words) > 1 && methodPattern().MatchString(words[0]) {
		pattern.Method, words = strings.ToUpper(words[0]), words[1:]
	}
	if len(words) > 1 && statusPattern().MatchString(words[len(words)-1]) {
		pattern.Status, words = words[len(words)-1], words[:len(words)-1]
	}
	if len(words) != 1 {
		return pattern, fault.New(fault.Usage, "%s is not a request pattern", text.Quote(text.Clip(written, 200))).WithHint("write it as 'POST /api/items 201'; the method and the status may be left out")
	}
	pattern.URL = urls.Pattern(words[0])
	return pattern, nil
}

func (p RequestPattern) matchesURL(address string) bool {
	return p.URL.MatchString(address) || p.URL.MatchString(unescaped(address))
}

// Matches says whether an answered request fits the pattern.
func (p RequestPattern) Matches(request journal.Request) bool {
	return request.Status != 0 && (p.Method == "" || p.Method == request.Method) && p.matchesURL(request.URL) && StatusMatches(p.Status, request.Status)
}

// StatusMatches compares a status with a pattern such as 404 or 5xx. An empty pattern matches any.
func StatusMatches(pattern string, status int) bool {
	return strings.HasPrefix(strconv.Itoa(status), strings.TrimRight(pattern, "x"))
}

func unescaped(address string) string {
	if plain, err := url.PathUnescape(address); err == nil {
		return plain
	}
	return address
}
