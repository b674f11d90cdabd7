package state

import (
	"context"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
)

// A larger row is not printed whole around a match.
const largestShownRow = 12

// Finding is what find found.
type Finding struct {
	Matches   int         `json:"matches"`
	Elements  elementList `json:"elements"`
	Lines     []string    `json:"page"`
	Truncated bool        `json:"truncated,omitempty"`
}

// Text lists the matches, each in its row.
func (f Finding) Text() string {
	return strings.Join(append([]string{text.Count(f.Matches, "match") + ":"}, f.Lines...), "\n")
}

// Find shows the lines, anywhere on the page, that hold some text or have a role.
func (v *View) Find(ctx context.Context, wanted, role string, budget int) (found Finding, err error) {
	t, err := v.Read(ctx, page.Thorough)
	if err != nil {
		return found, err
	}
	shown, s := v.number(t), newSelection(t, changes{}, budget-len("1000000 matches:\n"))
	clear(s.eligible)
	lower := strings.ToLower(text.Collapse(wanted))
	for i := range t.Nodes {
		n := &t.Nodes[i]
		if role != "" && n.Role != role && n.Kind != role || !t.holds(i, lower, role != "") {
			continue
		}
		found.Matches++
		from, to := i, min(n.end, i+largestShownRow)
		for outer := n.parent; outer >= 0 && t.Nodes[outer].end-outer <= largestShownRow; outer = t.Nodes[outer].parent {
			if t.Nodes[outer].has(page.Row) || t.Nodes[outer].Kind != "" {
				from, to = outer, t.Nodes[outer].end
				break
			}
		}
		for j := from; j < to; j++ {
			s.eligible[j] = true
		}
	}
	if found.Matches == 0 {
		return found, fault.New(fault.NotFound, "nothing visible matches").WithHint("try a shorter text; for what is hidden, use `agent-browser inspect TARGET`")
	}
	var printed []int
	found.Lines, printed, found.Truncated = s.lines()
	found.Elements = s.elements(printed)
	shown.record(t, printed, false, false)
	return found, nil
}

// holds says whether a line, or with orUnder a nameless one's content, has the text in its name, value or hint.
func (t *Tree) holds(at int, lower string, orUnder bool) bool {
	n := &t.Nodes[at]
	said := n.Name
	if orUnder && n.Name == "" {
		said = t.textOf(at)
	}
	for _, state := range n.States {
		if value, isText := state[len(state)-1].(string); isText && len(state) > 1 && state[0] != "scroll" && state[0] != "type" {
			said += "\n" + value
		}
	}
	return strings.Contains(strings.ToLower(said), lower)
}
