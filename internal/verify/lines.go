package verify

import (
	"fmt"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/styled"
	"agent-browser/internal/base/text"
	"agent-browser/internal/crawl"
	"agent-browser/internal/crawl/frontier"
	"agent-browser/internal/flow/results"
)

const (
	mostListed     = 10
	mostFilesNamed = 4
	longestReason  = 200
)

// listed cuts a long list, and names the command that prints all of it.
func listed(lines []string, indent, command string) []string {
	if len(lines) > mostListed {
		lines = append(lines[:mostListed:mostListed], fmt.Sprintf("… %d more; see `%s`", len(lines)-mostListed, command))
	}
	for i := range lines {
		lines[i] = indent + lines[i]
	}
	return lines
}

func (r *Result) flowLines() []string {
	if len(r.Flows.Flows) == 0 {
		return []string{"Flows: none; `flow save FILE` makes one from the session"}
	}
	headline := fmt.Sprintf("Flows: %d passed", r.Flows.Passed)
	if r.Flows.Failed > 0 {
		headline = "Flows: " + r.Flows.Text()
	}
	var failures []string
	for _, done := range r.Flows.Where(false) {
		reason := done.Error.Message
		// The error itself says more than that there was one.
		for line := range strings.Lines(done.Report) {
			if kind, _, _ := strings.Cut(line, ": "); slices.Contains([]string{"Console", "Network", "Server", "Build error"}, kind) && done.Error.Code == fault.PageErrors {
				reason = strings.TrimSpace(line)
				break
			}
		}
		failures = append(failures, text.OneLine(fmt.Sprintf("%s %s: %s; see `test %s`", done.Last().Place, text.Clip(done.Last().Command, 80), text.Clip(reason, longestReason), done.File)))
	}
	return append([]string{headline}, listed(failures, "  ", "test")...)
}

func (r *Result) pageLines() []string {
	headline, count := r.Pages.Visited(), crawl.PagesOf(r.Pages.Problems)
	which := map[bool]string{true: " that use a changed file have", false: " that uses a changed file has"}[count > 1]
	if r.countsEveryPage() {
		which = map[bool]string{true: " have", false: " has"}[count > 1]
	}
	switch {
	case r.Pages.Reached == 0:
		headline = "Pages: none could be reached"
	case count > 0:
		headline += fmt.Sprintf("; %d%s problems", count, which)
	}
	if r.Pages.Accepted > 0 {
		headline += "; the baseline knows " + text.Count(r.Pages.Accepted, "problem")
	}
	var problems []string
	for _, p := range r.Pages.Problems {
		problems = append(problems, p.String())
	}
	lines := append([]string{headline}, listed(problems, "  ", "crawl")...)
	if len(r.Elsewhere) > 0 {
		lines = append(lines, fmt.Sprintf("Elsewhere: %s on %s with no changed file; see `crawl`", text.Count(len(r.Elsewhere), "problem"), text.Count(crawl.PagesOf(r.Elsewhere), "page")))
	}
	for _, skip := range r.Pages.Skipped {
		if skip.Reason == frontier.OverLimit {
			lines = append(lines, skip.String())
		}
	}
	return slices.Concat(lines, r.Pages.NotJudgedLines(), r.Pages.NoteLines())
}

func (r *Result) coverageLines() (lines []string) {
	if r.NoCoverage != "" {
		return []string{"Not judged: whether the changed code ran (" + r.NoCoverage + ")"}
	}
	return append(listed(r.Coverage.NeverRanLines(), "", "coverage"), r.Coverage.NotJudgedLines(mostFilesNamed)...)
}

func (r *Result) serverLines() []string {
	if r.Server == nil {
		return nil
	}
	return append([]string{text.OneLine("Server: " + r.Server.Message)}, listed(slices.Clone(r.Server.Details), "  ", "test")...)
}

func (r *Result) verdict() string {
	if r.Verified {
		return "Verified"
	}
	return "Not verified"
}

// Lines implements command.StyledResult.
func (r *Result) Lines() []styled.Line {
	var changed []string
	if r.Coverage != nil {
		changed = []string{r.Coverage.Changed()}
	}
	lines := styled.All(styled.Plain, slices.Concat(changed, r.flowLines(), r.pageLines(), r.serverLines(), r.coverageLines())...)
	return append(lines, styled.Line{Text: r.verdict(), Tone: map[bool]styled.Tone{true: styled.Good, false: styled.Bad}[r.Verified]})
}

// Text implements command.Result.
func (r *Result) Text() string {
	whole, _ := styled.Join(r.Lines())
	return whole
}

// KeepsToBudget says that the verdict must not be cut off. Each list has a limit of its own.
func (*Result) KeepsToBudget() {}

// summary is the result as the report files show it.
func (r *Result) summary() *results.Summary {
	summary := *r.Flows
	summary.Command, summary.Verdict = "verify", r.verdict()
	pages := r.pageLines()
	summary.Checks = []results.Check{{Name: "pages", OK: r.Pages.Reached > 0 && len(r.Pages.Problems) == 0, Message: pages[0], Details: pages[1:]}}
	covered := results.Check{Name: "coverage", OK: len(r.neverRan()) == 0, Message: "Changed: not known", Details: r.coverageLines()}
	if r.Coverage != nil {
		covered.Message = r.Coverage.Changed()
	}
	if summary.Checks = append(summary.Checks, covered); r.Server != nil {
		server := r.serverLines()
		summary.Checks = append(summary.Checks, results.Check{Name: "server", Message: server[0], Details: server[1:]})
	}
	return &summary
}
