package state

import (
	"fmt"
	"maps"
	"slices"

	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
)

// layout says where each line of a tree lies.
type layout struct {
	nodes []Node
	// section is the heading that a line comes under, or the name of what holds it.
	section []string
	// ordinal counts a row among the rows of its parent, from 1.
	ordinal []int
	names   map[lineKey]int
}

func layoutOf(nodes []Node) layout {
	l := layout{nodes, make([]string, len(nodes)), make([]int, len(nodes)), map[lineKey]int{}}
	// These are by parent, which is -1 at the top.
	current, rows := map[int]string{}, map[int]int{}
	for i := range nodes {
		n := &nodes[i]
		l.names[keyOf(n)]++
		if l.section[i] = current[n.Parent]; n.Role == "heading" {
			current[n.Parent] = n.Name
		}
		if n.Has(page.Row) {
			rows[n.Parent]++
			l.ordinal[i] = rows[n.Parent]
		}
		if n.End > i+1 {
			if current[i] = l.section[i]; n.Name != "" && !n.Has(page.Row) {
				current[i] = n.Name
			}
		}
	}
	return l
}

// title is the first line at or under a node that has a name, or the node itself.
func (l layout) title(at int) int {
	return at + max(0, slices.IndexFunc(l.nodes[at:l.nodes[at].End], func(n Node) bool { return n.Name != "" }))
}

// describeMoves marks lines that are as they were, but in another place. moves holds their old indexes by their new ones.
// What moved as one is marked once.
func (c *Changes) describeMoves(before, after []Node, moves map[int]int) {
	if len(moves) == 0 {
		return
	}
	old, now := layoutOf(before), layoutOf(after)
	oldUnit, unitEnd := 0, 0
	for _, i := range slices.Sorted(maps.Keys(moves)) {
		n, was := &after[i], moves[i]
		isCertain := n.Ref != "" || n.key() == before[was].key() || old.names[keyOf(n)] == 1 && now.names[keyOf(n)] == 1
		switch {
		case i < unitEnd && slices.ContainsFunc(before[oldUnit:before[oldUnit].End], func(o Node) bool { return sameLine(&o, n) }):
			// It came along with its row.
		case !isCertain && n.Parent >= 0 && after[n.Parent].Ref != "" && !after[n.Parent].Has(page.Row):
			// A glyph that many controls have is new only if its control is.
			if c.Marks[n.Parent] == Added {
				c.Marks[i] = Added
			}
		case !isCertain:
			c.Marks[i] = Altered
		default:
			unit := i
			for oldUnit = was; isTitleOfRow(now, unit, i) && isTitleOfRow(old, oldUnit, was); {
				unit, oldUnit = after[unit].Parent, before[oldUnit].Parent
			}
			c.Marks[i], unitEnd = Altered, after[unit].End
			if previous, ok := moves[i-1]; !ok || previous != was-1 || after[unit].Has(page.Row) {
				c.Notes[i] = describeMove(old, now, oldUnit, unit)
			}
			if after[unit].Has(page.Row) && old.section[oldUnit] == now.section[unit] {
				c.Reordered[after[unit].Parent] = true
			}
		}
	}
}

// isTitleOfRow says whether what holds a node is a row that begins with a given line.
func isTitleOfRow(l layout, at, line int) bool {
	row := l.nodes[at].Parent
	return row >= 0 && l.nodes[row].Has(page.Row) && l.title(row) == line
}

func describeMove(old, now layout, from, to int) string {
	quote := func(section string) string { return text.Quote(text.Clip(section, 40)) }
	switch was, is := old.section[from], now.section[to]; {
	case was != is && was != "" && is != "":
		return "moved from " + quote(was) + " to " + quote(is)
	case was != is && is != "":
		return "moved to " + quote(is)
	case was != is:
		return "moved out of " + quote(was)
	case old.ordinal[from] > 0 && now.ordinal[to] > 0 && old.ordinal[from] != now.ordinal[to]:
		return fmt.Sprintf("moved from row %d to %d", old.ordinal[from], now.ordinal[to])
	}
	for before := to - 1; before >= 0 && before != now.nodes[to].Parent; before-- {
		if n := &now.nodes[before]; n.Parent == now.nodes[to].Parent && now.nodes[now.title(before)].Name != "" {
			return "moved to after " + quote(now.nodes[now.title(before)].Name)
		}
	}
	return "moved to the start"
}
