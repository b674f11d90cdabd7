package actions

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/browser"
	"agent-browser/internal/page"
	"agent-browser/internal/report"
	"agent-browser/internal/secret"
	"agent-browser/internal/target"
	"agent-browser/session"
	"agent-browser/state"
	"agent-browser/wait"
)

// The limits where the caller gives none.
const (
	StepLimit       = 5 * time.Second
	NavigationLimit = 30 * time.Second
)

const longestShownValue = 120

// Runner runs batches for one caller.
type Runner struct {
	Session *session.Session
	View    *state.View
	// Paths completes the caller's URLs, and says where their relative paths start.
	Paths urls.Resolver
	// Limit bounds each wait of a step; 0 means the defaults.
	Limit time.Duration
}

// Attempt is an action of a batch, and what was learnt by running it.
type Attempt struct {
	Action
	Succeeded bool
	// Durable holds, for each target that was a ref, a target that will last.
	Durable map[string]string
	// SecretName is set where the value went into a secret field, and names a variable for it.
	SecretName string
	// MayBeSecret means that the step did not get far enough to know.
	MayBeSecret bool
	// HadEffect may be true of a step that failed, too.
	HadEffect bool
}

// StepDuration is the longest that a step can take, if each of its waits has that limit, or the defaults for 0.
func StepDuration(limit time.Duration) time.Duration {
	// A step finds its target, gives input, settles and reads back. A dropdown does that several times.
	const waitsOfAStep = 10
	return waitsOfAStep * (cmp.Or(limit, NavigationLimit) + wait.Grace)
}

// Duration is StepDuration for a batch.
func Duration(batch []Action, limit time.Duration) (total time.Duration) {
	for _, action := range batch {
		total += action.extra + StepDuration(limit)
	}
	return total
}

// Run runs the actions in order. The first failure stops the batch.
func (r Runner) Run(ctx context.Context, batch []Action) (outcome report.Outcome, attempts []Attempt) {
	defer r.View.EndBatch()
	for _, action := range batch {
		label := text.OneLine(text.Clip(action.Label(), 200))
		st := &step{Runner: r, parent: ctx, label: label, cancel: func() {}, durable: map[string]string{}}
		line := report.Step{Status: report.StepSkipped, Action: label}
		if outcome.Failure == nil {
			line.Status = report.StepOK
			if outcome.Tree, outcome.Failure = st.run(action); outcome.Failure != nil {
				line.Status = report.StepFailed
			}
		}
		if line.Details = st.details; st.shownValue != nil {
			line.Action += ":" + text.Clip(*st.shownValue, longestShownValue)
		}
		line.NoEffect, line.Inexact = outcome.Failure == nil && !st.effect, st.inexact
		if line.NoEffect && st.pressed != nil {
			line.Handlers = st.whoListens()
		}
		outcome.Steps, outcome.Pending = append(outcome.Steps, line), slices.Concat(outcome.Pending, st.pendingBefore, st.settled.Pending)
		attempts = append(attempts, Attempt{action, outcome.Failure == nil, st.durable, st.secretName, action.takesText && st.shownValue == nil, st.effect})
		if len(batch) == 1 {
			outcome.OnlyStep = st.label
		}
	}
	return outcome, attempts
}

// step is one action under way.
type step struct {
	Runner
	parent context.Context
	// ctx bounds the phase under way: finding the target, giving input, or reading back.
	ctx    context.Context
	cancel context.CancelFunc
	label  string

	details []string
	// shownValue stays nil until it is known whether the value is a secret.
	shownValue *string
	secretName string
	durable    map[string]string
	inexact    string
	clicked    *page.Point
	clickedIn  *session.Document
	// pressed is the element of a plain click.
	pressed *session.Element
	effect  bool
	// onlyReads means that the step is sure to change nothing.
	onlyReads bool
	settled   wait.Settled
	// pendingBefore is what a scroll to the target set off, and had not ended when the input was given.
	pendingBefore []string
	// begun is the document that began the step while it aimed, and begunAs says how.
	begun   *session.Document
	begunAs page.Guard
}

