package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"agent-browser/internal/base/styled"
	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
	"agent-browser/state"
)

const (
	deepestIndent = 12
	// gapCost is room for the line that says how many were left out.
	gapCost = 18 + 2*3
	// A row this small is printed whole with a change in it, so that the change can be placed.
	smallRow      = 6
	linesOfRun    = 3
	cutAdvice     = "… to see the rest: state --full, state --scope TARGET, find TEXT, or scroll"
	mostGoneNamed = 5
)

var toneOfChange = map[state.Change]styled.Tone{"": styled.Context, state.Added: styled.Added, state.Altered: styled.Altered}

// selection chooses which lines of a tree fit in a budget.
type selection struct {
	tree    *state.Tree
	changes state.Changes
	// eligible says which lines belong in this kind of report at all.
	eligible []bool
	flat     bool
	longest  int
	left     int
	chosen   map[int]string
	// unchanged holds the length of each run of rows that a diff leaves out of a reordered list, by the first of them.
	unchanged map[int]int
}

func newSelection(t *state.Tree, found state.Changes, budget int) *selection {
	s := &selection{tree: t, changes: found, eligible: make([]bool, len(t.Nodes)), longest: max(budget/8, 60), left: budget, chosen: map[int]string{}}
	for i := range t.Nodes {
		s.eligible[i] = !t.Nodes[i].Has(page.BehindModal)
	}
	return s
}

func (s *selection) render(i int) string {
	if rows := s.unchanged[i]; rows > 0 {
		return "… " + text.Count(rows, "unchanged row")
	}
	line := s.tree.Nodes[i].Line(s.longest)
	if s.flat && s.tree.Nodes[i].IsInRow() && s.tree.Nodes[i].Role != "link" {
		line = s.tree.Listed(i)
	}
	if note := s.changes.Notes[i]; note != "" {
		line += " (" + note + ")"
	}
	if mark := s.changes.Marks[i]; mark != "" {
		return string(mark) + " " + line
	}
	return line
}

// take adds a line with its ancestors, and says whether there was room.
func (s *selection) take(i int) bool {
	if _, taken := s.chosen[i]; taken || !s.eligible[i] {
		return true
	}
	lines := map[int]string{}
	cost, first := 0, i
	for at := i; at >= 0 && cost <= s.left; at = s.tree.Nodes[at].Parent {
		if _, taken := s.chosen[at]; taken {
			break
		}
		if s.eligible[at] {
			lines[at], first = s.render(at), at
			cost += text.Length(lines[at]) + 2*min(s.tree.Nodes[at].Depth, deepestIndent) + 3
			if s.flat {
				cost += 5
			}
		}
		if s.flat || len(lines) > deepestIndent {
			break
		}
	}
	_, continues := s.chosen[s.neighbour(first, -1)]
	_, joins := s.chosen[s.neighbour(i, 1)]
	if !continues && !joins {
		cost += gapCost * len(lines)
	}
	if cost > s.left {
		return false
	}
	s.left -= cost
	maps.Copy(s.chosen, lines)
	return true
}

// neighbour is the next eligible line in a direction.
func (s *selection) neighbour(i, direction int) int {
	for i += direction; i >= 0 && i < len(s.eligible) && !s.eligible[i]; {
		i += direction
	}
	return i
}

func (s *selection) takeWhile(indexes []int, keep int) {
	for _, i := range indexes {
		if s.left < keep || !s.take(i) {
			return
		}
	}
}

// choose spends the budget: on the start of each change, the viewport, the other changes, and then outward from the viewport.
func (s *selection) choose() {
	changed := slices.Sorted(maps.Keys(s.changes.Marks))
	var urgent, starts, inView []int
	for n, i := range changed {
		if role := s.tree.Nodes[i].Role; role == "alert" || role == "status" || role == "dialog" || role == "alertdialog" {
			urgent = append(urgent, i)
		} else if n < linesOfRun || changed[n-linesOfRun] != i-linesOfRun || n == len(changed)-1 {
			starts = append(starts, i)
		}
	}
	first := len(s.tree.Nodes)
	for i := range s.tree.Nodes {
		if n := &s.tree.Nodes[i]; n.Has(page.InView) && s.eligible[i] && (n.End == i+1 || s.flat) {
			first, inView = min(first, i), append(inView, i)
		}
	}
	half := s.left / 2
	s.takeWhile(urgent, half)
	// When every row changes, the last change may be the message that says why.
	s.takeWhile(starts[max(0, len(starts)-1):], half)
	s.takeWhile(starts, half)
	for _, i := range slices.Sorted(maps.Keys(s.chosen)) {
		if n := &s.tree.Nodes[i]; n.Has(page.Row) && n.End-i <= smallRow {
			s.takeWhile(indexesOf(i, n.End), half/2)
		}
	}
	s.takeWhile(inView, 0)
	s.takeWhile(changed, 0)
	if len(inView) == 0 {
		first = 0
	}
	for i := first; i < len(s.tree.Nodes) && s.take(i); {
		i++
	}
	for i := first - 1; i >= 0 && s.take(i); {
		i--
	}
}

