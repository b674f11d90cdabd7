package command

import (
	"context"
	"strconv"
	"strings"
	"time"

	"agent-browser/actions"
	"agent-browser/state"
	"agent-browser/wait"
)

const waitLimit = 30 * time.Second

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
	Idle        bool     `json:"idle,omitempty" help:"No request for 500 ms."`
	NoErrors    bool     `json:"noErrors,omitempty" help:"This page has had no error."`
	Attached    bool     `json:"attached,omitempty" help:"Count hidden text and elements too."`
}

// Wait waits for conditions.
type Wait struct {
	Conditions
	Reporting `replay:"-"`
	Common
}

// Expect is Wait with a short default timeout.
type Expect struct {
	Wait
}

// Check implements the dispatcher's check of usage.
func (w *Conditions) Check() error {
	conditions, err := w.build(state.Options{}, 0)
	if err == nil && len(conditions) == 0 {
		return usage("there is nothing to wait for").WithHint(`give a condition, as in --text "Saved"; to pause, use act wait:MS`)
	}
	return err
}

func (w *Conditions) build(options state.Options, requestMark int) (all []wait.Condition, err error) {
	each := func(flag string, values []string, build func(string) (wait.Condition, error)) {
		for _, value := range values {
			condition, failure := build(value)
			if strings.TrimSpace(value) == "" {
				failure = usage("--%s is empty, which anything would meet", flag).WithHint("see whether a shell variable is unset")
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
			target, err := state.ParseTarget(s)
			return wait.Selector(target, present, w.Attached), err
		})
	}
	each("url", w.URL, func(s string) (wait.Condition, error) { return wait.URL(s), nil })
	each("value", w.Value, func(s string) (wait.Condition, error) {
		target, value, more, err := state.CutTarget(s)
		if err == nil && !more {
			err = usage("--value needs a value after the target").WithHint("write it as --value label=Email:ada@example.com")
		}
		return wait.Value(target, value, w.Attached), err
	})
	each("count", w.Count, func(s string) (wait.Condition, error) {
		target, n, err := SplitCount(s)
		return wait.Count(target, n, w.Attached), err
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

// SplitCount reads TARGET:N.
func SplitCount(written string) (state.Target, int, error) {
	at := strings.LastIndex(written, ":")
	n, err := strconv.Atoi(written[at+1:])
	if at < 0 || err != nil || n < 0 {
		return state.Target{}, 0, usage("--count needs a number after the target").WithHint("write it as --count role=row:3")
	}
	target, err := state.ParseTarget(written[:at])
	return target, n, err
}

// Run implements Command.
func (w *Wait) Run(ctx context.Context, c *Call) (Result, error) { return w.run(ctx, c, waitLimit) }

// Run implements Command.
func (e *Expect) Run(ctx context.Context, c *Call) (Result, error) {
	return e.run(ctx, c, actions.StepLimit)
}

func (w *Wait) run(ctx context.Context, c *Call, limit time.Duration) (result Result, err error) {
	options := c.reportOptions(w.Reporting)
	options.AllErrors = w.NoErrors
	var conditions []wait.Condition
	var view *state.View
	err = c.turn(ctx, func() (err error) {
		view = c.view()
		conditions, err = w.build(options, c.live.requestMark)
		return err
	})
	if err != nil {
		return nil, err
	}
	var outcome state.Outcome
	outcome.Steps, outcome.Failure = wait.Until(ctx, view, c.turn, conditions, c.limit(limit))
	err = c.turn(ctx, func() (err error) {
		c.view().EndStep()
		if outcome.Pending = c.stillPending(); outcome.Failure == nil {
			w.record(ctx, c)
		}
		result, err = c.report(ctx, nil, outcome, options)
		return err
	})
	return result, err
}

// record adds the wait to the session's flow, with durable targets in place of refs.
func (w *Wait) record(ctx context.Context, c *Call) {
	ctx, cancel := c.deadline(ctx, actions.StepLimit)
	defer cancel()
	replayed := *w
	durable := func(written []string, split func(string) (target, rest string)) (replaced []string) {
		for _, one := range written {
			target, rest := split(one)
			replaced = append(replaced, c.durable(ctx, target)+rest)
		}
		return replaced
	}
	whole := func(written string) (string, string) { return written, "" }
	replayed.Selector, replayed.NotSelector = durable(w.Selector, whole), durable(w.NotSelector, whole)
	replayed.Value = durable(w.Value, func(written string) (string, string) {
		target, value, _, _ := state.CutTarget(written)
		return target.Written, ":" + value
	})
	replayed.Count = durable(w.Count, func(written string) (string, string) {
		target, n, _ := SplitCount(written)
		return target.Written, ":" + strconv.Itoa(n)
	})
	c.record(&replayed)
}
