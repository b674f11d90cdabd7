package crawl

import (
	"fmt"
	"maps"
	"slices"

	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/crawl/baseline"
	"agent-browser/internal/crawl/frontier"
)

// Why a control is not judged.
const (
	blocked    = "whose writes were blocked"
	signsOut   = "that would sign out"
	outOfReach = "that could not be pressed"
	tooMany    = "beyond the limit for one page"
)

const (
	mostExamples = 3
	// A change to a shared style reaches every line of a page.
	mostChangesOfAPage = 5
)

// Result is what a crawl found.
type Result struct {
	Pages []Page `json:"pages"`
	// Reached counts the pages that answered, and could be read.
	Reached  int       `json:"reached"`
	Problems []Problem `json:"problems"`
	// Accepted counts the problems that the baseline knows.
	Accepted  int       `json:"accepted,omitempty"`
	Pressed   int       `json:"pressed,omitempty"`
	NotJudged []Control `json:"notJudged,omitempty"`
	Skipped   []Skip    `json:"skipped,omitempty"`
	Notes     []string  `json:"notes,omitempty"`
}

// Page is one that was visited.
type Page struct {
	Path   string `json:"path"`
	Status int    `json:"status"`
	// Files are those of the project's scripts that it loaded.
	Files []string `json:"files,omitempty"`
}

// Control is one that a crawl has not judged.
type Control struct {
	Name   string `json:"name"`
	Page   string `json:"page"`
	Reason string `json:"reason"`
	// Write is the first that was blocked.
	Write string `json:"write,omitempty"`
}

// Skip counts the links that were not followed for one reason.
type Skip struct {
	Reason   string   `json:"reason"`
	Count    int      `json:"count"`
	Examples []string `json:"examples"`
}

// result also gives the crawl as a baseline.
func (cr *crawler) result() (*Result, *baseline.File) {
	r, stored := &Result{Pages: []Page{}, Problems: []Problem{}}, &baseline.File{Pages: map[string][]baseline.Node{}}
	byKey := map[string]int{}
	for _, v := range cr.visits {
		if v.skipped != "" {
			cr.frontier.Skipped[v.skipped] = append(cr.frontier.Skipped[v.skipped], v.URL)
		}
		if v.skipped != "" || !v.isOwn {
			continue
		}
		path := pathOf(v.URL)
		r.Pages, r.Pressed = append(r.Pages, Page{path, v.status, v.files}), r.Pressed+v.presses
		if v.reached {
			r.Reached, stored.Pages[cr.keyOf(v)] = r.Reached+1, v.nodes
		}
		for _, c := range v.unjudged {
			c.Page = path
			r.NotJudged = append(r.NotJudged, c)
		}
		for _, p := range withFewChanges(v.problems) {
			p.key = cr.mask(p.key)
			stored.Problems = append(stored.Problems, p.key)
			r.add(p, v, byKey, cr.baseline)
		}
	}
	cr.addLostPages(r)
	for _, reason := range frontier.Reasons {
		if links := cr.frontier.Skipped[reason]; len(links) > 0 {
			skip := Skip{Reason: reason, Count: len(links)}
			for _, link := range links[:min(len(links), mostExamples)] {
				skip.Examples = append(skip.Examples, text.Clip(urls.Relative(link, cr.visits[0].URL), 80))
			}
			r.Skipped = append(r.Skipped, skip)
		}
	}
	if cr.login.failure != nil {
		r.Notes = append(r.Notes, "the app replaced a token, and the session may have to sign in again: "+cr.login.failure.Error())
	}
	slices.SortStableFunc(r.Problems, func(a, b Problem) int { return rank(a) - rank(b) })
	return r, stored
}

// rank puts causes before their symptoms.
func rank(p Problem) int {
	if p.Kind == Change {
		return 2
	}
	return -slices.Index([]string{Dead, Login, Error, Status, Failed, Build}, p.Kind)
}

func withFewChanges(problems []Problem) (kept []Problem) {
	changes := 0
	for _, p := range problems {
		if p.Kind == Change {
			changes++
		}
		if p.Kind != Change || changes <= mostChangesOfAPage {
			kept = append(kept, p)
		}
	}
	if more := changes - mostChangesOfAPage; more > 0 {
		kept = append(kept, Problem{Kind: Change, Message: text.Count(more, "more change"), key: fmt.Sprint("more ", more)})
	}
	return kept
}

func (r *Result) add(p Problem, v *visit, byKey map[string]int, known *baseline.File) {
	if known != nil && slices.Contains(known.Problems, p.key) {
		if _, counted := byKey[p.key]; !counted {
			r.Accepted, byKey[p.key] = r.Accepted+1, -1
		}
		return
	}
	// Each such page has a key of its own in a baseline, but many share one cause.
	if p.Kind == Login {
		p.key = p.Message
	}
	if _, has := byKey[p.key]; !has {
		byKey[p.key], r.Problems = len(r.Problems), append(r.Problems, p)
	}
	shared := &r.Problems[byKey[p.key]]
	if !slices.Contains(shared.Pages, pathOf(v.URL)) {
		shared.Pages = append(shared.Pages, pathOf(v.URL))
	}
	for _, from := range v.LinkedFrom {
		if (p.Kind == Status || p.Kind == Failed && !v.reached) && !slices.Contains(shared.LinkedFrom, pathOf(from.URL)) {
			shared.LinkedFrom = append(shared.LinkedFrom, pathOf(from.URL))
		}
	}
}

// addLostPages names those of the baseline to which no link leads any more.
func (cr *crawler) addLostPages(r *Result) {
	if cr.baseline == nil || len(r.Problems) > 0 || len(cr.frontier.Skipped[frontier.OverLimit])+len(cr.frontier.Skipped[frontier.Sampled]) > 0 {
		return
	}
	lost := slices.DeleteFunc(slices.Sorted(maps.Keys(cr.baseline.Pages)), func(path string) bool {
		return cr.frontier.Has(urls.Origin(cr.visits[0].URL)+path) || slices.ContainsFunc(cr.visits, func(v *visit) bool { return cr.keyOf(v) == path })
	})
	if len(lost) > 0 {
		r.Notes = append(r.Notes, "no link leads any more to "+text.List(lost, mostExamples))
	}
}

// Accept takes problems off the list, and counts them.
func (r *Result) Accept(isAccepted func(Problem) bool) {
	before := len(r.Problems)
	r.Problems = slices.DeleteFunc(r.Problems, isAccepted)
	r.Accepted += before - len(r.Problems)
}

// PagesOf counts the pages that have any of some problems.
func PagesOf(problems []Problem) int {
	pages := map[string]bool{}
	for _, p := range problems {
		for _, path := range p.Pages {
			pages[path] = true
		}
	}
	return len(pages)
}
