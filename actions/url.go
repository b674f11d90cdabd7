package actions

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/internal/secret"
	"agent-browser/session"
)

const longestURL = 100_000

var (
	// A colon before a digit is a port's, and one after a single letter a drive's.
	schemePattern = lazy.Regexp(`^([a-zA-Z][a-zA-Z\d+.-]+):(?:\D|$)`)
	portAlone     = lazy.Regexp(`^:?\d{2,5}(/|$)`)
	pageFile      = lazy.Regexp(`^[^/:]*\.(html?|svg|xhtml)$|^\.\.?[/\\]`)
	schemes       = []string{"http", "https", "file", "about", "data"}
)

func badURL(written, why string) *fault.Error {
	return fault.New(fault.Usage, "%s %s", text.Quote(text.Clip((&secret.Masker{}).Text(written), 200)), why).
		WithHint("write it as http://localhost:3000/login, localhost:3000, /login or ./page.html")
}

// CheckURL refuses what can be no page's address, whatever the session.
func CheckURL(written string) error {
	written = strings.TrimSpace(written)
	if len(written) > longestURL {
		return fault.New(fault.LimitExceeded, "the URL has %d bytes; the limit is %d", len(written), longestURL).WithHint("open a file instead")
	}
	scheme := schemePattern().FindStringSubmatch(written)
	switch {
	case written == "":
		return badURL(written, "is no URL")
	case scheme == nil || strings.Contains(written, "@") && !strings.Contains(written, "://") && scheme[1] != "javascript" && scheme[1] != "data":
	case !slices.Contains(schemes, strings.ToLower(scheme[1])):
		return badURL(written, "has a scheme that cannot be opened").WithHint("%s", text.DidYouMean(scheme[1], schemes, "use http, https or file"))
	case strings.HasPrefix(strings.ToLower(scheme[1]), "http"):
		origin, _, _ := strings.Cut(strings.TrimPrefix(written[len(scheme[1]):], "://"), "/")
		if parsed, err := url.Parse(scheme[1] + "://" + origin); err != nil || parsed.Hostname() == "" || len(parsed.Port()) > 5 || len(parsed.Port()) == 5 && parsed.Port() > "65535" {
			return badURL(written, "has no valid host and port")
		}
	}
	return nil
}

// ResolveURL completes what a person would type: localhost:3000, /path or a local file. View may be nil.
func (r Runner) ResolveURL(written string) (string, error) {
	written = strings.TrimSpace(written)
	if err := CheckURL(written); err != nil {
		return "", err
	}
	if scheme := schemePattern().FindStringSubmatch(written); scheme != nil && slices.Contains(schemes, strings.ToLower(scheme[1])) {
		return written, nil
	}
	path := home.Resolve(r.Dir, written)
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String(), nil
	}
	switch {
	case strings.ContainsAny(written[:1], "/?#"):
		return r.relativeToApp(written)
	case pageFile().MatchString(written):
		return "", fault.New(fault.Usage, "there is no file %s", path).WithHint("check the path; a page of a running app starts with /")
	case portAlone().MatchString(written):
		written = "localhost:" + strings.TrimPrefix(written, ":")
	}
	parsed, err := url.Parse("http://" + written)
	if err != nil || parsed.Hostname() == "" {
		return "", badURL(written, "is no URL")
	}
	if parsed.Port() == "" && !session.IsLoopback(parsed.Hostname()) {
		if !strings.Contains(parsed.Hostname(), ".") {
			return "", badURL(written, "is neither a URL nor a file")
		}
		return "https://" + written, nil
	}
	return "http://" + written, CheckURL("http://" + written)
}

func (r Runner) relativeToApp(written string) (string, error) {
	current := ""
	if r.View != nil {
		current = r.View.LastURL()
	}
	if written[0] != '/' && current != "" {
		current, _, _ = strings.Cut(current, "#")
		if written[0] == '?' {
			current, _, _ = strings.Cut(current, "?")
		}
		return current + written, nil
	}
	base := session.OriginOf(current)
	if r.BaseURL != "" {
		resolved, err := Runner{Dir: r.Dir}.ResolveURL(r.BaseURL)
		if base = session.OriginOf(resolved); err != nil || base == "" {
			return "", badURL(r.BaseURL, "cannot serve as the base URL")
		}
	}
	if base == "" {
		return "", badURL(written, "is no file, and there is no app for it to be a path of").WithHint("give the whole URL, or set baseURL")
	}
	return base + written, nil
}
