package page

import (
	"context"
	_ "embed"
)

//go:generate go run agent-browser/internal/dev/bundle script src/crawl/main.ts generated/crawl.js
//go:embed generated/crawl.js
var crawlBundle string

// CrawlCalls are the functions of the crawl script, which joins the agent of a document when it is first needed.
type CrawlCalls struct {
	// Links lists the document's links, hidden ones too.
	Links func(ctx context.Context) ([]Link, error)
	// Looks measures lines of the tree, and reads their main styles. A line that only groups others has no styles and no box.
	Looks func(ctx context.Context, lines []TreeLine) ([]Look, error)
}

// TreeLine is enough of a Node to find what draws it.
type TreeLine struct {
	ID   int    `json:"id"`
	Name string `json:"name"`
}

// Link is where a link leads, and what it says.
type Link struct {
	URL      string `json:"url"`
	Text     string `json:"text"`
	Download bool   `json:"download"`
	// Writes means that a script turns it into a request other than GET.
	Writes bool `json:"writes"`
	// IsAnchor means that its fragment names a place in the document, and so is no route.
	IsAnchor bool `json:"isAnchor"`
}

// Look is an element's box in its document, and its main styles.
type Look struct {
	X      int               `json:"x"`
	Y      int               `json:"y"`
	Width  int               `json:"width"`
	Height int               `json:"height"`
	Styles map[string]string `json:"styles,omitempty"`
}

// CrawlScript adds the CrawlCalls to the agent of the world in which it runs.
func CrawlScript() string { return crawlBundle + SourceURL }

// CrawlCalls work once CrawlScript has run in the document.
func (a *Agent) CrawlCalls() *CrawlCalls {
	calls := &CrawlCalls{}
	a.bind(calls)
	return calls
}
