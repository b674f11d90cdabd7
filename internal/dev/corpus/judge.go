package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"agent-browser/internal/dev/corpus/driver"
	"agent-browser/internal/dev/corpus/oracle"
)

const (
	lateness = 2 * time.Second
	// A step that is pending after this long has run into the product's cap of 5 s.
	nearCap = 4500 * time.Millisecond
)

// The kinds of disagreement that concern a whole step.
const (
	wronglyRefused  = "wrongly refused"
	wronglyAccepted = "wrongly accepted"
	wronglyNoEffect = "wrongly no effect"
	tooEarly        = "too early"
	capped          = "capped"
	noVerdict       = "refused, with no verdict"
)

// refusals are the error codes that put the blame on the target.
var refusals = []string{"not_found", "stale_ref", "not_visible", "disabled", "covered", "moving", "click_lost", "wrong_element"}

func (s step) command() []string {
	if s.reach == oracle.Unreachable {
		return []string{"act", s.action, "--timeout", "1500"} // the refusal is not worth 5 s
	}
	return []string{"act", s.action}
}

// take runs one command, puts its report to every oracle, and leaves the page as it then is in v.seen.
func (v *visit) take(ctx context.Context, s step, command ...string) error {
	report, err := v.run(ctx, command...)
	if err != nil {
		return err
	}
	if report.Error != nil && v.seen == nil {
		return report.Error
	}
	if v.outcome.steps++; v.isRecording() && report.Error != nil {
		fmt.Printf("not recorded: %s: %v\n", s.action, report.Error)
	}
	hasLeft, err := v.returnToApp(ctx, report)
	if err != nil {
		return err
	}
	justAfter := v.readJustAfter(ctx, report)
	if !v.quick {
		sleep(ctx, time.Until(report.Returned.Add(lateness)))
	} else if v.isRecording() && v.seen == nil {
		sleep(ctx, 2*lateness) // what a cold server sends late must not pass for the work of the steps
	}
	now, newErrors, err := v.observeSteadily(ctx)
	if err != nil {
		return err
	}

	found := v.checkAcceptance(ctx, s, report, now.page)
	if len(report.Events.Pending) > 0 && report.Took >= nearCap {
		found = append(found, oracle.Disagreement{Kind: capped, Detail: fmt.Sprint("Pending: ", report.Events.Pending)})
	}
	if !hasLeft && justAfter != nil && report.Error == nil {
		late := v.checkLateness(ctx, report, justAfter, now, newErrors)
		if found = append(found, late...); report.NoEffect() && len(late) == 0 && justAfter.Screenshot != nil && v.seen.isSteady {
			if effect := oracle.Effect(v.seen.page, justAfter); effect != "" {
				found = append(found, oracle.Disagreement{Kind: wronglyNoEffect, Detail: effect})
			}
		}
	}
	v.outcome.countStep(found)
	found = append(found, v.checkTree(now)...)
	if !slices.EqualFunc(oracle.ParseTree(report.State.Page), now.tree, func(a, b oracle.TreeLine) bool { return a.Ref == b.Ref && a.Name == b.Name }) {
		// The refs of later steps come from this reading.
		v.commands = append(v.commands, "sleep 2", shellCommand(v.app.URL, []string{"state"}))
	}
	err = v.record(found, report, now)
	v.advance(s, report, now)
	return err
}

func (v *visit) advance(s step, report *driver.Report, now *observation) {
	v.earlierRefs = map[string]bool{}
	if v.seen != nil {
		for _, line := range v.seen.tree {
			v.earlierRefs[line.Ref] = true
		}
	}
	if s.target != nil && report.Error == nil && !report.NoEffect() {
		v.targetedSteps++
	}
	v.seen, v.lastStep, v.wasUnfinished = now, s, report.AdmitsMore()
}

func sleep(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}

// readJustAfter returns nil for a page that cannot be read, as one that is between two documents.
func (v *visit) readJustAfter(ctx context.Context, report *driver.Report) *oracle.Page {
	read := readLayout
	if report.NoEffect() {
		read = readPage
	}
	page, _ := read(ctx, v.browser)
	return page
}

// observeSteadily gives a page that is changing a few chances to hold still. It also returns the errors that the first reading found.
func (v *visit) observeSteadily(ctx context.Context) (now *observation, newErrors []string, err error) {
	for try := range 4 {
		if now, err = v.observe(ctx); err == nil {
			if v.noteErrors(now.report); try == 0 {
				newErrors = now.report.NewErrors()
			}
		}
		if err == nil && now.isSteady || errors.Is(err, context.DeadlineExceeded) {
			break
		}
		sleep(ctx, 300*time.Millisecond)
	}
	return now, newErrors, err
}

func (v *visit) checkAcceptance(ctx context.Context, s step, report *driver.Report, after *oracle.Page) []oracle.Disagreement {
	failure := report.Error
	switch {
	case s.reach == oracle.Unreachable && failure == nil:
		return []oracle.Disagreement{{Kind: wronglyAccepted, Detail: fmt.Sprintf("nobody could reach %s", s.target)}}
	case failure == nil || s.reach == oracle.Unreachable:
		return nil
	case s.reach == oracle.ReachUnknown:
		return []oracle.Disagreement{{Kind: noVerdict, Detail: failure.Error()}}
	}
	// The app may turn down a value, and the page may have changed under the step.
	target := after.Same(s.target)
	isWrong := failure.Code == "value_refused" && s.typed != "" && after.Took(s.target, s.typed) ||
		slices.Contains(refusals, failure.Code) && target != nil && after.Reach(target, hitTest(ctx, v.browser)) == oracle.Reachable
	if isWrong {
		return []oracle.Disagreement{{Kind: wronglyRefused, Detail: fmt.Sprintf("%s: %s", s.target, failure)}}
	}
	return []oracle.Disagreement{{Kind: noVerdict, Detail: fmt.Sprintf("%s: %s", s.target, failure)}}
}

func (v *visit) checkLateness(ctx context.Context, report *driver.Report, justAfter *oracle.Page, now *observation, newErrors []string) (found []oracle.Disagreement) {
	if v.quick || report.AdmitsMore() || v.wasUnfinished {
		return nil
	}
	late := oracle.FindLate(oracle.ParseTree(report.State.Page), now.tree, justAfter, now.page)
	if len(late) > 0 {
		sleep(ctx, lateness)
		if stillLater, err := readLayout(ctx, v.browser); err == nil {
			late = late.WithoutSelfChanging(stillLater)
			now.isSteady = now.isSteady && oracle.SameContent(now.page, stillLater)
		}
	}
	for _, text := range late {
		found = append(found, oracle.Disagreement{Kind: tooEarly, Detail: text.String() + " came later"})
	}
	for _, text := range newErrors {
		found = append(found, oracle.Disagreement{Kind: tooEarly, Detail: fmt.Sprintf("the error %.120q came later", text)})
	}
	return found
}

// checkTree leaves out a page that would not hold still, and one that is as it was, which would count twice.
func (v *visit) checkTree(now *observation) []oracle.Disagreement {
	if !now.isSteady {
		v.outcome.unsteady++
		return nil
	}
	if v.seen != nil && v.seen.isSteady && oracle.SameContent(v.seen.page, now.page) && len(v.seen.tree) == len(now.tree) {
		return nil
	}
	text, controls := oracle.CheckText(now.page, now.tree), now.listing.Check()
	v.outcome.text.add(text)
	v.outcome.controls.add(controls)
	return slices.Concat(text.Disagreements, controls.Disagreements)
}