func indexesOf(from, to int) (indexes []int) {
	for i := from; i < to; i++ {
		indexes = append(indexes, i)
	}
	return indexes
}

// takeAll chooses every eligible line if they fit together, and says whether they did.
func (s *selection) takeAll() bool {
	left := s.left
	for i, eligible := range s.eligible {
		if !eligible {
			continue
		}
		s.chosen[i] = s.render(i)
		if left -= text.Length(s.chosen[i]) + 2*min(s.tree.Nodes[i].Depth, deepestIndent) + 3; s.flat {
			left -= 5
		}
		if left < 0 {
			clear(s.chosen)
			return false
		}
	}
	return true
}

// lines chooses and writes the lines. It returns the indexes of those shown, and whether any was cut.
func (s *selection) lines() (lines []styled.Line, shown []int, cut bool) {
	if cut = !s.takeAll(); cut {
		s.left -= len(cutAdvice) + gapCost
		s.choose()
	}
	skipped, controls := 0, 0
	indent := map[int]int{}
	gap := func(depth int) {
		if skipped > 0 {
			lines = append(lines, styled.Line{Text: strings.Repeat("  ", min(depth, 2)+1) + "… " + text.Count(skipped, "line"), Tone: styled.Context})
		}
		skipped = 0
	}
	for i, eligible := range s.eligible {
		line, chosen := s.chosen[i]
		if eligible && s.tree.Nodes[i].Kind != "" {
			controls++
		}
		if !chosen {
			if eligible {
				skipped++
			}
			continue
		}
		for at := s.tree.Nodes[i].Parent; at >= 0 && !s.flat; at = s.tree.Nodes[at].Parent {
			if _, printed := s.chosen[at]; printed {
				indent[i] = min(indent[at]+1, deepestIndent)
				break
			}
		}
		gap(indent[i])
		if s.unchanged[i] == 0 {
			shown = append(shown, i)
		}
		if s.flat {
			line = fmt.Sprintf("[%d] %s", controls-1, line)
		} else {
			line = strings.Repeat("  ", indent[i]+1) + line
		}
		lines = append(lines, styled.Line{Text: line, Tone: toneOfChange[s.changes.Marks[i]]})
	}
	if gap(0); cut {
		lines = append(lines, styled.Line{Text: "  " + cutAdvice, Tone: styled.Context})
	}
	return lines, shown, cut
}

// onlyChanges narrows the selection to changed lines, and to what says where they are.
func (s *selection) onlyChanges() {
	clear(s.eligible)
	for i := range s.changes.Marks {
		s.eligible[i] = true
		for at := s.tree.Nodes[i].Parent; at >= 0 && !s.eligible[at]; at = s.tree.Nodes[at].Parent {
			outer := &s.tree.Nodes[at]
			s.eligible[at] = outer.Name != "" || outer.Has(page.Row) || outer.Role == "alert" || outer.Role == "status" || outer.Role == "dialog"
			if outer.Has(page.Row) && outer.Name == "" {
				if label := slices.IndexFunc(s.tree.Nodes[at:outer.End], namesRow); label >= 0 {
					s.eligible[at+label] = true
				}
			}
		}
	}
	s.markGaps()
}

// namesRow says whether a line is content, as against a control that every row has.
func namesRow(n state.Node) bool {
	return n.Name != "" && (n.Kind == "" || slices.Contains([]string{"link", "cell", "gridcell", "rowheader"}, n.Role))
}

// markGaps counts the rows between those that moved, which would otherwise read as neighbours.
func (s *selection) markGaps() {
	s.unchanged = map[int]int{}
	for list := range s.changes.Reordered {
		first := -1
		for i := list + 1; i < len(s.tree.Nodes) && s.tree.Nodes[i].Parent == list; i = s.tree.Nodes[i].End {
			if s.eligible[i] || !s.tree.Nodes[i].Has(page.Row) {
				first = -1
				continue
			}
			if first < 0 {
				first, s.eligible[i] = i, true
			}
			s.unchanged[first]++
		}
	}
}

func goneLine(gone []*state.Node) styled.Line {
	var named []string
	for _, n := range gone[:min(len(gone), mostGoneNamed)] {
		named = append(named, state.DescribeControl(n.Role, text.Head(n.Name, 40), ""))
	}
	if len(gone) > mostGoneNamed {
		named = append(named, fmt.Sprintf("and %d more", len(gone)-mostGoneNamed))
	}
	return styled.Line{Text: "  - gone: " + strings.Join(named, ", "), Tone: styled.Gone}
}
