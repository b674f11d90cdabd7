package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"agent-browser/internal/base/styled"
	"agent-browser/internal/base/text"
	"agent-browser/internal/finding"
)

// Audit is the answer of audit.
type Audit struct {
	Findings []finding.Finding `json:"findings"`
	// Checks are those that ran, and Widths those at which the layout was checked.
	Checks []string `json:"checks"`
	Widths []int    `json:"widths,omitempty"`
	// Updated are the files that the dev server applied since the last report.
	Updated []string `json:"updated,omitempty"`
	// Notes say what was not checked.
	Notes []string `json:"notes,omitempty"`
	// Blocked are the writes that the audit set off.
	Blocked []string `json:"blocked,omitempty"`
	// Changed are the lines of the page that differ from before.
	Changed []string `json:"changed,omitempty" mask:"shown"`
	// Screenshot is the file on which the findings are drawn, and ScreenshotOf its viewport.
	Screenshot   string `json:"screenshot,omitempty"`
	ScreenshotOf string `json:"screenshotOf,omitempty"`
	Budget       int    `json:"-"`
}

// The names of the checks.
const (
	CheckLayout   = "layout"
	CheckA11y     = "a11y"
	CheckKeyboard = "keyboard"
)

// KeepsToBudget tells the dispatcher not to cut it.
func (*Audit) KeepsToBudget() {}

// Text implements command.Result.
func (a *Audit) Text() string {
	joined, _ := styled.Join(a.Lines())
	return joined
}

func checkOf(f finding.Finding) string {
	return cmp.Or(map[finding.Kind]string{finding.Axe: CheckA11y, finding.Keyboard: CheckKeyboard}[f.Kind], CheckLayout)
}

// Lines implements command.StyledResult. Each check gets an equal share of the budget, and what the shorter ones leave.
func (a *Audit) Lines() (lines []styled.Line) {
	// The failure's own lines follow these.
	const roomForFailure = 150
	tail := a.tail()
	sections := make([][]styled.Line, len(a.Checks))
	left := a.Budget - size(tail) - roomForFailure
	for i, check := range a.Checks {
		sections[i] = a.entries(check)
		left -= len(a.heading(check).Text) + 1
	}
	order := indexesOf(0, len(sections))
	slices.SortFunc(order, func(i, j int) int { return size(sections[i]) - size(sections[j]) })
	for done, i := range order {
		rest := func(cut int) string {
			return fmt.Sprintf("  … %d more; see `audit --only %s --full`", cut, a.Checks[i])
		}
		sections[i] = fit(sections[i], left/(len(order)-done), nil, rest)
		left -= size(sections[i])
	}
	for i, check := range a.Checks {
		lines = append(append(lines, a.heading(check)), sections[i]...)
	}
	return append(lines, tail...)
}

func (a *Audit) heading(check string) styled.Line {
	count := 0
	for _, f := range a.Findings {
		if checkOf(f) == check {
			count++
		}
	}
	line := styled.Line{Text: map[string]string{CheckLayout: "Layout", CheckA11y: "Accessibility", CheckKeyboard: "Keyboard"}[check], Tone: styled.Bad}
	if line.Text += ": "; count == 0 {
		line.Text, line.Tone = line.Text+"ok", styled.Good
	} else {
		line.Text += strconv.Itoa(count)
	}
	if check == CheckLayout && len(a.Widths) > 1 {
		line.Text += fmt.Sprintf(" (%d widths from %d to %dpx)", len(a.Widths), a.Widths[0], a.Widths[len(a.Widths)-1])
	}
	return line
}

// entries lists a check's findings. Those of one problem are one entry, which names only the first few elements.
func (a *Audit) entries(check string) (entries []styled.Line) {
	const mostOfAProblem = 3
	var problems []string
	members := map[string][]string{}
	for i, f := range a.Findings {
		switch {
		case checkOf(f) != check:
		case f.IsOfLayout():
			entries = append(entries, styled.Line{Text: "  " + a.number(i) + WhereFound(f, a.Widths) + f.String(), Tone: styled.Plain})
		default:
			if f.Message = f.Element; members[f.Problem] == nil {
				problems = append(problems, f.Problem)
			}
			members[f.Problem] = append(members[f.Problem], a.number(i)+f.String())
		}
	}
	for _, problem := range problems {
		shown := members[problem]
		if len(shown) > mostOfAProblem+1 && a.Budget != Unlimited {
			shown = append(shown[:mostOfAProblem], fmt.Sprintf("… %d more; see --full", len(shown)-mostOfAProblem))
		}
		entries = append(entries, styled.Line{Text: "  " + text.OneLine(problem) + ":\n    " + strings.Join(shown, "\n    "), Tone: styled.Plain})
	}
	return entries
}

func (a *Audit) number(i int) string {
	if a.Screenshot == "" {
		return ""
	}
	return fmt.Sprintf("[%d] ", i+1)
}

// WhereFound begins the line of a layout finding with its widths, as runs of those that were checked, and with its colour scheme.
// It is empty for one that shows everywhere.
func WhereFound(f finding.Finding, checked []int) string {
	var runs, parts []string
	for i := 0; i < len(checked); i++ {
		if !slices.Contains(f.Widths, checked[i]) {
			continue
		}
		run := strconv.Itoa(checked[i])
		first := i
		for i+1 < len(checked) && slices.Contains(f.Widths, checked[i+1]) {
			i++
		}
		if i > first {
			run += "-" + strconv.Itoa(checked[i])
		}
		runs = append(runs, run)
	}
	if len(f.Widths) < len(checked) {
		parts = append(parts, "at "+strings.Join(runs, ", ")+"px")
	}
	if f.Scheme != "" {
		parts = append(parts, "in the "+f.Scheme+" scheme")
	}
	if len(parts) == 0 {
		return ""
	}
	return strings.Join(parts, " ") + ": "
}

func (a *Audit) tail() (lines []styled.Line) {
	list := func(label string, items []string) {
		if len(items) == 0 {
			return
		}
		var entries []styled.Line
		for _, item := range items {
			entries = append(entries, styled.Line{Text: "  " + text.OneLine(item), Tone: styled.Plain})
		}
		lines = slices.Concat(lines, styled.All(styled.Warning, label), fit(entries, a.Budget/12, nil, func(cut int) string { return fmt.Sprintf("  … %d more", cut) }))
	}
	list("Updated:", a.Updated)
	list("Not checked:", a.Notes)
	list("Blocked:", a.Blocked)
	list("Changed during the audit:", a.Changed)
	if a.Screenshot != "" {
		lines = append(lines, styled.Line{Text: text.OneLine("Screenshot: " + a.Screenshot + " (" + a.ScreenshotOf + ")"), Tone: styled.Plain})
	}
	return lines
}
