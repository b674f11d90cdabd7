// Package audit checks the current page of a session: its layout at many widths, axe-core's rules, and the keyboard.
//
// Run does all of it and leaves the page as it was. Layout, Accessibility, Keyboard and BlockWrites also serve by themselves.
// The caller must have the session's turn.
package audit

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"agent-browser/internal/browser"
	"agent-browser/internal/finding"
	"agent-browser/internal/page"
	"agent-browser/session"
	"agent-browser/session/journal"
	"agent-browser/state"
	"agent-browser/wait"
)

const (
	stepLabel = "audit"
	// settleLimit bounds the wait for what one resize or one run of key presses sets off.
	settleLimit = time.Second
	// restoreLimit is the time for putting things back, which is also done after a timeout or an interrupt.
	restoreLimit = 5 * time.Second
)

// Auditor checks the current tab of a view.
type Auditor struct {
	View *state.View
	// Ignore says which findings are left out. It may be nil.
	Ignore finding.Filter
}

// Result is what a check found.
type Result struct {
	Findings []finding.Finding
	// Widths are those at which the layout was checked.
	Widths []int
	// Notes say what was not checked, and why.
	Notes []string
}

// Plan says what Run does.
type Plan struct {
	// Layout is nil for no check of the layout.
	Layout                  *Sweep
	Accessibility, Keyboard bool
	// Picture asks for a screenshot with the findings drawn on it, as a JPEG of that quality or a PNG for 0.
	Picture *int
}

// Outcome is what Run found, and what it could not keep from happening.
type Outcome struct {
	Result
	Blocked []Write
	// Changes are the lines of the page that differ from before.
	Changes []string
	Picture *Picture
}

// Run checks the page with its writes blocked, and then puts back its viewport, colour scheme, scroll positions, focus and fields.
func (a Auditor) Run(ctx context.Context, plan Plan) (outcome Outcome, err error) {
	s := a.View.Session
	// A save that an earlier step has left waiting is not ours to block.
	if _, err := wait.CatchUp(ctx, s, wait.LaterTimers, wait.LaterTimers+settleLimit); err != nil {
		return outcome, err
	}
	a.View.EndStep()
	before, err := a.View.Read(ctx, page.Thorough)
	if err == nil {
		// Lines are compared with their refs.
		a.View.Number(before)
		err = inEach(ctx, before.Documents(), func(_ int, d document) error { return d.RememberPlace(ctx) })
	}
	if err != nil {
		return outcome, err
	}
	block, err := BlockWrites(ctx, s, nil)
	if err != nil {
		return outcome, err
	}
	outcome, err = a.check(ctx, plan)

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), restoreLimit)
	defer cancel()
	restoreErr := a.restore(ctx, before.Documents())
	if outcome.Blocked = block.Take(); len(outcome.Blocked) > 0 {
		// What the block breaks is not the app's error.
		s.Journal(func(j *journal.Journal) { j.ForgetStep(stepLabel) })
	}
	if err = cmp.Or(err, restoreErr, block.End(ctx)); err != nil {
		return outcome, err
	}
	after, err := a.View.Read(ctx, page.Thorough)
	if err == nil {
		a.View.Number(after)
		outcome.Changes = changesBetween(before, after)
		finding.GiveRefs(a.View, after, outcome.Findings)
	}
	return outcome, err
}

// check begins with what disturbs the page least.
func (a Auditor) check(ctx context.Context, plan Plan) (outcome Outcome, err error) {
	var accessibility, layout, keyboard Result
	if plan.Accessibility {
		accessibility, err = a.Accessibility(ctx)
	}
	if plan.Layout != nil && err == nil {
		layout, err = a.Layout(ctx, *plan.Layout)
	}
	if plan.Keyboard && err == nil {
		keyboard, err = a.Keyboard(ctx)
	}
	outcome.Result = Result{
		slices.Concat(layout.Findings, accessibility.Findings, keyboard.Findings), layout.Widths, slices.Concat(layout.Notes, accessibility.Notes, keyboard.Notes),
	}
	if plan.Picture != nil && err == nil {
		outcome.Picture, err = a.draw(ctx, outcome.Findings, *plan.Picture)
	}
	return outcome, err
}

// restore also runs the timers that the checks set off, such as that of a save after a pause, while writes are still blocked.
func (a Auditor) restore(ctx context.Context, documents []*session.Document) error {
	defer a.View.EndStep()
	err := a.step(ctx, func(*session.Tab) error {
		// A frame that has the focus gives it to its element last.
		for _, d := range documents {
			if err := d.AuditCalls().RestorePlace(ctx); err != nil && !errors.Is(err, browser.ErrDocumentGone) {
				return err
			}
		}
		return nil
	})
	if err == nil {
		_, err = wait.CatchUp(ctx, a.View.Session, wait.LaterTimers, wait.LaterTimers)
	}
	return err
}

// step disturbs the page, and waits for what that sets off.
func (a Auditor) step(ctx context.Context, disturb func(*session.Tab) error) error {
	s := a.View.Session
	defer a.View.EndStep()
	tab, err := s.Current()
	if err == nil {
		err = s.BeginStep(ctx, stepLabel, nil, nil)
	}
	if err == nil {
		err = disturb(tab)
	}
	if err == nil {
		_, err = wait.Settle(ctx, s, settleLimit, true, "")
	}
	return err
}

// document is one that has the audit script.
type document struct {
	*session.Document
	*page.AuditCalls
}

func load(ctx context.Context, d *session.Document) (document, error) {
	return document{d, d.AuditCalls()}, d.Load(ctx, "audit", page.AuditScript())
}

// inEach runs a call in several documents at once. Frames that have gone are passed over.
func inEach(ctx context.Context, documents []*session.Document, call func(i int, d document) error) error {
	return session.Each(documents, func(i int, d *session.Document) error {
		loaded, err := load(ctx, d)
		if err != nil {
			return err
		}
		return call(i, loaded)
	})
}

// complete ties a finding to its source and its target while its element is there, and says whether it is wanted.
func (a Auditor) complete(ctx context.Context, f *finding.Finding) bool {
	f.Trace(ctx)
	f.Address(ctx)
	return !a.Ignore.Drops(*f)
}

func changesBetween(before, after *state.Tree) (lines []string) {
	const longestName = 60
	if before.URL != after.URL {
		return []string{"the page went to " + after.URL}
	}
	changes := state.Compare(before, after)
	for i := range after.Nodes {
		if mark := changes.Marks[i]; mark != "" {
			lines = append(lines, string(mark)+" "+after.Nodes[i].Line(longestName))
		}
	}
	for _, gone := range changes.Gone {
		lines = append(lines, "- "+gone.Line(longestName))
	}
	return lines
}
