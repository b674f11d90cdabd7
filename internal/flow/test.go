package flow

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser"
	"agent-browser/internal/command"
	"agent-browser/internal/command/loop"
	"agent-browser/internal/flow/results"
)

const mostRepeats = 1000

// Test runs flows, in a browser of its own, so that no interactive session is disturbed.
type Test struct {
	Paths   []string `arg:"" optional:"" sep:"none" placeholder:"PATH" help:"Flows, or folders to search (default: this one)."`
	BaseURL string   `placeholder:"URL" help:"What a /path is relative to."`
	Workers int      `placeholder:"N" help:"How many at once (default: one for each core, and at least 2)."`
	Shard   string   `placeholder:"I/N" help:"Run only the Ith of N parts."`
	Repeat  int      `placeholder:"N" help:"Run each N times."`
	results.Reports
	LCOV            string   `name:"lcov" placeholder:"FILE" help:"Write which of the project's lines ran in the browser."`
	UpdateBaselines bool     `help:"Update the baselines of screenshot --baseline."`
	Connect         string   `placeholder:"URL" help:"Use a Playwright server's browser."`
	CDPHeader       []string `sep:"none" placeholder:"'NAME: VALUE'" help:"A header for --connect."`
	Headed          bool     `help:"Show the browser's windows."`
	Timeout         int      `placeholder:"MS" help:"The timeout of a line that has none."`
	loop.Serving
	command.Output

	shard Shard
}

// Check implements the dispatcher's check of usage.
func (t *Test) Check() error {
	_, err := fmt.Sscanf(cmp.Or(t.Shard, "1/1")+"\n", "%d/%d\n", &t.shard.Index, &t.shard.Count)
	switch {
	case err != nil || t.shard.Index < 1 || t.shard.Index > t.shard.Count:
		return fault.New(fault.Usage, "%s is not a shard", text.Quote(t.Shard)).WithHint("as in --shard 1/3")
	case t.Workers < 0 || t.Workers > mostWorkers || t.Repeat < 0 || t.Repeat > mostRepeats || t.Timeout < 0:
		return fault.New(fault.Usage, "--workers must be from 1 to %d, --repeat from 1 to %d, and --timeout above 0", mostWorkers, mostRepeats).WithHint("leave them out for the defaults")
	}
	return t.Reports.Check()
}

// RunLocally implements command.Local.
func (t *Test) RunLocally(ctx context.Context, here command.Surroundings) (command.Result, error) {
	if err := t.Begin(); err != nil {
		return nil, err
	}
	summary, err := t.run(ctx, here)
	written := t.Write(summary, err)
	if summary == nil {
		return nil, cmp.Or(err, written)
	}
	if err = cmp.Or(err, written); err == nil && summary.Failed > 0 {
		err = flowsFailed(summary)
	}
	return summary, err
}

func flowsFailed(summary *results.Summary) error {
	count := text.Count(summary.Failed, "flow")
	if cause := summary.CommonCause(); cause != "" {
		return fault.New(fault.TestFailed, "%s failed, because %s", count, cause).WithHint("see the first failure")
	}
	return fault.New(fault.TestFailed, "%s failed", count).WithHint("see the report at each failed line; an expected error is allowed by `%s TEXT`", allowError)
}

// run returns an error for a run that did not come to its end. The summary is nil if it never began.
func (t *Test) run(ctx context.Context, here command.Surroundings) (*results.Summary, error) {
	here.Settings.BaseURL, here.Settings.Timeout = cmp.Or(t.BaseURL, here.Settings.BaseURL), cmp.Or(t.Timeout, here.Settings.Timeout)
	here.Settings.Headless = !t.Headed
	suite, err := Load(here.Caller, t.Paths, t.shard)
	if err != nil {
		return nil, err
	} else if suite.Found == 0 {
		return nil, fault.New(fault.TestFailed, "no flow was found").WithHint("write one with `agent-browser flow save FILE`")
	}
	staging := StageOptions{Serving: t.Serving, AppURL: suite.AppURL}
	if t.Connect != "" {
		staging.Attach = browser.Attach{Route: browser.ViaServer, Endpoint: t.Connect, Headers: strings.Join(t.CDPHeader, "\n")}
	}
	stage, err := NewStage(ctx, here, staging)
	if err != nil {
		return nil, err
	}
	defer stage.Close()
	if t.LCOV != "" {
		if err := stage.keepCoverage(ctx, t.LCOV); err != nil {
			return nil, err
		}
	}
	total := suite.Len() * max(t.Repeat, 1)
	defer here.Terminal.Progress("running " + text.Count(total, "flow"))()
	summary, err := suite.Run(ctx, stage, Options{Workers: t.Workers, Repeat: t.Repeat, UpdateBaselines: t.UpdateBaselines, Evidence: t.Evidence(), OnResult: t.progress(here, total)})
	if t.LCOV != "" && err == nil {
		err = stage.writeCoverage(ctx, t.LCOV)
	}
	return summary, cmp.Or(err, stage.Failure())
}

// progress prints each flow as it ends.
func (t *Test) progress(here command.Surroundings, total int) func(*results.Result) {
	var sofar results.Summary
	return func(done *results.Result) {
		sofar.Add(done)
		here.Terminal.SetStatus(fmt.Sprintf("%s, %d to go", sofar.Text(), total-len(sofar.Flows)))
		if !t.JSON {
			_ = here.Terminal.Print(done.Brief()...) // the summary's own write tells of a broken output
		}
	}
}
