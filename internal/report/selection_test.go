package report

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	_ "agent-browser/internal/dev/seeded"
	"agent-browser/internal/page"
	"agent-browser/state"
)

func TestSelectionKeepsItsBudgetAndCountsWhatItCuts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		depth := -1
		found := state.Changes{Marks: map[int]state.Change{}}
		nodes := make([]state.Node, rapid.IntRange(0, 300).Draw(t, "lines"))
		for i := range nodes {
			depth = rapid.IntRange(max(0, depth-2), depth+1).Draw(t, "depth")
			name := rapid.StringN(0, 90, -1).Draw(t, "name")
			nodes[i].Node = page.Node{ID: i, Depth: depth, Role: "text", Name: name, Flags: page.Flags(rapid.IntRange(0, 3).Draw(t, "flags"))}
			if rapid.IntRange(0, 9).Draw(t, "changed") == 0 {
				found.Marks[i] = state.Added
			}
		}
		tree, budget := &state.Tree{}, rapid.IntRange(150, 4000).Draw(t, "budget")
		tree.SetNodes(nodes)
		lines, shown, _ := newSelection(tree, found, budget).lines()
		accounted := len(shown)
		for _, line := range lines {
			var cut int
			_, _ = fmt.Sscanf(line.Text, " … %d line", &cut)
			accounted += cut
		}
		if size(lines) > budget || accounted != len(nodes) {
			t.Fatalf("%d characters of %d; %d lines of %d accounted for", size(lines), budget, accounted, len(nodes))
		}
	})
}
