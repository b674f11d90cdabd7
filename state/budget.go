package state

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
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

// selection chooses which lines of a tree fit in a budget.
type selection struct {
	tree    *Tree
	changes changes
	// eligible says which lines belong in this kind of report at all.
	eligible []bool
	flat     bool
	longest  int
	left     int
	chosen   map[int]string
}

func newSelection(t *Tree, found changes, budget int) *selection {
	s := &selection{tree: t, changes: found, eligible: make([]bool, len(t.Nodes)), longest: max(budget/8, 60), left: budget, chosen: map[int]string{}}
	for i := range t.Nodes {
		s.eligible[i] = !t.Nodes[i].has(page.BehindModal)
	}
	return s
}

func (s *selection) render(i int) string {
	line := s.tree.Nodes[i].line(s.longest)
	if s.flat && (s.tree.Nodes[i].meaning.rowIndex >= 0 && !s.tree.Nodes[i].has(page.Row)) && s.tree.Nodes[i].Role != "link" {
		line = s.tree.Listed(i)
	}
	if became := s.changes.became[&s.tree.Nodes[i]]; became != "" {
		line += " (now " + became + ")"
	}
	if mark := s.changes.marks[i]; mark != "" {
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
	for at := i; at >= 0 && cost <= s.left; at = s.tree.Nodes[at].parent {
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
	changed := slices.Sorted(maps.Keys(s.changes.marks))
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
		if n := &s.tree.Nodes[i]; n.has(page.InView) && s.eligible[i] && (n.end == i+1 || s.flat) {
			first, inView = min(first, i), append(inView, i)
		}
	}
	half := s.left / 2
	s.takeWhile(urgent, half)
	// When every row changes, the last change may be the message that says why.
	s.takeWhile(starts[max(0, len(starts)-1):], half)
	s.takeWhile(starts, half)
	for _, i := range slices.Sorted(maps.Keys(s.chosen)) {
		if n := &s.tree.Nodes[i]; n.has(page.Row) && n.end-i <= smallRow {
			s.takeWhile(indexesOf(i, n.end), half/2)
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
func (s *selection) lines() (lines []string, shown []int, cut bool) {
	if cut = !s.takeAll(); cut {
		s.left -= len(cutAdvice) + gapCost
		s.choose()
	}
	skipped, controls := 0, 0
	indent := map[int]int{}
	gap := func(depth int) {
		if skipped > 0 {
			lines = append(lines, strings.Repeat("  ", min(depth, 2)+1)+"… "+text.Count(skipped, "line"))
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
		for at := s.tree.Nodes[i].parent; at >= 0 && !s.flat; at = s.tree.Nodes[at].parent {
			if _, printed := s.chosen[at]; printed {
				indent[i] = min(indent[at]+1, deepestIndent)
				break
			}
		}
		gap(indent[i])
		if shown = append(shown, i); s.flat {
			lines = append(lines, fmt.Sprintf("[%d] %s", controls-1, line))
		} else {
			lines = append(lines, strings.Repeat("  ", indent[i]+1)+line)
		}
	}
	if gap(0); cut {
		lines = append(lines, "  "+cutAdvice)
	}
	return lines, shown, cut
}

// onlyChanges narrows the selection to changed lines, and to what says where they are.
func (s *selection) onlyChanges() {
	clear(s.eligible)
	for i := range s.changes.marks {
		s.eligible[i] = true
		for at := s.tree.Nodes[i].parent; at >= 0 && !s.eligible[at]; at = s.tree.Nodes[at].parent {
			outer := &s.tree.Nodes[at]
			s.eligible[at] = outer.Name != "" || outer.has(page.Row) || outer.Role == "alert" || outer.Role == "status" || outer.Role == "dialog"
			if outer.has(page.Row) && outer.Name == "" {
				if label := slices.IndexFunc(s.tree.Nodes[at:outer.end], func(n Node) bool { return n.Name != "" && (n.Kind == "" || n.Role == "link") }); label >= 0 {
					s.eligible[at+label] = true
				}
			}
		}
	}
}

func goneLine(gone []*Node) string {
	var named []string
	for _, n := range gone[:min(len(gone), mostGoneNamed)] {
		named = append(named, describeControl(n.Role, text.Head(n.Name, 40), ""))
	}
	if len(gone) > mostGoneNamed {
		named = append(named, fmt.Sprintf("and %d more", len(gone)-mostGoneNamed))
	}
	return "  - gone: " + strings.Join(named, ", ")
}

// fit keeps the entries that fit in a budget, trying them in the order of rank, and says what it cut.
func fit(entries []string, budget int, rank func(i int) int, more func(cut int) string) []string {
	if size(entries) <= budget {
		return entries
	}
	budget -= text.Length(more(len(entries))) + 1
	order := indexesOf(0, len(entries))
	if rank != nil {
		slices.SortStableFunc(order, func(a, b int) int { return rank(a) - rank(b) })
	}
	kept := map[int]string{}
	for _, i := range order {
		entry := entries[i]
		if len(kept) == 0 && text.Length(entry) >= budget && budget > 60 {
			entry = text.Clip(entry, budget-25)
		}
		if budget -= text.Length(entry) + 1; budget < 0 {
			break
		}
		kept[i] = entry
	}
	var fitted []string
	for _, i := range slices.Sorted(maps.Keys(kept)) {
		fitted = append(fitted, kept[i])
	}
	if len(kept) < len(entries) {
		fitted = append(fitted, more(len(entries)-len(kept)))
	}
	return fitted
}

func size(lines []string) (total int) {
	for _, line := range lines {
		total += text.Length(line) + 1
	}
	return total
}
