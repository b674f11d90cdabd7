package loop

import (
	"context"

	"agent-browser/internal/command"
	"agent-browser/internal/flow/export"
	"agent-browser/internal/report"
	"agent-browser/internal/target"
	"agent-browser/session"
)

// State reports the page as it is now.
type State struct {
	Scope       string `placeholder:"TARGET" json:"scope,omitempty" help:"Only this part of the page."`
	Text        bool   `json:"text,omitempty" help:"Readable text in place of the tree."`
	Interactive bool   `short:"i" json:"interactive,omitempty" help:"A flat list of the controls."`
	command.Reporting
	command.Common
}

// Check finds bad usage.
func (s *State) Check() error {
	if s.Text && (s.Interactive || s.Diff) {
		return command.Usage("--text does not go with --interactive or --diff").WithHint("give one")
	}
	return target.Check(s.Scope)
}

// Perform implements command.Reporter.
func (s *State) Perform(ctx context.Context, c *command.Call) (report.Outcome, error) {
	c.Report.Text, c.Report.Interactive, c.Report.AllErrors = s.Text, s.Interactive, true
	// A navigation that does not end in time is reported as pending.
	_ = c.Session().AwaitProgress(ctx, func(p session.Progress) bool { return !p.Navigating })
	outcome := report.Outcome{Pending: c.Session().StillPending()}
	if s.Scope != "" && ctx.Err() == nil {
		c.Report.Scope, outcome.Failure = c.Locate(ctx, s.Scope, false)
	}
	return outcome, nil
}

// Export implements export.Line.
func (s *State) Export(spec *export.Spec) error {
	if s.Scope != "" {
		return (&Conditions{Selector: []string{s.Scope}}).export(spec)
	}
	spec.Call("expect", "{}")
	return nil
}
