package loop

import (
	"context"
	"strconv"
	"strings"
	"time"

	"agent-browser/actions"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/flow/export"
	"agent-browser/internal/report"
	"agent-browser/internal/target"
	"agent-browser/session"
	"agent-browser/state"
	"agent-browser/wait"
)

// Conditions are what wait and expect wait for. All must hold at once.
type Conditions struct {
	Text        []string `sep:"none" placeholder:"TEXT" json:"text,omitempty" help:"The page shows this text."`
	NotText     []string `sep:"none" placeholder:"TEXT" json:"notText,omitempty" help:"The page does not show it."`
	Selector    []string `sep:"none" placeholder:"TARGET" json:"selector,omitempty" help:"Something matches."`
	NotSelector []string `sep:"none" placeholder:"TARGET" json:"notSelector,omitempty" help:"Nothing matches."`
	URL         []string `sep:"none" placeholder:"TEXT" json:"url,omitempty" help:"The URL contains this."`
	Value       []string `sep:"none" placeholder:"TARGET:TEXT" json:"value,omitempty" help:"The field holds exactly this; a checkbox, true or false."`
	Count       []string `sep:"none" placeholder:"TARGET:N" json:"count,omitempty" help:"Exactly N elements match."`
	Request     []string `sep:"none" placeholder:"PATTERN" json:"request,omitempty" help:"Such as 'POST /api/x 201', since the last open or act began."`
	JS          []string `sep:"none" placeholder:"CODE" json:"js,omitempty" help:"The expression is truthy."`
	Load        bool     `json:"load,omitempty" help:"The page has loaded."`
	Idle        bool     `json:"idle,omitempty" help:"Pending timers and requests end, then 500 ms pass with no request."`
	NoErrors    bool     `json:"noErrors,omitempty" help:"Pending timers and requests end, and the page has had no error."`
	Attached    bool     `json:"attached,omitempty" help:"Count hidden text and elements too."`
}

// Wait waits for conditions.
type Wait struct {
	Conditions
	command.Reporting `replay:"-"`
	command.Common
}

// Expect is Wait with a short default timeout.
type Expect struct {
	Wait
}

// Check finds bad usage.
func (w *Conditions) Check() error {
	conditions, err := w.build(report.Options{}, nil, nil)
	if err == nil && len(conditions) == 0 {
		return command.Usage("there is nothing to wait for").WithHint(`give a condition, as in --text "Saved"; to pause, use act wait:MS`)
	}
	return err
}

// build fills in secretFields, as the fields of --value are found, with whether each is a secret one.
func (w *Conditions) build(options report.Options, requestMark func(*state.View) int, secretFields map[string]bool) (all []wait.Condition, err error) {
	each := func(flag string, values []string, build func(string) (wait.Condition, error)) {
		for _, value := range values {
			condition, failure := build(value)
			if strings.TrimSpace(value) == "" {
				failure = command.Usage("--%s is empty, so it would always pass", flag).WithHint("see whether a shell variable is unset")
			}
			if all = append(all, condition); err == nil {
				err = failure
			}
		}
	}
	for _, present := range []bool{true, false} {
		texts, selectors := w.Text, w.Selector
		if !present {
			texts, selectors = w.NotText, w.NotSelector
		}
		each("text", texts, func(s string) (wait.Condition, error) { return wait.Text(s, present, w.Attached), nil })
		each("selector", selectors, func(s string) (wait.Condition, error) {
			wanted, err := target.Parse(s)
			return wait.Selector(wanted, present, w.Attached), err
		})
	}
	each("url", w.URL, func(s string) (wait.Condition, error) { return wait.URL(s), nil })
	each("value", w.Value, func(s string) (wait.Condition, error) {
		wanted, value, more, err := target.Cut(s)
		if err == nil && !more {
			err = command.Usage("--value needs a value after the target").WithHint("write it as --value label=Email:ada@example.com")
		}
		return wait.Value(wanted, value, w.Attached, func(isSecret bool) { secretFields[s] = isSecret }), err
	})
	each("count", w.Count, func(s string) (wait.Condition, error) {
		wanted, n, err := splitCount(s)
		return wait.Count(wanted, n, w.Attached), err
	})
	each("request", w.Request, func(s string) (wait.Condition, error) { return wait.Request(s, requestMark) })
	each("js", w.JS, func(s string) (wait.Condition, error) { return wait.Script(s), nil })
	if w.Load {
		all = append(all, wait.Load())
	}
	if w.Idle {
		all = append(all, wait.Idle())
	}
	if w.NoErrors {
		all = append(all, wait.NoErrors(options))
	}
	return all, err
}

// splitCount reads TARGET:N.
func splitCount(written string) (target.Target, int, error) {
	at := strings.LastIndex(written, ":")
	n, err := strconv.Atoi(written[at+1:])
	if at < 0 || err != nil || n < 0 {
		return target.Target{}, 0, command.Usage("--count needs a number after the target").WithHint("write it as --count role=row:3")
	}
	wanted, err := target.Parse(written[:at])
	return wanted, n, err
}

// Duration implements command.Lasting.
func (*Wait) Duration(timeout time.Duration) time.Duration {
	return actions.StepDuration(timeout) + 2*wait.FinalTimers
}

// Perform implements command.Reporter.
func (w *Wait) Perform(ctx context.Context, c *command.Call) (outcome report.Outcome, err error) {
	c.Report.AllErrors = w.NoErrors
	var first *state.View
	var mark int
	fields := map[string]bool{}
	conditions, err := w.build(c.Report, func(v *state.View) int {
		// A restart gives the session a new journal, all of which is then new.
		if v != first {
			return 0
		}
		return mark
	}, fields)
	if err != nil {
		return outcome, err
	}
	turn := func(ctx context.Context, check func(*state.View) error) error {
		return c.Turn(ctx, func(v *state.View) error {
			if first == nil {
				first, mark = v, c.Slot.RequestMark
			}
			defer v.EndStep()
			return check(v)
		})
	}
	late := wait.LateWork{LongestTimer: wait.LaterTimers, Ignore: c.Report.Ignore}
	if c.InFlow.Ends {
		late.LongestTimer = wait.FinalTimers
	}
	outcome.Steps, outcome.Failure = wait.Until(ctx, turn, conditions, late, c.Limit)
	if first == nil {
		return outcome, outcome.Failure
	}
	if c.InFlow.Ends && outcome.Failure == nil {
		outcome.Failure = unansweredDialog(first.Session)
	}
	w.conceal(c, fields)
	outcome.Pending = first.Session.StillPending()
	return outcome, nil
}

// unansweredDialog fails a flow that ends with a question open, in any tab, since what the answer would set off never ran.
func unansweredDialog(s *session.Session) error {
	for _, tab := range s.Tabs() {
		if dialog := tab.Tab.Location().Dialog; dialog != nil {
			return fault.New(fault.DialogOpen, "a %s dialog was never answered: %s", dialog.Type, text.Quote(dialog.Message)).WithHint("add the line `act dialog:accept` or `act dialog:dismiss`")
		}
	}
	return nil
}

// conceal hides each --value that is a secret field's or, as its field was never found, may be.
func (w *Wait) conceal(c *command.Call, fields map[string]bool) {
	for _, written := range w.Value {
		_, value, _, _ := target.Cut(written)
		if isSecret, found := fields[written]; isSecret {
			c.Conceal(command.Concealed{Argument: written, Secret: value, Name: "password"})
		} else if !found {
			c.Conceal(command.Concealed{Argument: written, Secret: value})
		}
	}
}

// Export implements export.Line.
func (w *Wait) Export(s *export.Spec) error { return w.export(s) }
