package command

import (
	"cmp"
	"context"
	"errors"
	"time"

	"agent-browser/actions"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/config"
	"agent-browser/internal/page"
	"agent-browser/session"
	"agent-browser/state"
)

// However short the caller's timeout, a large page needs a moment to be read.
const leastReadLimit = 2 * time.Second

// Reporting are the flags of the commands that print a report.
type Reporting struct {
	NoState bool `json:"noState,omitempty" help:"Leave out the page."`
	Diff    bool `json:"diff,omitempty" help:"Show only what changed since the last report."`
	Strict  bool `json:"strict,omitempty" help:"Fail on a new error."`
	Size
}

func (c *Call) reportOptions(flags Reporting) state.Options {
	options := state.Options{NoState: flags.NoState, Diff: flags.Diff, Strict: flags.Strict || c.Strict, Full: flags.Full, Reveal: flags.Reveal, MaxChars: c.sized.MaxChars}
	if len(c.Settings.IgnoreErrors) > 0 {
		options.Ignore, _ = config.Matcher(c.Settings.IgnoreErrors) // checked when the settings were read
	}
	return options
}

// beginSteps marks the start of an open or an act, to which later commands look back.
func (c *Call) beginSteps() {
	c.live.requestMark = c.view().LastRequestID()
	c.markServerLog()
}

// report reads the page unless that has been done, and writes the report, on failure too.
func (c *Call) report(ctx context.Context, tree *state.Tree, outcome state.Outcome, options state.Options) (Result, error) {
	view := c.view()
	outcome.Failure = c.explain(ctx, outcome.Failure)
	readAs := func(how page.Reading) {
		if ctx.Err() == nil {
			var err error
			tree, err = c.read(ctx, how)
			outcome.Failure = cmp.Or(outcome.Failure, err)
		}
	}
	switch {
	case tree != nil:
	case options.Full || options.Scope != nil:
		readAs(page.Thorough)
	default:
		readAs(page.ForReport)
	}
	// What an interrupted caller never reads must not count as shown.
	if _, err := view.Current(); err != nil || ctx.Err() != nil {
		if outcome.Steps == nil || view.Lost() != nil || ctx.Err() != nil {
			return nil, cmp.Or(outcome.Failure, err, ctx.Err())
		}
	}
	if progress := view.Progress(); progress.Navigating && tree == nil {
		outcome.Pending = append(outcome.Pending, progress.Pending...)
	}
	outcome.Failure, options.ServerLog = cmp.Or(c.serverDeath(), outcome.Failure), c.live.serverLog
	writing, cancel := context.WithTimeout(ctx, 2*actions.StepLimit)
	defer cancel()
	report := view.Report(writing, tree, outcome, options)
	if report.Failure != nil {
		return report, report.Failure
	}
	return report, nil
}

// read returns no tree and no error for a page that a dialog or a navigation has frozen.
func (c *Call) read(ctx context.Context, how page.Reading) (*state.Tree, error) {
	view := c.view()
	for tries := 0; ; tries++ {
		reading, cancel := context.WithTimeout(ctx, max(c.limit(actions.StepLimit), leastReadLimit))
		tree, err := view.Read(reading, how)
		cancel()
		switch {
		case fault.Is(err, fault.DialogOpen), errors.Is(err, session.ErrDocumentGone) && view.Progress().Navigating:
			return nil, nil
		case !errors.Is(err, session.ErrDocumentGone) || tries == 3:
			return tree, c.explain(ctx, err)
		}
	}
}

// stillPending names what the last step set off and has not ended.
func (c *Call) stillPending() []string {
	progress := c.view().Progress()
	return append(progress.Pending, progress.Streaming...)
}
