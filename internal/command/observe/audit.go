package observe

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"agent-browser/actions"
	"agent-browser/internal/audit"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/finding"
	"agent-browser/internal/report"
)

const mostWidths = 50

var allChecks = []string{report.CheckLayout, report.CheckA11y, report.CheckKeyboard}

// Audit checks the page in its present state, and leaves it as it was.
type Audit struct {
	Only     string `placeholder:"CHECKS" json:"only,omitempty" help:"Some of layout,a11y,keyboard."`
	Widths   string `placeholder:"A,B" json:"widths,omitempty" help:"Check the layout at these widths alone."`
	Annotate bool   `json:"annotate,omitempty" replay:"-" help:"Draw the findings on a screenshot; needs -o."`
	Output   string `short:"o" placeholder:"FILE" json:"output,omitempty" replay:"-" help:"The .png or .jpg file for --annotate."`

	command.Size `replay:"-"`
	command.Common

	checks []string
	widths []int
}

func items(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
}

// Check finds bad usage.
func (a *Audit) Check() error {
	named := items(a.Only)
	for _, check := range named {
		if err := command.OneOf("--only", check, allChecks...); err != nil {
			return err
		}
	}
	a.checks, a.widths = slices.DeleteFunc(slices.Clone(allChecks), func(check string) bool { return len(named) > 0 && !slices.Contains(named, check) }), nil
	for _, written := range items(a.Widths) {
		width, err := strconv.Atoi(strings.TrimSuffix(written, "px"))
		if err != nil || width < 1 || width > actions.LargestViewport {
			return command.Usage("--widths takes numbers from 1 to %d, not %s", actions.LargestViewport, text.Quote(written)).WithHint("as in --widths 375,1024")
		}
		a.widths = append(a.widths, width)
	}
	switch {
	case len(a.widths) > mostWidths:
		return fault.New(fault.LimitExceeded, "--widths takes at most %d widths, not %d", mostWidths, len(a.widths)).WithHint("leave it out to check the page's own breakpoints")
	case len(a.widths) > 0 && !slices.Contains(a.checks, report.CheckLayout):
		return command.Usage("--widths is for the layout check, which --only leaves out").WithHint("add layout to --only")
	case a.Annotate != (a.Output != ""):
		return command.Usage("--annotate and --output go together").WithHint("as in --annotate -o findings.png")
	}
	return checkImageName(a.Output)
}

func (a *Audit) plan(c *command.Call) audit.Plan {
	plan := audit.Plan{Accessibility: slices.Contains(a.checks, report.CheckA11y), Keyboard: slices.Contains(a.checks, report.CheckKeyboard)}
	if len(a.widths) > 0 {
		plan.Layout = &audit.Sweep{Widths: a.widths, BothSchemes: true}
	} else if slices.Contains(a.checks, report.CheckLayout) {
		plan.Layout = &audit.Sweep{Widths: audit.UsualWidths, AtBreakpoints: true, BothSchemes: true}
	}
	if isJPEG(a.Output) {
		plan.Picture = &c.Settings.Screenshot.Quality
	} else if a.Annotate {
		plan.Picture = new(0)
	}
	return plan
}

// Run implements the command.
func (a *Audit) Run(ctx context.Context, c *command.Call) (*report.Audit, error) {
	updated, err := report.CheckJudgeable(ctx, c.View(), c.Report)
	if err != nil {
		return nil, err
	}
	outcome, err := audit.Auditor{View: c.View(), Ignore: c.Report.IgnoreFinding}.Run(ctx, a.plan(c))
	if err != nil {
		return nil, err
	}
	result := &report.Audit{
		Findings: append([]finding.Finding{}, outcome.Findings...), Checks: a.checks, Widths: outcome.Widths,
		Updated: updated, Notes: outcome.Notes, Changed: outcome.Changes, Budget: c.Report.Budget,
	}
	for _, write := range outcome.Blocked {
		result.Blocked = append(result.Blocked, write.String())
	}
	if drawn := outcome.Picture; drawn != nil {
		result.Screenshot, result.ScreenshotOf = home.Resolve(c.Dir, a.Output), strings.TrimSpace(fmt.Sprintf("%dpx %s", drawn.Width, drawn.Scheme))
		if err := files.Write(result.Screenshot, drawn.Data); err != nil {
			return nil, err
		}
	}
	if len(result.Findings) > 0 {
		return result, fault.New(fault.AuditFailed, "the page has %s", text.Count(len(result.Findings), "finding")).WithHint("fix them, or list those that are intended in the ignoreFindings setting")
	}
	return result, nil
}
