package actions

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
	"agent-browser/internal/secret"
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
	View *state.View
	// Dir is where the caller's relative paths start.
	Dir     string
	BaseURL string
	// Limit bounds each wait of a step; 0 means the defaults.
	Limit time.Duration
	// Record, if set, is told of each step that succeeds.
	Record func(Done)
}

// Done is a step that succeeded.
type Done struct {
	Action
	// Durable holds, for each target that was a ref, a function that gives a target that will last.
	Durable map[string]func() string
	// Secret means that the value went into a secret field.
	Secret bool
}

// Result is how a batch went.
type Result struct {
	state.Outcome
	// Tree is the page after the last step, or nil if it has yet to be read.
	Tree *state.Tree
}

// Run runs the actions in order. The first failure stops the batch.
func (r Runner) Run(ctx context.Context, batch []Action) (result Result) {
	defer r.View.EndBatch()
	for _, action := range batch {
		label := text.OneLine(text.Clip(action.Label(), 200))
		if result.Failure != nil {
			result.Steps = append(result.Steps, state.Step{Status: state.StepSkipped, Action: label})
			continue
		}
		st := &step{Runner: r, parent: ctx, label: label, cancel: func() {}, durable: map[string]func() string{}}
		line := state.Step{Status: state.StepOK, Action: label}
		if result.Tree, result.Failure = st.run(action); result.Failure != nil {
			line.Status = state.StepFailed
		} else if r.Record != nil {
			r.Record(Done{action, st.durable, st.secret})
		}
		if line.Details = st.details; st.shownValue != nil {
			line.Action += ":" + text.Clip(r.View.Secrets.Known(*st.shownValue), longestShownValue)
		}
		line.NoEffect = result.Failure == nil && !st.effect
		result.Steps, result.Pending = append(result.Steps, line), append(result.Pending, st.settled.Pending...)
		if len(batch) == 1 {
			result.OnlyStep = st.label
		}
	}
	return result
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
	secret     bool
	durable    map[string]func() string
	clicked    *page.Point
	clickedIn  *session.Document
	effect     bool
	settled    wait.Settled
	// begun is the document that began the step while it aimed, and begunAs says how.
	begun   *session.Document
	begunAs page.Guard
}

func (st *step) run(action Action) (*state.Tree, error) {
	st.nextPhase(st.limit())
	defer func() { st.cancel() }()
	defer st.View.EndStep()
	lines := st.View.Lines()
	if err := action.perform(st); err != nil {
		return nil, explain(err)
	}
	if st.settled.Frozen {
		return nil, nil
	}
	st.nextPhase(max(st.limit(), StepLimit))
	tree, err := st.View.Read(st.ctx, page.ForReport)
	if errors.Is(err, session.ErrDocumentGone) || fault.Is(err, fault.DialogOpen) {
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

func explain(err error) error {
	switch {
	case errors.Is(err, page.ElementGone):
		return fault.New(fault.NotFound, "the target left the page while the step was under way").WithHint("see the page as it is now")
	case errors.Is(err, session.ErrDocumentGone):
		return fault.New(fault.NotFound, "the page was navigating, so the step could not be done").WithHint("wait for the next page with `agent-browser wait --load`")
	}
	return err
}

func (st *step) limit() time.Duration { return cmp.Or(st.Limit, StepLimit) }

func (st *step) nextPhase(limit time.Duration) {
	st.cancel()
	st.ctx, st.cancel = context.WithTimeout(st.parent, limit+wait.Grace)
}

func (st *step) note(detail string) { st.details = append(st.details, detail) }

// showValue lets the step's line hold its value, masked if it goes into a secret field.
func (st *step) showValue(value string, isSecret bool) {
	if st.shownValue, st.secret = &value, isSecret; isSecret {
		st.shownValue = new(secret.Mask)
	}
	// An action with no target is known by its value.
	if !strings.Contains(st.label, ":") {
		st.label += ":" + text.OneLine(text.Clip(st.View.Secrets.Known(*st.shownValue), 40))
	}
}

// retry waits for something that the step needs.
func (st *step) retry(attempt func() error) error {
	st.nextPhase(st.limit() + time.Second)
	defer st.nextPhase(st.limit())
	return wait.Retry(st.ctx, st.View, st.limit(), attempt)
}

// locate waits for the target to exist.
func (st *step) locate(target state.Target, includeHidden bool) (match state.Match, err error) {
	err = st.retry(func() (err error) {
		match, err = st.View.Locate(st.ctx, target, includeHidden)
		return err
	})
	if err != nil || target.Ref == "" || st.Record == nil {
		return match, err
	}
	address, err := match.Document.Address(st.ctx, match.ID)
	st.durable[target.Written] = match.Durable(address)
	return match, err
}

// input gives the page input as a step of its own, and waits for what that sets off.
func (st *step) input(pointerTarget *session.Element, afterFrame bool, send func(*session.Tab) error) error {
	tab, err := st.View.Current()
	if err == nil {
		err = st.View.BeginStep(st.ctx, st.label, pointerTarget, st.takeBegun(pointerTarget != nil))
	}
	if err == nil {
		err = send(tab)
	}
	// A handler that opens a dialog never returns to the call that ran it.
	if err != nil && (!fault.Is(err, fault.DialogOpen) || !st.View.Progress().Effect) {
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
	st.settled, err = wait.Settle(st.parent, st.View.Session, st.limit(), afterFrame, page.ForReport)
	st.effect = st.effect || st.settled.Effect
	st.nextPhase(st.limit())
	return err
}
