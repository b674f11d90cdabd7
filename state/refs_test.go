package state

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "agent-browser/internal/dev/seeded"
	"agent-browser/internal/page"
	"agent-browser/session"
)

// list models a page of rows that each have a label and a Remove button.
type list struct {
	document *session.Document
	// labels and nodes are apart, since a framework may show any row in any node.
	labels []string
	nodes  []int
	last   int
}

func (l *list) newNode() int {
	l.last += 3
	return l.last
}

func (l *list) tree() *Tree {
	var nodes []Node
	for i, label := range l.labels {
		for _, n := range []page.Node{
			{ID: l.nodes[i], Role: "listitem", Flags: page.Row},
			{ID: l.nodes[i] + 1, Depth: 1, Role: "text", Name: label},
			{ID: l.nodes[i] + 2, Depth: 1, Role: "button", Name: "Remove", Kind: "button"},
		} {
			nodes = append(nodes, Node{Node: n, document: l.document})
		}
	}
	t := &Tree{top: l.document}
	t.SetNodes(nodes)
	return t
}

// changes are the ways in which a list is edited and drawn.
func (l *list) changes() map[string]func(*rapid.T) {
	anyRow := func(t *rapid.T) int {
		if len(l.labels) == 0 {
			t.Skip()
		}
		return rapid.IntRange(0, len(l.labels)-1).Draw(t, "row")
	}
	return map[string]func(*rapid.T){
		"insert": func(t *rapid.T) {
			at := rapid.IntRange(0, len(l.labels)).Draw(t, "at")
			l.labels = slices.Insert(l.labels, at, fmt.Sprint("Order ", rapid.IntRange(0, 12).Draw(t, "order")))
			l.nodes = slices.Insert(l.nodes, rapid.SampledFrom([]int{at, len(l.nodes)}).Draw(t, "node"), l.newNode())
		},
		"remove": func(t *rapid.T) {
			at := anyRow(t)
			node := rapid.SampledFrom([]int{at, len(l.nodes) - 1}).Draw(t, "node")
			l.labels, l.nodes = slices.Delete(l.labels, at, at+1), slices.Delete(l.nodes, node, node+1)
		},
		"reorder": func(t *rapid.T) {
			a, b := anyRow(t), anyRow(t)
			if l.labels[a], l.labels[b] = l.labels[b], l.labels[a]; rapid.Bool().Draw(t, "keyed") {
				l.nodes[a], l.nodes[b] = l.nodes[b], l.nodes[a]
			}
		},
		"redraw": func(t *rapid.T) {
			if rapid.Bool().Draw(t, "reload") {
				l.document = &session.Document{Serial: l.document.Serial + 1}
			}
			for i := range l.nodes {
				l.nodes[i] = l.newNode()
			}
		},
	}
}

func count(labels []string, label string) (n int) {
	for _, other := range labels {
		if other == label {
			n++
		}
	}
	return n
}

func TestARefNeverMeansAnotherRow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l, r := &list{document: &session.Document{}}, newRefs()
		type sighting struct {
			label  string
			unique bool
		}
		shown := map[string]sighting{}
		steps := l.changes()
		steps["report"] = func(t *rapid.T) {
			tree, taken := l.tree(), map[string]bool{}
			r.assign(tree)
			for row, label := range l.labels {
				ref := tree.Nodes[3*row+2].Ref
				if taken[ref] {
					t.Fatalf("%s is on two buttons", ref)
				}
				// The budget may cut any line.
				_, known := shown[ref]
				if taken[ref] = true; !known || rapid.Bool().Draw(t, "printed") {
					r.show(tree, 3*row+2)
					shown[ref] = sighting{label, count(l.labels, label) == 1}
				}
			}
		}
		steps[""] = func(t *rapid.T) {
			tree := l.tree()
			for ref, was := range shown {
				at, err := r.resolve(tree, ref)
				if err == nil && l.labels[at/3] != was.label {
					t.Fatalf("%s was shown in %q and resolves to %q", ref, was.label, l.labels[at/3])
				}
				if redrawn := tree.find(r.byRef[ref].element) < 0; err != nil && redrawn && was.unique && count(l.labels, was.label) == 1 {
					t.Fatalf("%s did not follow %q: %v", ref, was.label, err)
				}
			}
		}
		t.Repeat(steps)
	})
}

func TestChangesAreExactlyWhatCameAndWent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func(name string) *list {
			l := &list{document: &session.Document{Serial: len(name)}}
			l.labels = rapid.SliceOfDistinct(rapid.StringMatching(`[a-j]`), rapid.ID).Draw(t, name)
			for range l.labels {
				l.nodes = append(l.nodes, l.newNode())
			}
			return l
		}
		old, now := draw("old"), draw("redrawn")
		before, after := old.tree(), now.tree()
		found := Compare(before, after)
		for row, label := range now.labels {
			if isNew := !slices.Contains(old.labels, label); isNew != (found.Marks[3*row+1] == Added) {
				t.Fatalf("%q is marked %q", label, found.Marks[3*row+1])
			}
		}
		for _, label := range old.labels {
			if slices.Contains(now.labels, label) == slices.ContainsFunc(found.Gone, func(n *Node) bool { return n.Name == label }) {
				t.Fatalf("%q is wrongly in or out of %v", label, found.Gone)
			}
		}
	})
}
