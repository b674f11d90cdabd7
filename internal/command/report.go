package command

import (
	"cmp"
	"context"
	"errors"
	"time"

	"agent-browser/actions"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser"
	"agent-browser/internal/config"
	"agent-browser/internal/finding"
	"agent-browser/internal/page"
	"agent-browser/internal/report"
	"agent-browser/state"
)

const (
	// However short the caller's timeout, a large page needs a moment to be read.
	leastReadLimit = 2 * time.Second
	// recoveryLimit bounds what follows a handler: freeing a stuck page, or gathering a report's evidence.
	recoveryLimit = 10 * time.Second
	mostRereads   = 3
)

func (c *Call) reportOptions(command any, request Request) report.Options {
	options := report.Options{Budget: c.size.budget(c.Settings), WithElements: request.JSON, Strict: request.Strict, Began: time.Now()}
	if has, ok := command.(interface{ reporting() Reporting }); ok {
		flags := has.reporting()
		options.NoState, options.Diff, options.Strict = flags.NoState, flags.Diff, options.Strict || flags.Strict
	}
	if len(c.Settings.IgnoreErrors) > 0 {
		matches, _ := config.Matcher(c.Settings.IgnoreErrors) // checked when the settings were read
		// A pattern may have been copied from a masked report.
		options.Ignore = func(headline string) bool {
			return matches(headline) || c.View() != nil && matches(c.Session().Secrets.Text(headline))
		}
	}
	if len(c.Settings.IgnoreFindings) > 0 {
		matches, _ := config.Matcher(c.Settings.IgnoreFindings) // checked when the settings were read
		options.IgnoreFinding = func(f finding.Finding) bool {
			// A ref differs from one run to the next.
			f.IsRef = false
			return matches(f.String()) || c.View() != nil && matches(c.Session().Secrets.Text(f.String()))
		}
	}
	return options
}

// buildReport reads the page unless that has been done, and gathers the report, on failure too.
func (c *Call) buildReport(ctx context.Context, outcome report.Outcome) (Result, error) {
	s := c.Session()
	if outcome.Tree == nil && ctx.Err() == nil && !isBrowserFailure(outcome.Failure) {
		var err error
		outcome.Tree, err = c.read(ctx)
		outcome.Failure = cmp.Or(outcome.Failure, err)
	}
	// What an interrupted caller never reads must not count as shown.
	if _, err := s.Current(); err != nil && outcome.Steps == nil || s.Lost() != nil || ctx.Err() != nil {
		return nil, cmp.Or(outcome.Failure, err, ctx.Err())
	}
	if progress := s.Progress(); progress.Navigating && outcome.Tree == nil {
		outcome.Pending = append(outcome.Pending, progress.Pending...)
	}
	outcome.Failure, c.Report.ServerLog = cmp.Or(c.Slot.TakeServerDeath(), outcome.Failure), c.Slot.ServerLog
	ctx, cancel := context.WithTimeout(ctx, recoveryLimit)
	defer cancel()
	built := report.Build(ctx, c.View(), outcome, c.Report)
	if built.Failure != nil {
		return built, built.Failure
	}
	return built, nil
}

// isBrowserFailure says whether asking the browser for more would only make the caller wait.
func isBrowserFailure(err error) bool { return fault.Is(err, fault.BrowserFailed) }

// read returns no tree and no error for a page that a dialog or a navigation has frozen.
func (c *Call) read(ctx context.Context) (*state.Tree, error) {
	how := page.ForReport
	if c.Report.IsFull() || c.Report.Scope != nil {
		how = page.Thorough
	}
	for tries := 0; ; tries++ {
		reading, cancel := context.WithTimeout(ctx, max(cmp.Or(c.Timeout, actions.StepLimit), leastReadLimit))
		tree, err := c.View().Read(reading, how)
		cancel()
		switch {
		case fault.Is(err, fault.DialogOpen), errors.Is(err, browser.ErrDocumentGone) && c.Session().Progress().Navigating:
			return nil, nil
		case !errors.Is(err, browser.ErrDocumentGone) || tries == mostRereads:
			return tree, c.explain(ctx, err)
		}
	}
}
