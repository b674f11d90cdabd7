package urls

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
	return fault.New(fault.Usage, "%s %s", text.Quote(text.Clip(written, 200)), why).
		WithHint("write it as http://localhost:3000/login, localhost:3000, /login or ./page.html")
}

// Check refuses what can be no page's address, whatever the session.
func Check(written string) error {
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

// Resolver knows what a partial URL is relative to.
type Resolver struct {
	// Dir is where a file's path starts.
	Dir string
	// Base is the baseURL setting, and Current the URL of the open page. Either may be empty.
	Base, Current string
}

// Resolve completes what a person would type: localhost:3000, /path or a local file.
func (r Resolver) Resolve(written string) (string, error) {
	written = strings.TrimSpace(written)
	if err := Check(written); err != nil {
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
	if parsed.Port() == "" && !IsLoopback(parsed.Hostname()) {
		if !strings.Contains(parsed.Hostname(), ".") {
			return "", badURL(written, "is neither a URL nor a file")
		}
		return "https://" + written, nil
	}
	return "http://" + written, Check("http://" + written)
}

func (r Resolver) relativeToApp(written string) (string, error) {
	current := r.Current
	if written[0] != '/' && current != "" {
		current, _, _ = strings.Cut(current, "#")
		if written[0] == '?' {
			current, _, _ = strings.Cut(current, "?")
		}
		return current + written, nil
	}
	base := Origin(current)
	if r.Base != "" {
		resolved, err := Resolver{Dir: r.Dir}.Resolve(r.Base)
		if base = Origin(resolved); err != nil || base == "" {
			return "", badURL(r.Base, "cannot serve as the base URL")
		}
	}
	if base == "" {
		return "", badURL(written, "is not a file, and there is no base URL to resolve it against").WithHint("give the whole URL, or set baseURL")
	}
	return base + written, nil
}
