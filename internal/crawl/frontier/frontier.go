// Package frontier decides which of a site's links a crawl follows.
package frontier

import (
	"net/url"
	"slices"
	"strings"

	"agent-browser/internal/base/urls"
	"agent-browser/internal/page"
)

// Why a link is skipped.
const (
	OtherOrigin = "to other origins"
	Download    = "to downloads"
	Unsafe      = "that would sign out, delete or unsubscribe"
	Sampled     = "like others that were visited"
	OverLimit   = "beyond --max-pages"
)

// Reasons are in the order in which they are told.
var Reasons = []string{OverLimit, Unsafe, Sampled, Download, OtherOrigin}

const (
	// Pages whose URLs differ only in ids are one page with other data. Those that differ in a name may be too.
	mostByID, mostByName = 3, 25
	// Filters and orders combine without end.
	mostByQuery   = 10
	mostReferrers = 3
	deepestPath   = 12
)

// Page is one that is to be visited.
type Page struct {
	URL string
	// LinkedFrom are the first pages that link to it.
	LinkedFrom []*Page
}

// Frontier is the pages of one origin, in the order in which they were found.
type Frontier struct {
	Pages []*Page
	// Skipped lists the distinct links for each of the Reasons.
	Skipped map[string][]string

	origin   string
	mostAll  int
	known    map[string]*Page
	patterns map[string]int
}

// New starts at a URL, which is visited whatever it says.
func New(start string, mostPages int) *Frontier {
	f := &Frontier{Skipped: map[string][]string{}, origin: urls.Origin(start), mostAll: mostPages, known: map[string]*Page{}, patterns: map[string]int{}}
	f.Pages = []*Page{{URL: start}}
	if parsed, err := url.Parse(start); err == nil {
		f.known[keyOf(parsed)] = f.Pages[0]
	}
	return f
}

// keyOf is the same for two ways to write a page's URL.
func keyOf(address *url.URL) string {
	query := address.Query()
	for name := range query {
		if strings.HasPrefix(name, "utm_") {
			delete(query, name)
		}
	}
	path := strings.TrimSuffix(strings.TrimSuffix(address.Path, "/index.html"), "/")
	return address.Scheme + "://" + address.Host + path + "?" + query.Encode() + "#" + strings.Trim(address.Fragment, "/!")
}

// Has says whether a link to the URL has been met.
func (f *Frontier) Has(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	_, has := f.known[keyOf(parsed)]
	return has
}

// Claim notes that a visit to a page ended at a URL, and says whether no other page of the crawl is that one.
func (f *Frontier) Claim(visited *Page, ended string) bool {
	parsed, err := url.Parse(ended)
	if err != nil {
		return false
	}
	if f.known[keyOf(parsed)] == nil {
		f.known[keyOf(parsed)] = visited
	}
	return f.known[keyOf(parsed)] == visited
}

// Add takes a link on a page.
func (f *Frontier) Add(from *Page, link page.Link) {
	address, err := url.Parse(link.URL)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return
	}
	if link.IsAnchor {
		address.Fragment, address.RawFragment = "", ""
	}
	key := keyOf(address)
	found, isKnown := f.known[key]
	if !isKnown {
		if reason := f.whyNot(address, link); reason != "" {
			f.Skipped[reason] = append(f.Skipped[reason], address.String())
		} else {
			found = &Page{URL: address.String()}
			f.Pages = append(f.Pages, found)
		}
		f.known[key] = found
	}
	if found != nil && found != from && len(found.LinkedFrom) < mostReferrers && !slices.Contains(found.LinkedFrom, from) {
		found.LinkedFrom = append(found.LinkedFrom, from)
	}
}

func (f *Frontier) whyNot(address *url.URL, link page.Link) string {
	byID, byName, depth := patternsOf(address)
	switch {
	case urls.Origin(address.String()) != f.origin:
		return OtherOrigin
	case link.Writes || IsUnsafeURL(address.String()) || unsafeWords().MatchString(link.Text):
		return Unsafe
	case link.Download || downloadPath().MatchString(address.Path):
		return Download
	case f.patterns[byID] >= mostByID || f.patterns[byName] >= mostByName || strings.HasSuffix(byName, "?") && f.patterns[byName] >= mostByQuery || depth > deepestPath:
		return Sampled
	case len(f.Pages) >= f.mostAll:
		return OverLimit
	}
	f.patterns[byID]++
	f.patterns[byName]++
	return ""
}
