package report

import (
	"fmt"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/styled"
	"agent-browser/internal/base/text"
)

const (
	longestHeading = len("Interactive Elements:\n\n")
	raiseBudget    = "; raise --max-chars"
)

var emptyLine = styled.Line{Tone: styled.Context}

// Text is the report as it is printed, its failure included.
func (r *Report) Text() string {
	written, _ := styled.Join(r.Lines())
	return written
}

// Lines writes the report within its budget.
func (r *Report) Lines() []styled.Line {
	head, errors := r.aroundPage()
	var body []styled.Line
	if r.hasPage() {
		body = slices.Concat(styled.All(styled.Heading, r.State.Heading), r.State.Lines, []styled.Line{emptyLine})
	}
	lines := slices.Concat(head, body, errors)
	if r.Budget == Unlimited || size(lines) <= r.Budget {
		return lines
	}
	const advice = "\n… cut" + raiseBudget
	whole, tones := styled.Join(lines)
	return styled.Split(text.Head(whole, r.Budget-text.Length(advice)-1)+advice, tones)
}

func (r *Report) hasPage() bool { return r.State != nil && r.State.Heading != "" }

// aroundPage writes what comes before and after the page. These get their share of the budget first.
func (r *Report) aroundPage() (head, errors []styled.Line) {
	head = r.head()
	left := r.Budget - size(head)
	if r.hasPage() {
		left = left / 10 * 6
	}
	var warnings []styled.Line
	if r.Warnings > 0 {
		warnings = styled.All(styled.Context, fmt.Sprintf("Warnings: %d new; see `console --level warning`", r.Warnings))
	}
	errors = r.Errors.lines(left-size(warnings), r.Viewpoint)
	if r.BuildError != nil && len(errors) == 1 {
		errors = styled.All(styled.Bad, "Errors: the build error above")
	}
	return head, append(errors, warnings...)
}

func (r *Report) roomForPage() int {
	head, errors := r.aroundPage()
	return r.Budget - size(head) - size(errors) - longestHeading
}

// head writes the sections that come before the page, in paragraphs.
func (r *Report) head() (lines []styled.Line) {
	for _, paragraph := range [][]styled.Line{
		slices.Concat(r.stepLines(), r.failureLines()),
		slices.Concat(r.placeLines(), fit(r.Events.lines(r.Viewpoint.URL), r.Budget/4, nil, more("more event")), r.layoutLines(), r.perfLines()),
		r.buildErrorLines(),
	} {
		if len(paragraph) > 0 {
			lines = append(append(lines, paragraph...), emptyLine)
		}
	}
	return lines
}

func more(noun string) func(int) string {
	return func(cut int) string { return "… " + text.Count(cut, noun) + raiseBudget }
}

func (r *Report) stepLines() (lines []styled.Line) {
	for _, step := range r.Steps {
		line := step.Status + " " + step.Action
		if len(step.Details) > 0 {
			line += " (" + strings.Join(step.Details, ", ") + ")"
		}
		if step.NoEffect {
			line += " no effect"
		}
		if line = text.OneLine(line); step.Handlers != "" {
			line += "\n  handlers: " + text.OneLine(step.Handlers)
		}
		lines = append(lines, styled.Line{Text: line, Tone: map[string]styled.Tone{StepOK: styled.Good, StepFailed: styled.Bad, StepSkipped: styled.Warning}[step.Status]})
	}
	return fit(lines, r.Budget/4, func(i int) int {
		if r.Steps[i].Status == StepFailed || r.Steps[i].NoEffect {
			return -1
		}
		return 0
	}, more("more step"))
}

func (r *Report) failureLines() []styled.Line {
	if r.Failure == nil {
		return nil
	}
	lines := FailureLines(r.Failure)
	return fit(lines, r.Budget/3, func(i int) int { return min(i, len(lines)-1-i, 1) }, more("more line"))
}

// FailureLines writes a failure.
func FailureLines(failure *fault.Error) []styled.Line {
	lines := styled.All(styled.Bad, fmt.Sprintf("Error [%s]: %s", failure.Code, text.OneLine(strings.TrimSpace(failure.Message))))
	for _, detail := range failure.Details {
		lines = append(lines, styled.Line{Text: "  " + text.OneLine(detail), Tone: styled.Plain})
	}
	if failure.Hint != "" {
		lines = append(lines, styled.Line{Text: "Hint: " + text.OneLine(failure.Hint), Tone: styled.Warning})
	}
	return lines
}

func (r *Report) placeLines() (lines []styled.Line) {
	add := func(holds bool, tone styled.Tone, line string) {
		if holds {
			lines = append(lines, styled.Line{Text: text.OneLine(line), Tone: tone})
		}
	}
	add(r.Generated != "", styled.Plain, "Session: "+r.Generated)
	if p := r.State; p != nil {
		add(true, styled.Plain, "URL: "+p.URL)
		add(p.Title != "", styled.Context, "Title: "+p.Title)
		add(p.Scroll != Scroll{}, styled.Context, fmt.Sprintf("Scroll: %dpx above, %dpx below", p.Scroll.Above, p.Scroll.Below))
	}
	return lines
}

func (r *Report) buildErrorLines() []styled.Line {
	if r.BuildError == nil {
		return nil
	}
	var where []string
	if r.BuildError.File != "" {
		where = append(where, "  at "+text.OneLine(text.Clip(r.BuildError.File, 300)))
	}
	for line := range strings.Lines(r.BuildError.Frame) {
		where = append(where, "    "+text.OneLine(text.Clip(strings.TrimRight(line, "\n"), 160)))
	}
	message := styled.All(styled.Bad, "Build error: "+text.OneLine(text.Clip(r.BuildError.Message, longestMessage)))
	return fit(append(message, styled.All(styled.Plain, where...)...), r.Budget/4, nil, more("more line"))
}

// KeepsToBudget tells the dispatcher not to cut it.
func (*Report) KeepsToBudget() {}
