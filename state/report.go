package state

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
	"agent-browser/session"
)

// Options say what a report holds.
type Options struct {
	NoState, Diff, Full, Interactive, Text bool
	Scope                                  *Match
	MaxChars                               int
	// AllErrors includes this document's errors that were reported before.
	AllErrors bool
	Reveal    bool
	// Strict makes a new error a failure.
	Strict bool
	Ignore func(headline string) bool
	// ServerLog returns what the dev server has logged lately.
	ServerLog func() []string
}

// The outcomes of a Step.
const (
	StepOK      = "ok"
	StepFailed  = "failed"
	StepSkipped = "skipped"
)

// Step is one action and how it went.
type Step struct {
	Status string `json:"status"`
	// Action is as it was written, but with any secret masked.
	Action string `json:"action"`
	// Details say what was acted on, and what was read back.
	Details  []string `json:"details,omitempty"`
	NoEffect bool     `json:"noEffect,omitempty"`
}

func (s Step) String() string {
	line := s.Status + " " + s.Action
	if len(s.Details) > 0 {
		line += " (" + strings.Join(s.Details, ", ") + ")"
	}
	if s.NoEffect {
		line += " no effect"
	}
	return text.OneLine(line)
}

// Outcome is what a command did, before its page is read.
type Outcome struct {
	Steps   []Step
	Pending []string
	Failure error
	// OnlyStep is the label of a command's single step, which errors then need not name.
	OnlyStep string
	// Generated is the session's name, where it was made up.
	Generated string
}

// Page is the page in a report.
type Page struct {
	URL        string           `json:"url"`
	Title      string           `json:"title"`
	Scroll     Scroll           `json:"scroll"`
	BuildError *page.BuildError `json:"buildError,omitempty"`
	Elements   elementList      `json:"elements"`
	// Lines are the tree, or whatever was asked for in its place.
	Lines     []string `json:"page"`
	Truncated bool     `json:"truncated,omitempty"`

	heading string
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
	Errors Errors `json:"errors"`
	// Failure is nil for a command that succeeded.
	Failure *fault.Error `json:"-"`

	text string
}

// Text is the report as it is printed, its failure included.
func (r *Report) Text() string { return r.text }

// Report shows the tree to the caller. Without a tree, as when a dialog has frozen the page, it says only where the tab is.
func (v *View) Report(ctx context.Context, t *Tree, outcome Outcome, options Options) *Report {
	var at session.Location
	tabID := 0
	if tab, err := v.Current(); err == nil {
		at, tabID = tab.Location(), tab.ID
	}
	r := &Report{Steps: append([]Step{}, outcome.Steps...), Errors: v.Errors(ctx, options, true), Failure: fault.From(outcome.Failure)}
	r.Events = gatherEvents(v.TakeEvents(!options.NoState), at, v.Tabs(), outcome.Pending, v.masker(options))
	if !options.NoState && at.URL != "" {
		r.State = &Page{URL: text.Clip(v.masker(options).Text(at.URL), 500), Lines: []string{}}
	}
	var buildError *page.BuildError
	if t != nil {
		r.Events.dropStillShown(t)
		if buildError = t.BuildError; buildError != nil && len(buildError.Message) > 10 {
			// Dev servers also log what their overlay says.
			r.Errors.Console = slices.DeleteFunc(r.Errors.Console, func(e Entry) bool { return strings.Contains(e.Text, text.Head(buildError.Message, 60)) })
		}
		if r.State != nil {
			r.State.Title, r.State.Scroll, r.State.BuildError = text.Clip(t.Title, 200), Scroll{t.Above, t.Below}, buildError
		}
	}
	if options.ServerLog != nil && (buildError != nil && len(outcome.Steps)+len(outcome.OnlyStep) > 0 || r.Errors.HasServerError()) {
		for _, line := range options.ServerLog() {
			r.Errors.Server = append(r.Errors.Server, v.masker(options).Text(line))
		}
	}
	if fresh := r.Errors.NewCount(); options.Strict && r.Failure == nil && (fresh > 0 || buildError != nil) {
		r.Failure = fault.New(fault.PageErrors, "the page had %s", text.Count(max(fresh, 1), "new error")).WithHint("mend them, or list those that are expected in the ignoreErrors setting")
	}

	budget := options.MaxChars
	if options.Full {
		budget = math.MaxInt / 4
	}
	head := r.head(outcome, buildError, at.URL, budget)
	budget -= size(head)
	errorBudget := budget
	if t != nil && r.State != nil {
		errorBudget = budget * 6 / 10
	}
	errors := r.Errors.lines(errorBudget, at.URL, tabID, outcome.OnlyStep)
	var body []string
	if t != nil && r.State != nil {
		if err := v.show(ctx, t, r.State, options, budget-size(errors)-len("Interactive Elements:\n\n")); err != nil && r.Failure == nil {
			r.Failure = fault.From(err)
			head = append(FailureLines(r.Failure), head...)
		}
		body = slices.Concat([]string{r.State.heading}, r.State.Lines, []string{""})
	} else if t != nil && v.pages[t.tab] == nil && outcome.OnlyStep == OpenStep {
		v.number(t)
	}
	r.text = strings.Join(slices.Concat(head, body, errors), "\n")
	if !options.Full && text.Length(r.text) >= options.MaxChars {
		const advice = "\n… cut; raise --max-chars"
		r.text = text.Head(r.text, options.MaxChars-text.Length(advice)-1) + advice
	}
	return r
}

