// Package report gathers what a command did and what the page now shows, and writes it within a budget.
//
// A Report is data. The dispatcher masks it, and only then is it rendered as text or JSON.
package report

import (
	"context"
	"math"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/styled"
	"agent-browser/internal/base/text"
	"agent-browser/internal/finding"
	"agent-browser/internal/page"
	"agent-browser/session"
	"agent-browser/state"
)

// Unlimited is the budget under --full.
const Unlimited = math.MaxInt / 4

// Options say what a report holds.
type Options struct {
	NoState, Diff, Interactive, Text bool
	Scope                            *state.Match
	// Budget is the most characters, or Unlimited.
	Budget int
	// WithElements lists the printed controls as data too, which only JSON shows.
	WithElements bool
	// AllErrors includes this document's errors and layout findings that were reported before.
	AllErrors bool
	// Began is when the command did.
	Began time.Time
	// Strict makes a new error a failure.
	Strict bool
	Ignore func(headline string) bool
	// IgnoreFinding is the ignoreFindings setting.
	IgnoreFinding finding.Filter
	// Rebuilding is what the dev server still had under way when the command began, or "".
	Rebuilding string
	// NeedsCurrentCode makes it a failure that the page runs code which has since been edited.
	NeedsCurrentCode bool
	// ServerLog returns what the dev server has logged lately.
	ServerLog func() []string
	// HearServer adds the exceptions that the dev server has logged to the session's errors. A check gives it time to log them.
	HearServer func(isVerdict bool)
}

// IsFull says whether nothing is to be cut.
func (o Options) IsFull() bool { return o.Budget == Unlimited }

// OpenStep is the label of the step that open takes.
const OpenStep = "open"

// The outcomes of a Step.
const (
	StepOK      = "ok"
	StepFailed  = "failed"
	StepSkipped = "skipped"
)

// Step is one action and how it went.
type Step struct {
	Status string `json:"status"`
	// Action is as it was written, but without a value that is or may be a secret.
	Action string `json:"action"`
	// Details say what was acted on, and what was read back.
	Details  []string `json:"details,omitempty"`
	NoEffect bool     `json:"noEffect,omitempty"`
	// Inexact names the element, where its target was only a part of its text.
	Inexact string `json:"inexact,omitempty"`
	// Handlers says what listens to a click that had no effect.
	Handlers string `json:"handlers,omitempty"`
}

// Outcome is what a command did.
type Outcome struct {
	Steps   []Step
	Pending []string
	Failure error
	// OnlyStep is the label of a command's single step, which errors then need not name.
	OnlyStep string
	// Redirect says where open ended, if that is another page than it asked for.
	Redirect string
	// Generated is the session's name, where it was made up.
	Generated string
	// Tree is the page after the last step, or nil if it has yet to be read.
	Tree *state.Tree
	// Perf is nil unless the steps were measured.
	Perf *Perf
}

// Page is the page in a report.
type Page struct {
	URL        string           `json:"url"`
	Title      string           `json:"title" mask:"shown"`
	Scroll     Scroll           `json:"scroll"`
	BuildError *page.BuildError `json:"buildError,omitempty"`
	Elements   []Element        `json:"elements" mask:"shown"`
	// Lines are the tree, or whatever was asked for in its place.
	Lines     []styled.Line `json:"page" mask:"shown"`
	Truncated bool          `json:"truncated,omitempty"`
	// Heading is empty where the page could not be read.
	Heading string `json:"-"`
}

// Scroll is how far the page goes on beyond the viewport, in pixels.
type Scroll struct {
	Above int `json:"above"`
	Below int `json:"below"`
}