func (st *step) run(action Action) (*state.Tree, error) {
	st.nextPhase(st.limit())
	defer func() { st.cancel() }()
	defer st.View.EndStep()
	lines := st.View.Lines()
	st.Session.Film(st.parent)
	err := action.perform(st)
	st.Session.Film(st.parent)
	if st.Session.Camera.Linger(st.parent); err != nil {
		return nil, explain(err)
	}
	if st.settled.Frozen {
		return nil, nil
	}
	st.nextPhase(max(st.limit(), StepLimit))
	tree, err := st.View.Read(st.ctx, st.reading())
	if errors.Is(err, browser.ErrDocumentGone) || fault.Is(err, fault.DialogOpen) {
		st.effect = true
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if st.clicked != nil {
		st.View.NoteClick(tree, *st.clicked, st.clickedIn)
	}
	// A style such as :hover can show things with no change to the DOM.
	st.effect = st.effect || len(tree.Nodes) != lines
	return tree, nil
}

// whoListens tells a control that is not wired up from one whose handler does nothing. It gives "" where the page cannot say.
func (st *step) whoListens() string {
	ctx, cancel := context.WithTimeout(st.parent, StepLimit)
	defer cancel()
	handlers, _ := st.pressed.Origin().WhoListens(ctx) // the step itself has succeeded
	return handlers
}

func explain(err error) error {
	switch {
	case errors.Is(err, page.ElementGone):
		return fault.New(fault.NotFound, "the target left the page while the step was under way").WithHint("see the page as it is now")
	case errors.Is(err, browser.ErrDocumentGone):
		return fault.New(fault.NotFound, "the page was navigating, so the step could not be done").WithHint("wait for the next page with `agent-browser wait --load`")
	}
	return err
}

func (st *step) reading() page.Reading {
	if st.onlyReads {
		return page.Brief
	}
	return page.ForReport
}

func (st *step) limit() time.Duration { return cmp.Or(st.Limit, StepLimit) }

func (st *step) nextPhase(limit time.Duration) {
	st.cancel()
	st.ctx, st.cancel = context.WithTimeout(st.parent, limit+wait.Grace)
}

func (st *step) note(detail string) { st.details = append(st.details, detail) }

// showValue lets the step's line hold its value, masked if it has a secretName.
func (st *step) showValue(value, secretName string) {
	if st.shownValue, st.secretName = &value, secretName; secretName != "" {
		st.shownValue = new(secret.Mask)
		st.Session.Secrets.Remember(value)
	}
	// An action with no target is known by its value.
	if !strings.Contains(st.label, ":") {
		st.label += ":" + text.OneLine(text.Clip(*st.shownValue, 40))
	}
}

// secretNameOf names a variable for what is typed into a secret field, and is empty for any other field.
// The prefix keeps it apart from variables that every shell has, such as PWD.
func secretNameOf(field page.Field) string {
	switch {
	case !field.Secret:
		return ""
	case field.Type == "password" || field.Name == "" || strings.Contains(strings.ToLower(field.Name), "password"):
		return "password"
	}
	return "secret_" + text.Head(field.Name, 30)
}

// retry waits for something that the step needs.
func (st *step) retry(attempt func() error) error {
	st.nextPhase(st.limit() + time.Second)
	defer st.nextPhase(st.limit())
	return wait.Retry(st.ctx, st.View, st.limit(), attempt)
}

// locate waits for the target to exist.
func (st *step) locate(target target.Target, includeHidden bool) (match state.Match, err error) {
	err = st.retry(func() (err error) {
		match, err = st.View.Locate(st.ctx, target, includeHidden)
		return err
	})
	if err == nil && target.Ref != "" {
		st.durable[target.Written], err = st.View.Durable(st.ctx, match.Element)
	}
	st.noteIfInexact(match)
	return match, err
}

func (st *step) noteIfInexact(match state.Match) {
	if match.IsInexact() {
		st.inexact = match.String()
	}
}

// input gives the page input as a step of its own, and waits for what that sets off.
func (st *step) input(pointerTarget *session.Element, afterFrame bool, send func(*session.Tab) error) error {
	tab, err := st.Session.Current()
	if err == nil {
		err = st.Session.BeginStep(st.ctx, st.label, pointerTarget, st.takeBegun(pointerTarget != nil))
	}
	if err == nil {
		err = send(tab)
	}
	// A handler that opens a dialog never returns to the call that ran it.
	if err != nil && (!fault.Is(err, fault.DialogOpen) || !st.Session.Progress().Effect) {
		return err
	}
	return st.settle(afterFrame)
}

func (st *step) takeBegun(guarded bool) (begun *session.Document) {
	if guarded == (st.begunAs == page.Guarded) {
		begun = st.begun
	}
	st.begun = nil
	return begun
}

func (st *step) settle(afterFrame bool) (err error) {
	st.settled, err = wait.Settle(st.parent, st.Session, st.limit(), afterFrame, st.reading())
	st.effect = st.effect || st.settled.Effect
	st.nextPhase(st.limit())
	return err
}