// OpenStep is the label of the step that open takes.
const OpenStep = "open"

// FailureLines writes a failure.
func FailureLines(failure *fault.Error) []string {
	lines := []string{fmt.Sprintf("Error [%s]: %s", failure.Code, text.OneLine(strings.TrimSpace(failure.Message)))}
	for _, detail := range failure.Details {
		lines = append(lines, "  "+text.OneLine(detail))
	}
	if failure.Hint != "" {
		lines = append(lines, "Hint: "+text.OneLine(failure.Hint))
	}
	return lines
}

// head writes all that comes before the page, each part followed by an empty line.
func (r *Report) head(outcome Outcome, buildError *page.BuildError, base string, budget int) (lines []string) {
	more := func(noun string) func(int) string {
		return func(cut int) string { return "… " + text.Count(cut, noun) + "; raise --max-chars" }
	}
	paragraph := func(parts ...[]string) {
		if joined := slices.Concat(parts...); len(joined) > 0 {
			lines = append(append(lines, joined...), "")
		}
	}
	var steps, failure, place []string
	for _, step := range r.Steps {
		steps = append(steps, step.String())
	}
	steps = fit(steps, budget/4, func(i int) int {
		if r.Steps[i].Status == StepFailed || r.Steps[i].NoEffect {
			return -1
		}
		return 0
	}, more("more step"))
	if r.Failure != nil {
		failure = FailureLines(r.Failure)
		failure = fit(failure, budget/3, func(i int) int { return min(i, len(failure)-1-i, 1) }, more("more line"))
	}
	paragraph(steps, failure)

	if outcome.Generated != "" {
		place = append(place, "Session: "+outcome.Generated)
	}
	if r.State != nil {
		place = append(place, "URL: "+text.OneLine(r.State.URL))
		if r.State.Title != "" {
			place = append(place, "Title: "+text.OneLine(r.State.Title))
		}
		if scroll := r.State.Scroll; scroll != (Scroll{}) {
			place = append(place, fmt.Sprintf("Scroll: %dpx above, %dpx below", scroll.Above, scroll.Below))
		}
	}
	paragraph(place, fit(r.Events.lines(base), budget/4, nil, more("more event")))

	if buildError != nil {
		overlay := []string{"Build error: " + text.OneLine(text.Clip(buildError.Message, longestMessage))}
		if buildError.File != "" {
			overlay = append(overlay, "  at "+text.OneLine(text.Clip(buildError.File, 300)))
		}
		for line := range strings.Lines(buildError.Frame) {
			overlay = append(overlay, "    "+text.OneLine(text.Clip(strings.TrimRight(line, "\n"), 160)))
		}
		paragraph(fit(overlay, budget/4, nil, more("more line")))
	}
	return lines
}
