// Package crawl visits every page of an app that links reach, and gathers what is wrong with them.
//
// Its workers are sessions of their own, which it drives with the same commands as an agent would.
package crawl

import (
	"cmp"
	"context"
	"time"

	"agent-browser/actions"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/command"
	"agent-browser/internal/crawl/baseline"
	"agent-browser/internal/report"
	"agent-browser/wait"
)

const (
	defaultPages, mostPages = 200, 10000
	longestCrawl            = 2 * time.Hour
)

// Flags are those that verify takes too.
type Flags struct {
	Click          bool   `json:"click,omitempty" help:"Also press buttons, tabs and menu items, with writes blocked."`
	A11y           bool   `name:"a11y" json:"a11y,omitempty" help:"Also check axe-core's rules."`
	Baseline       string `placeholder:"FILE" json:"baseline,omitempty" help:"Fail only on what differs from this stored crawl."`
	UpdateBaseline bool   `json:"updateBaseline,omitempty" help:"Write the baseline, accepting the pages as they are."`
	MaxPages       int    `placeholder:"N" json:"maxPages,omitempty" help:"The most pages to visit (default 200)."`
	Force          bool   `json:"force,omitempty" help:"Crawl an app that is not on this machine, or with your own browser's login."`
}

// Check finds bad usage.
func (f *Flags) Check() error {
	switch {
	case f.UpdateBaseline && f.Baseline == "":
		return command.Usage("--update-baseline needs a file to write").WithHint("add --baseline FILE")
	case f.MaxPages < 0 || f.MaxPages > mostPages:
		return command.Usage("--max-pages must be from 1 to %d, not %d", mostPages, f.MaxPages).WithHint("leave it out for the default")
	}
	return nil
}

// Crawl is the command.
type Crawl struct {
	URL string `arg:"" optional:"" placeholder:"URL" json:"url,omitempty" help:"Where to start (default: the session's page, or the base URL)."`
	Flags
	command.Size
	command.Common
}

// Duration implements command.Lasting. Each page has a limit of its own.
func (*Crawl) Duration(time.Duration) time.Duration { return longestCrawl }

// Run implements the command.
func (o *Crawl) Run(ctx context.Context, c *command.Call) (*Result, error) {
	start, err := o.start(c)
	if err != nil {
		return nil, err
	}
	if c.View() != nil {
		if pending := wait.Rebuild(ctx, c.Session(), c.Host.Saves, cmp.Or(c.Timeout, actions.NavigationLimit)); pending != "" {
			return nil, report.StillRebuilding(pending)
		}
	}
	cr := newCrawler(c, o.Flags, start)
	file := home.Resolve(c.Dir, o.Baseline)
	// A file of another kind is not overwritten.
	if o.Baseline != "" && (!o.UpdateBaseline || files.Exists(file)) {
		if cr.baseline, err = baseline.Read(file); err != nil {
			return nil, err
		}
	}
	if o.UpdateBaseline {
		cr.baseline = nil
	}
	if err := cr.run(ctx); err != nil {
		return nil, err
	}
	result, stored := cr.result()
	if o.UpdateBaseline && result.Reached > 0 {
		result.Accept(func(Problem) bool { return true })
		result.Notes = append(result.Notes, "wrote the baseline "+home.Shown(c.Dir, file))
		return result, stored.Write(file)
	}
	if len(result.Problems) > 0 {
		return result, fault.New(fault.PagesFailed, "the crawl found %s", text.Count(len(result.Problems), "problem")).
			WithHint("look at one with `agent-browser open PATH`; --baseline FILE --update-baseline accepts them all")
	}
	return result, nil
}

func (o *Crawl) start(c *command.Call) (string, error) {
	paths := c.Paths()
	if urls.Origin(paths.Current) == "" {
		paths.Current = ""
	}
	if o.URL+paths.Current+paths.Base == "" {
		return "", command.Usage("there is no app to crawl").WithHint("give its URL, open it first, or set baseURL")
	}
	start, err := paths.Resolve(cmp.Or(o.URL, paths.Current, paths.Base))
	switch {
	case err != nil:
		return "", err
	case urls.Origin(start) == "":
		return "", command.Usage("%s is not a page of a web server", text.Quote(start)).WithHint("serve the files, and give the server's URL")
	case o.Force:
	case !urls.IsLocal(start):
		return "", fault.New(fault.NotAuthorized, "%s is not on this machine, and loading its pages may have side effects", urls.Origin(start)).WithHint("add --force if that is safe")
	case c.View() != nil && c.Session().Browser.Guest() != nil:
		return "", fault.New(fault.NotAuthorized, "the session has your own browser's login, and loading its pages may have side effects").WithHint("add --force if that is safe")
	}
	return start, nil
}
