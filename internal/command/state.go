package command

import (
	"context"

	"agent-browser/actions"
	"agent-browser/session"
	"agent-browser/state"
)

// State reports the page as it is now.
type State struct {
	Scope       string `placeholder:"TARGET" json:"scope,omitempty" help:"Only this part of the page."`
	Text        bool   `json:"text,omitempty" help:"Readable text in place of the tree."`
	Interactive bool   `short:"i" json:"interactive,omitempty" help:"A flat list of the controls."`
	Reporting
	Common
}

// Check implements the dispatcher's check of usage.
func (s *State) Check() error {
	if s.Text && (s.Interactive || s.Diff) {
		return usage("--text does not go with --interactive or --diff").WithHint("give one")
	}
	return checkTarget(s.Scope)
}

// checkTarget passes a target that is well formed or left out.
func checkTarget(written string) error {
	if written == "" {
		return nil
	}
	_, err := state.ParseTarget(written)
	return err
}

// locate finds a checked target as it is now, without waiting for it.
func (c *Call) locate(ctx context.Context, written string, includeHidden bool) (*state.Match, error) {
	target, err := state.ParseTarget(written)
	if err != nil {
		return nil, err
	}
	defer c.view().EndStep()
	match, err := c.view().Locate(ctx, target, includeHidden)
	if err != nil {
		return nil, err
	}
	return &match, nil
}

// Run implements Command.
func (s *State) Run(ctx context.Context, c *Call) (Result, error) {
	options := c.reportOptions(s.Reporting)
	options.Text, options.Interactive, options.AllErrors = s.Text, s.Interactive, true
	looking, cancel := c.deadline(ctx, actions.StepLimit)
	defer cancel()
	// A navigation that does not end in time is reported as pending.
	_ = c.view().AwaitProgress(looking, func(p session.Progress) bool { return !p.Navigating })
	outcome := state.Outcome{Pending: c.stillPending()}
	if s.Scope != "" && looking.Err() == nil {
		options.Scope, outcome.Failure = c.locate(looking, s.Scope, false)
	}
	return c.report(ctx, nil, outcome, options)
}
