package report

import (
	"context"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/styled"
	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
	"agent-browser/state"
)

// A larger row is not printed whole around a match.
const largestShownRow = 12

// Finding is what find found.
type Finding struct {
	Matches   int           `json:"matches"`
	Elements  []Element     `json:"elements" mask:"shown"`
	Lines     []styled.Line `json:"page" mask:"shown"`
	Truncated bool          `json:"truncated,omitempty"`
}

// Text lists the matches, each in its row.
func (f *Finding) Text() string {
	lines, _ := styled.Join(f.Lines)
	return text.Count(f.Matches, "match") + ":\n" + lines
}

// KeepsToBudget tells the dispatcher not to cut it.
func (*Finding) KeepsToBudget() {}

// Find shows the lines, anywhere on the page, that hold some text or have a role.
func Find(ctx context.Context, v *state.View, wanted, role string, options Options) (*Finding, error) {
	t, err := v.Read(ctx, page.Thorough)
	if err != nil {
		return nil, err
	}
	v.Number(t)
	found, s := &Finding{}, newSelection(t, state.Changes{}, options.Budget-len("1000000 matches:\n"))
	clear(s.eligible)
	lower := strings.ToLower(text.Collapse(wanted))
	for i := range t.Nodes {
		n := &t.Nodes[i]
		if role != "" && n.Role != role && n.Kind != role || !t.Holds(i, lower, role != "") {
			continue
		}
		found.Matches++
		from, to := i, min(n.End, i+largestShownRow)
		for outer := n.Parent; outer >= 0 && t.Nodes[outer].End-outer <= largestShownRow; outer = t.Nodes[outer].Parent {
			if t.Nodes[outer].Has(page.Row) || t.Nodes[outer].Kind != "" {
				from, to = outer, t.Nodes[outer].End
				break
			}
		}
		for j := from; j < to; j++ {
			s.eligible[j] = true
		}
	}
	if found.Matches == 0 {
		return nil, fault.New(fault.NotFound, "nothing visible matches").WithHint("try a shorter text; for what is hidden, use `agent-browser inspect TARGET`")
	}
	var printed []int
	found.Lines, printed, found.Truncated = s.lines()
	if options.WithElements {
		found.Elements = s.elements(printed)
	}
	v.MarkShown(t, printed)
	return found, nil
}
