package httpcache

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/lazy"
)

var (
	mustAsk      = lazy.Regexp(`(?i)\bno-(cache|store)\s*(,|\n|$)`)
	lifetime     = lazy.Regexp(`(?i)\b(?:max-age|stale-while-revalidate)="?(\d+)`)
	personalVary = lazy.Regexp(`(?i)cookie|authorization`)

	// A browser keeps these for ever unless it is told not to.
	permanentStatuses = []int{http.StatusMultipleChoices, http.StatusMovedPermanently, http.StatusPermanentRedirect, http.StatusGone}
	assetTypes        = []string{"Script", "Stylesheet", "Image", "Font", "Manifest", "Other"}
)

// Response is what decides whether a browser uses a response again.
type Response struct {
	// Type is the browser's name for the kind of request.
	URL, Type string
	Status    int
	// Headers has its names in lower case.
	Headers map[string]string
	// IsTop means that it is the tab's document, and Cached that the server was not asked.
	IsTop, Cached bool
}

// isReusable says whether the browser may use the response again without asking. It errs towards yes.
func (r Response) isReusable() bool {
	control := r.Headers["cache-control"]
	if mustAsk().MatchString(control) || r.Status == http.StatusNotModified {
		return false
	}
	if stated := lifetime().FindAllStringSubmatch(control, -1); stated != nil {
		return slices.ContainsFunc(stated, func(match []string) bool { return strings.Trim(match[1], "0") != "" })
	}
	return r.Headers["expires"] != "" || r.Headers["last-modified"] != "" || slices.Contains(permanentStatuses, r.Status)
}

// isComparable says whether a request of ours, which has no cookies, can tell harmlessly that the response has changed.
func (r Response) isComparable() bool {
	isPersonal := strings.Contains(r.Headers["cache-control"], "private") || personalVary().MatchString(r.Headers["vary"])
	return r.Status == http.StatusOK && !isPersonal && (r.hasValidator() || slices.Contains(assetTypes, r.Type) || r.Headers["last-modified"] != "")
}

// hasValidator says whether any change of the body would show in the headers.
// A file's time counts in whole seconds, and reproducible builds set it to a day before the year 2000.
func (r Response) hasValidator() bool {
	modified, err := http.ParseTime(r.Headers["last-modified"])
	if err != nil {
		return r.Headers["etag"] != ""
	}
	return modified.Year() > 2000 && time.Since(modified) > 2*time.Second
}
