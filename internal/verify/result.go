package verify

import (
	"path"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/coverage/verdict"
	"agent-browser/internal/crawl"
	"agent-browser/internal/flow/results"
)

// Result is the verdict, and what it rests on.
type Result struct {
	Verified bool `json:"verified"`
	// Coverage is nil outside git. NoCoverage says why no line was judged.
	Coverage   *verdict.Verdict `json:"coverage,omitempty"`
	NoCoverage string           `json:"noCoverage,omitempty"`
	Flows      *results.Summary `json:"flows"`
	// Pages holds the problems that count, and Elsewhere those on pages that use no changed file.
	Pages     *crawl.Result   `json:"pages"`
	Elsewhere []crawl.Problem `json:"elsewhere,omitempty"`
	// Server says how the dev server itself has failed.
	Server *fault.Error `json:"server,omitempty"`
}

func (r *Result) countsEveryPage() bool {
	return r.NoCoverage != "" || r.Coverage.ConcernsEveryPage() || r.Pages.Reached == 0
}

func (r *Result) neverRan() []verdict.Stretch {
	if r.Coverage == nil {
		return nil
	}
	return r.Coverage.NeverRan
}

func (r *Result) conclude() {
	if !r.countsEveryPage() {
		r.Pages.Problems = slices.DeleteFunc(r.Pages.Problems, func(p crawl.Problem) bool {
			if r.comesFromChange(p) {
				return false
			}
			r.Elsewhere = append(r.Elsewhere, p)
			return true
		})
	}
	r.Verified = r.Pages.Reached > 0 && len(r.Pages.Problems)+r.Flows.Failed+len(r.neverRan()) == 0 && r.Server == nil
}

// comesFromChange also counts a problem that names a changed file, since a file that is broken may never be loaded.
func (r *Result) comesFromChange(p crawl.Problem) bool {
	changed := r.Coverage.Judged
	return p.Kind == crawl.Build ||
		slices.ContainsFunc(changed, func(file string) bool { return strings.Contains(p.Message+" "+p.Source, path.Base(file)) }) ||
		slices.ContainsFunc(r.Pages.Pages, func(page crawl.Page) bool {
			return (slices.Contains(p.Pages, page.Path) || slices.Contains(p.LinkedFrom, page.Path)) &&
				slices.ContainsFunc(page.Files, func(file string) bool { return slices.Contains(changed, file) })
		})
}

func (r *Result) failure() error {
	var reasons, steps []string
	add := func(applies bool, reason, step string) {
		if applies {
			reasons, steps = append(reasons, reason), append(steps, step)
		}
	}
	add(r.Flows.Failed > 0, text.Count(r.Flows.Failed, "flow")+" failed", "run a flow with `test FILE`")
	add(r.Pages.Reached == 0, "no page could be reached", "start the app or give --serve CMD, and sign in first if it needs that")
	add(r.Pages.Reached > 0 && len(r.Pages.Problems) > 0, "pages have problems", "look at a page with `open PATH`")
	add(r.Server != nil, "the dev server failed", "read its output above")
	add(len(r.neverRan()) > 0, "changed code never ran", "reach those lines with `act` (`mock` can force a failure)")
	if reasons == nil {
		return nil
	}
	return fault.New(fault.NotVerified, "%s", strings.Join(reasons, "; ")).WithHint("%s; then run `verify` again", strings.Join(steps, "; "))
}
