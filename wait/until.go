package wait

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser"
	"agent-browser/internal/page"
	"agent-browser/internal/report"
	"agent-browser/state"
)

// Styles, requests and script values change with no mutation, so a wait looks again this often.
const lookAgain = 50 * time.Millisecond

// Condition is something to wait for.
type Condition struct {
	// Name is the condition as a step's line shows it.
	Name string
	// check returns "" when the condition holds, and otherwise what is there instead.
	check func(context.Context, *state.View) (instead string, err error)
	// final means that once it has failed it cannot come true.
	final bool
	// afterLateWork means that it is judged last, once what the steps left behind has finished.
	afterLateWork bool
}

// Turn runs a check when no other command is using the session, whose view a restart may have replaced.
type Turn func(ctx context.Context, check func(*state.View) error) error

// Until waits until all the conditions hold at once, across navigations. It returns a step for each.
// Those that count late work come last in conditions, and are judged once the others have held.
func Until(ctx context.Context, turn Turn, conditions []Condition, late LateWork, limit time.Duration) ([]report.Step, error) {
	deadline := time.Now().Add(limit)
	split := slices.IndexFunc(conditions, func(c Condition) bool { return c.afterLateWork })
	if split < 0 {
		return poll(ctx, turn, conditions, deadline, limit)
	}
	steps, failure := poll(ctx, turn, conditions[:split], deadline, limit)
	if failure != nil && steps == nil {
		return nil, failure
	}
	last := conditions[split:]
	if failure == nil {
		started := time.Now()
		instead, err := late.finish(ctx, turn, deadline)
		if err != nil {
			return nil, err
		}
		if deadline = deadline.Add(time.Since(started)); instead != "" {
			for _, condition := range last {
				steps = append(steps, report.Step{Status: report.StepFailed, Action: condition.Name})
			}
			return steps, fault.New(fault.Timeout, "after %v, %s", limit, instead).
				WithHint("if it is only slow, allow more with --timeout MS; if it is meant to stay open, list it in the ignoreErrors setting")
		}
	}
	lastSteps, lastFailure := poll(ctx, turn, last, deadline, limit)
	return append(steps, lastSteps...), cmp.Or(failure, lastFailure)
}

// poll checks the conditions until they all hold at once.
func poll(ctx context.Context, turn Turn, conditions []Condition, deadline time.Time, limit time.Duration) ([]report.Step, error) {
	instead := make([]string, len(conditions))
	for {
		var obstacle error
		var v *state.View
		started := time.Now()
		err := turn(ctx, func(current *state.View) error {
			v, obstacle = current, checkAll(ctx, current, conditions, instead, max(time.Until(deadline), time.Second)+Grace)
			return nil
		})
		unmet, hopeless := 0, true
		for i, seen := range instead {
			if seen != "" {
				unmet, hopeless = unmet+1, hopeless && conditions[i].final
			}
		}
		switch {
		case err != nil:
			return nil, err
		case obstacle != nil && !isPassing(obstacle):
			return nil, obstacle
		case obstacle == nil && (unmet == 0 || hopeless) || time.Now().After(deadline):
			return verdict(conditions, instead, obstacle, limit, hopeless)
		}
		// A page that changes all the time must not be read all the time.
		pause(ctx, v, time.Since(started), min(lookAgain, time.Until(deadline)))
	}
}

// isPassing says whether waiting on may get past an error.
func isPassing(err error) bool {
	return errors.Is(err, browser.ErrDocumentGone) || errors.Is(err, page.ElementGone) || fault.Is(err, fault.DialogOpen)
}

func checkAll(ctx context.Context, v *state.View, conditions []Condition, instead []string, limit time.Duration) (obstacle error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for i, condition := range conditions {
		seen, err := condition.check(ctx, v)
		if err != nil {
			seen, obstacle = err.Error(), err
		}
		if instead[i] = seen; err != nil && !isPassing(err) {
			break
		}
	}
	return obstacle
}

func verdict(conditions []Condition, instead []string, obstacle error, limit time.Duration, hopeless bool) ([]report.Step, error) {
	var steps []report.Step
	var unmet []string
	for i, condition := range conditions {
		step := report.Step{Status: report.StepOK, Action: condition.Name}
		if instead[i] != "" {
			step.Status, unmet = report.StepFailed, append(unmet, instead[i])
		}
		steps = append(steps, step)
	}
	switch {
	case len(unmet) == 0:
		return steps, nil
	case fault.Is(obstacle, fault.DialogOpen):
		return steps, obstacle
	case hopeless:
		return steps, fault.New(fault.PageErrors, "%s", strings.Join(unmet, "; ")).WithHint("fix them, then load the page again")
	}
	return steps, fault.New(fault.Timeout, "after %v: %s", limit, strings.Join(unmet, "; ")).WithHint("see the page and its errors; if it is only slow, allow more with --timeout MS")
}

// pause rests for at least rest, and then until the page changes or limit has passed.
func pause(ctx context.Context, v *state.View, rest, limit time.Duration) {
	Sleep(ctx, min(rest, lookAgain))
	ctx, cancel := context.WithTimeout(ctx, limit+Grace)
	defer cancel()
	top, err := v.Session.Top(ctx)
	if err == nil {
		err = top.NextChange(ctx, limit.Milliseconds())
	}
	if err != nil {
		Sleep(ctx, limit/4)
	}
}

// Sleep returns after d, or when the context ends.
func Sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

// Retry calls attempt until it succeeds, fails for good, or limit has passed. It returns the last error.
func Retry(ctx context.Context, v *state.View, limit time.Duration, attempt func() error) error {
	deadline := time.Now().Add(limit)
	for {
		started := time.Now()
		err := attempt()
		mayPass := errors.Is(err, browser.ErrDocumentGone) || errors.Is(err, page.ElementGone)
		for _, code := range []fault.Code{fault.NotFound, fault.NotVisible, fault.Disabled, fault.Covered, fault.Moving} {
			mayPass = mayPass || fault.Is(err, code)
		}
		if !mayPass || time.Now().After(deadline) || ctx.Err() != nil {
			return err
		}
		pause(ctx, v, time.Since(started), min(lookAgain, time.Until(deadline)))
	}
}
