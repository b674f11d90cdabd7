package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"agent-browser/internal/audit"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/browser"
	"agent-browser/internal/crawl/baseline"
	"agent-browser/internal/crawl/frontier"
	"agent-browser/internal/page"
	"agent-browser/internal/report"
	"agent-browser/session"
	"agent-browser/state"
)

const mostNodes = 3000

// visit loads a page, and checks it.
func (w *worker) visit(ctx context.Context, v *visit) error {
	opened, failure := w.load(ctx, v.URL)
	if failure == nil && w.arrive(v, opened) {
		var late *report.Report
		late, failure = w.catchUp(ctx)
		// A router may send a visitor on to the login only after it has asked the server.
		if failure == nil && w.arrive(v, late) {
			v.problems = append(problemsIn(opened, v.ended), problemsIn(late, v.ended)...)
			failure = fault.From(w.check(ctx, v))
		}
	}
	w.noteFiles(ctx, v)
	if failure == nil && v.reached && w.Baseline != "" {
		failure = w.compare(ctx, v)
	}
	return w.survive(ctx, v, failure, nil)
}

// survive makes a failure the page's problem, and replaces the worker's browser context, unless the crawl itself has failed.
func (w *worker) survive(ctx context.Context, v *visit, failure *fault.Error, repeat []string) error {
	if failure == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	if slices.Contains([]fault.Code{fault.NotInstalled, fault.ServerFailed, fault.Usage}, failure.Code) {
		return failure
	}
	message := strings.ReplaceAll(failure.Message, v.URL, "it")
	v.problems = append(v.problems, Problem{Kind: Failed, Message: message, Repeat: repeat, key: fmt.Sprint(failure.Code, " ", pathOf(v.URL))})
	if failure.Code != fault.NavigationFailed {
		w.close(ctx)
	}
	return nil
}

// arrive notes where a load ended, and says whether that is a page to check.
func (w *worker) arrive(v *visit, done *report.Report) bool {
	tab, err := w.session().Current()
	if err != nil {
		return true // the next call says why
	}
	at := tab.Location()
	v.ended, v.status, v.reached = at.URL, at.Status, false
	dev, _ := tab.DevServer()
	w.locked(func() { w.compiles = w.compiles || dev.Document != "" })
	switch {
	case len(done.Events.Downloads) > 0:
		v.skipped = frontier.Download
	case frontier.IsLogin(at.URL) && !frontier.IsLogin(v.URL) && !urls.SamePage(v.URL, at.URL):
		login, _, _ := strings.Cut(urls.Relative(at.URL, v.URL), "?")
		v.problems = []Problem{{Kind: Login, Message: "redirected to the login at " + login, key: "login " + pathOf(v.URL)}}
	case urls.Origin(at.URL) != urls.Origin(v.URL):
		v.skipped = frontier.OtherOrigin
	case at.Status >= http.StatusBadRequest:
		v.problems = append([]Problem{{Kind: Status, Message: strconv.Itoa(at.Status), key: fmt.Sprint(at.Status, " ", pathOf(v.URL))}}, causesIn(done, at)...)
	default:
		v.reached = true
	}
	return v.reached
}

func crawlCalls(ctx context.Context, d *session.Document) (*page.CrawlCalls, error) {
	return d.CrawlCalls(), d.Load(ctx, "crawl", page.CrawlScript())
}

func readLinks(ctx context.Context, tree *state.Tree) (links []page.Link, err error) {
	for i, d := range tree.Documents() {
		calls, err := crawlCalls(ctx, d)
		var own []page.Link
		if err == nil {
			own, err = calls.Links(ctx)
		}
		if err != nil && i == 0 {
			return nil, err
		}
		links = append(links, own...)
	}
	return links, nil
}