// Report is the answer of open, act, wait and state.
type Report struct {
	Steps  []Step `json:"steps"`
	State  *Page  `json:"state,omitempty"`
	Events Events `json:"events,omitzero"`
	// Layout holds the first findings, and MoreLayout counts the rest. They are the new ones, unless AllLayout is set.
	Layout     []finding.Finding `json:"layout,omitempty"`
	MoreLayout int               `json:"moreLayout,omitempty"`
	AllLayout  bool              `json:"-"`
	Perf       *Perf             `json:"perf,omitempty"`
	Errors     Errors            `json:"errors"`
	// Warnings counts the new ones in the console.
	Warnings int `json:"warnings,omitempty"`

	// Failure is nil for a command that succeeded.
	Failure *fault.Error `json:"-"`
	// BuildError is printed even where State is left out.
	BuildError *page.BuildError `json:"-"`
	Viewpoint  Viewpoint        `json:"-"`
	// Generated is the session's name, where it was made up.
	Generated string `json:"-"`
	Budget    int    `json:"-"`
}

// Viewpoint is what the reader knows already, which the text need not repeat.
type Viewpoint struct {
	URL, Step string
	Tab       int
}

// Build gathers a report, and records what the caller will then have seen. Without a tree, as when a dialog has frozen the page, it says only where the tab is.
func Build(ctx context.Context, v *state.View, outcome Outcome, options Options) *Report {
	s, t := v.Session, outcome.Tree
	r := &Report{
		Steps: append([]Step{}, outcome.Steps...), Errors: GatherErrors(ctx, s, options, true), Failure: fault.From(outcome.Failure),
		Viewpoint: Viewpoint{Step: outcome.OnlyStep}, Generated: outcome.Generated, Perf: outcome.Perf, Budget: options.Budget,
	}
	var at session.Location
	if tab, err := s.Current(); err == nil {
		at = tab.Location()
		r.Viewpoint.URL, r.Viewpoint.Tab = at.URL, tab.ID
	}
	happened := s.TakeEvents(!options.NoState)
	r.Events = gatherEvents(withoutShown(happened, t), at, s.Tabs(), outcome.Pending, options.Began)
	r.Warnings = happened.Warnings
	r.Events.Later = describeTimers(ctx, s, happened.Later)
	// Open has no step's line, and otherwise the URL says it.
	if options.NoState && outcome.Redirect != "" {
		r.Events.Notes = append(r.Events.Notes, outcome.Redirect)
	}
	if !options.NoState && at.URL != "" {
		r.State = &Page{URL: text.Clip(at.URL, 500), Lines: []styled.Line{}, Elements: []Element{}}
	}
	if t != nil {
		r.addSnapshot(ctx, s, t)
		r.addLayout(ctx, v, t, options)
	}
	if options.ServerLog != nil && (r.BuildError != nil && r.BuildError.File == "" && len(outcome.Steps)+len(outcome.OnlyStep) > 0 || r.Errors.HasServerError()) {
		r.Errors.Server = options.ServerLog()
	}
	r.addEdits(ctx, s, options)
	if fresh := r.Errors.NewCount(); options.Strict && r.Failure == nil && (fresh > 0 || r.BuildError != nil) {
		r.Failure = fault.New(fault.PageErrors, "the page had %s", text.Count(max(fresh, 1), "new error")).WithHint("fix them, or list those that are expected in the ignoreErrors setting")
	}
	if t != nil && r.State != nil {
		r.State.Heading = "Page:"
		if err := r.State.show(ctx, v, t, options, r.roomForPage()); err != nil && r.Failure == nil {
			r.Failure = fault.From(err)
		}
	} else if t != nil && outcome.OnlyStep == OpenStep && !v.IsNumbered(t) {
		v.Number(t)
	}
	return r
}

func (r *Report) addSnapshot(ctx context.Context, s *session.Session, t *state.Tree) {
	if tab, err := s.Current(); err == nil {
		r.addBuildError(tab.BuildError(ctx, t.BuildError))
	}
	if r.State != nil {
		r.State.Title, r.State.Scroll, r.State.BuildError = text.Clip(t.Title, 200), Scroll{t.Above, t.Below}, r.BuildError
	}
}
