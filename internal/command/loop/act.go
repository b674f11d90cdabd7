package loop

import (
	"context"
	"time"

	"agent-browser/actions"
	"agent-browser/internal/command"
	"agent-browser/internal/flow/export"
	"agent-browser/internal/flow/recording"
	"agent-browser/internal/report"
)

// Act runs actions in order.
type Act struct {
	Actions           []string `arg:"" sep:"none" placeholder:"ACTION" json:"actions" help:"Such as click:button_0 or type:input_0:hello."`
	Measuring         `replay:"-"`
	command.Reporting `replay:"-"`
	command.Common

	batch []actions.Action
}

// Check finds bad usage.
func (a *Act) Check() (err error) {
	a.batch, err = actions.ParseAll(a.Actions)
	return err
}

// Duration implements command.Lasting.
func (a *Act) Duration(timeout time.Duration) time.Duration {
	return actions.Duration(a.batch, timeout) + a.extraTime()
}

// Perform implements command.Reporter.
func (a *Act) Perform(ctx context.Context, c *command.Call) (report.Outcome, error) {
	c.Slot.MarkSteps(c.Dir)
	var attempts []actions.Attempt
	outcome := a.measure(ctx, c, func(ctx context.Context) (outcome report.Outcome) {
		outcome, attempts = c.Runner().Run(ctx, a.batch)
		return outcome
	})
	var steps []recording.Word
	for i, attempt := range attempts {
		if attempt.SecretName != "" || attempt.MayBeSecret {
			c.Conceal(command.Concealed{Argument: a.Actions[i], Secret: *attempt.Value, Name: attempt.SecretName})
		}
		if attempt.Succeeded {
			steps = append(steps, attempt.Recorded(c.Dir))
		} else if attempt.HadEffect {
			c.Slot.Recording.NoteFailedChange()
		}
	}
	c.SetSteps(steps)
	return outcome, nil
}

// Export implements export.Line.
func (a *Act) Export(s *export.Spec) error {
	for _, action := range a.batch {
		if err := action.Export(s); err != nil {
			return err
		}
	}
	return nil
}