func (w *worker) check(ctx context.Context, v *visit) error {
	err := w.look(ctx, func(ctx context.Context, view *state.View, tree *state.Tree) (err error) {
		if len(tree.Nodes) == 0 && tree.BuildError == nil && len(v.problems) == 0 {
			v.problems = append(v.problems, Problem{Kind: Failed, Message: "the page is blank", key: "blank " + pathOf(v.URL)})
		}
		if v.links, err = readLinks(ctx, tree); err == nil && w.Baseline != "" {
			v.nodes, err = readNodes(ctx, view, tree)
		}
		if err != nil || tree.BuildError != nil {
			return err
		}
		auditor := audit.Auditor{View: view, Ignore: w.call.Report.IgnoreFinding}
		var accessibility audit.Result
		if w.A11y {
			if accessibility, err = auditor.Accessibility(ctx); err != nil {
				return err
			}
		}
		layout, err := auditor.Layout(ctx, audit.Sweep{Widths: audit.UsualWidths})
		for _, f := range slices.Concat(layout.Findings, accessibility.Findings) {
			v.problems = append(v.problems, problemOfFinding(f))
		}
		// What a narrow window makes the page throw must not be laid to the next one.
		v.problems = append(v.problems, problemsIn(&report.Report{Errors: report.GatherErrors(ctx, view.Session, w.call.Report, true)}, v.ended)...)
		return err
	})
	// A page that leaves by itself has not failed.
	if errors.Is(err, browser.ErrDocumentGone) {
		return nil
	}
	return err
}

func (w *worker) noteFiles(ctx context.Context, v *visit) {
	if s := w.session(); s != nil {
		ctx, cancel := context.WithTimeout(ctx, readLimit)
		defer cancel()
		v.files = slices.Compact(slices.Sorted(slices.Values(slices.Concat(v.files, s.Counts.Files(ctx)))))
	}
}

// readNodes reads the top of a page for a baseline, with its secrets masked.
func readNodes(ctx context.Context, view *state.View, tree *state.Tree) ([]baseline.Node, error) {
	lines, top := tree.Nodes[:min(len(tree.Nodes), mostNodes)], tree.Documents()[0]
	asked, nodes := make([]page.TreeLine, len(lines)), make([]baseline.Node, len(lines))
	for i := range lines {
		if element := lines[i].Element(); element.Document == top {
			// Other lines have an element only at times, and must be measured in the same way each time.
			if asked[i].Name = lines[i].Name; lines[i].Kind != "" {
				asked[i].ID = element.ID
			}
		}
	}
	calls, err := crawlCalls(ctx, top)
	if err != nil {
		return nil, err
	}
	looks, err := calls.Looks(ctx, asked)
	view.Session.RememberCookies(ctx)
	mask := view.Session.Secrets.Finder().Text
	for i, look := range looks {
		facts := map[string]string{}
		if look.Styles != nil {
			facts = map[string]string{baseline.X: strconv.Itoa(look.X), baseline.Y: strconv.Itoa(look.Y), baseline.Width: strconv.Itoa(look.Width), baseline.Height: strconv.Itoa(look.Height)}
			maps.Copy(facts, look.Styles)
		}
		if lines[i].Kind != "" || len(lines[i].States) > 0 {
			// Two crawls may find the app on different ports.
			facts["state"] = cmp.Or(mask(strings.ReplaceAll(lines[i].StatesText(200), urls.Origin(tree.URL), "")), "plain")
		}
		nodes[i] = baseline.Node{Role: lines[i].Role, Name: mask(lines[i].Name), Depth: lines[i].Depth, Facts: facts}
	}
	return nodes, err
}

// compare loads the page a second time where that is needed to tell a change from what differs on every load.
func (w *worker) compare(ctx context.Context, v *visit) *fault.Error {
	var before []baseline.Node
	if !w.UpdateBaseline {
		var known bool
		if before, known = w.baseline.Pages[w.keyOf(v)]; !known || len(baseline.Changes(before, v.nodes)) == 0 {
			return nil
		}
	}
	_, failure := w.load(ctx, v.URL)
	if failure == nil {
		_, failure = w.catchUp(ctx)
	}
	if failure != nil {
		return failure
	}
	return fault.From(w.look(ctx, func(ctx context.Context, view *state.View, tree *state.Tree) error {
		second, err := readNodes(ctx, view, tree)
		if v.nodes = baseline.Steady(v.nodes, second); err == nil && !w.UpdateBaseline {
			for _, change := range baseline.Changes(before, v.nodes) {
				v.problems = append(v.problems, Problem{Kind: Change, Message: change, key: change})
			}
		}
		return err
	}))
}

// keyOf names a page in a baseline.
func (cr *crawler) keyOf(v *visit) string { return cr.mask(pathOf(v.URL)) }

func (cr *crawler) mask(text string) string {
	if cr.login.owner != nil {
		return cr.login.owner.Secrets.Text(text)
	}
	return cr.call.Secrets.Text(text)
}

func pathOf(address string) string { return urls.Relative(address, address) }
