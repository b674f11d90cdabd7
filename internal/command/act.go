package command

import (
	"context"

	"agent-browser/actions"
)

// Act runs actions in order.
type Act struct {
	Actions []string `arg:"" sep:"none" placeholder:"ACTION" json:"actions" help:"Such as click:button_0 or type:input_0:hello."`
	Reporting
	Common

	batch []actions.Action
}

// Check implements the dispatcher's check of usage.
func (a *Act) Check() (err error) {
	a.batch, err = actions.ParseAll(a.Actions)
	return err
}

// Run implements Command.
func (a *Act) Run(ctx context.Context, c *Call) (Result, error) {
	c.beginSteps()
	runner := c.runner()
	runner.Record = c.recorder(a.Timeout)
	result := runner.Run(ctx, a.batch)
	return c.report(ctx, result.Tree, result.Outcome, c.reportOptions(a.Reporting))
}
