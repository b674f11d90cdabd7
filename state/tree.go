// Package state reads what a person sees of a page, finds targets in it, and keeps refs true to what the caller was shown.
package state

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"agent-browser/internal/base/parallel"
	"agent-browser/internal/browser"
	"agent-browser/internal/page"
	"agent-browser/session"
)

// elementKey tells an element from every other of the session.
type elementKey struct{ document, id int }

// Node is one line of the page, frames included.
type Node struct {
	page.Node
	Ref string

	document *session.Document
	// place is the path of the document's URL.
	place string
	// Parent is the index of the node above it, or -1.
	Parent int
	// End is the index after the node's last descendant.
	End     int
	meaning meaning
}

func (n *Node) key() elementKey { return elementKey{n.document.Serial, n.ID} }

// Has says whether the node has a flag.
func (n *Node) Has(flag page.Flags) bool { return n.Flags&flag != 0 }

// Element is the node's element in its document.
func (n *Node) Element() session.Element { return session.Element{Document: n.document, ID: n.ID} }

// Tree is a tab's page at one moment.
type Tree struct {
	page.Snapshot
	Nodes   []Node
	Defects []Defect

	tab       int
	top       *session.Document
	documents []*session.Document
}

// part is one document's snapshot, with those of its frames by node index.
type part struct {
	page.Snapshot
	document *session.Document
	frames   map[int]*part
}

func readPart(ctx context.Context, document *session.Document, reading page.Reading) (*part, error) {
	snapshot, err := document.Snapshot(ctx, reading)
	if err != nil {
		return nil, err
	}
	p := &part{Snapshot: snapshot, document: document, frames: map[int]*part{}}
	var frames []int
	for i := range snapshot.Nodes {
		if snapshot.Nodes[i].Role == "iframe" {
			frames = append(frames, i)
		}
	}
	inner := make([]*part, len(frames))
	for n, failure := range parallel.Each(frames, func(n, i int) error {
		child, err := document.Child(ctx, snapshot.Nodes[i].ID)
		if err == nil {
			inner[n], err = readPart(ctx, child, reading)
		}
		return err
	}) {
		if p.frames[frames[n]] = inner[n]; failure != nil && !errors.Is(failure, browser.ErrDocumentGone) {
			err = failure
		}
	}
	return p, err
}

// gather gives the tree the documents and layout defects of a part and its frames, in their order, and notes whether any changed.
func (t *Tree) gather(p *part) {
	t.documents, t.Defects = append(t.documents, p.document), append(t.Defects, DefectsIn(p.document, p.Defects)...)
	t.Changed = t.Changed || p.Changed
	for _, i := range slices.Sorted(maps.Keys(p.frames)) {
		if p.frames[i] != nil {
			t.gather(p.frames[i])
		}
	}
}

// Documents lists the top document and those of the frames that are drawn.
func (t *Tree) Documents() []*session.Document { return t.documents }

func (p *part) appendTo(nodes []Node, frame *Node) []Node {
	place, _, _ := strings.Cut(p.URL, "?")
	place, _, _ = strings.Cut(place, "#")
	nodes = slices.Grow(nodes, len(p.Nodes))
	for i, own := range p.Nodes {
		node := Node{Node: own, document: p.document, place: place}
		if frame != nil {
			node.Depth += frame.Depth + 1
			node.Flags = node.Flags&^page.InView | node.Flags&frame.Flags&page.InView | frame.Flags&page.BehindModal
		}
		if node.Role != "iframe" {
			nodes = append(nodes, node)
		} else if inner := p.frames[i]; inner != nil {
			frame := node
			nodes = inner.appendTo(append(nodes, node), &frame)
		} else {
			node.States = append(slices.Clone(node.States), page.State{"loading"})
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// readTree reads the current page. It shares previous's nodes where nothing has changed.
func readTree(ctx context.Context, tab *session.Tab, previous *Tree, reading page.Reading) (*Tree, error) {
	top, err := tab.Document(ctx)
	if err != nil {
		return nil, err
	}
	root, err := readPart(ctx, top, reading)
	if err != nil {
		return nil, err
	}
	tree := &Tree{Snapshot: root.Snapshot, tab: tab.ID, top: top}
	tree.gather(root)
	if tree.Changed = tree.Changed || previous == nil || !slices.Equal(previous.documents, tree.documents); tree.Changed {
		tree.SetNodes(root.appendTo(nil, nil))
	} else {
		tree.Nodes = previous.Nodes
	}
	return tree, nil
}

// SetNodes gives the tree its lines, in document order, and works out how they nest and what each control means.
func (t *Tree) SetNodes(nodes []Node) {
	t.Nodes = nodes
	var open []int
	for i := range nodes {
		for len(open) > 0 && nodes[open[len(open)-1]].Depth >= nodes[i].Depth {
			nodes[open[len(open)-1]].End, open = i, open[:len(open)-1]
		}
		nodes[i].Parent, nodes[i].End = -1, len(nodes)
		if len(open) > 0 {
			nodes[i].Parent = open[len(open)-1]
		}
		open = append(open, i)
	}
	t.findMeanings()
}

// find returns the index of an element's control, or -1.
func (t *Tree) find(key elementKey) int {
	for i := range t.Nodes {
		if n := &t.Nodes[i]; n.ID == key.id && n.Kind != "" && n.document.Serial == key.document {
			return i
		}
	}
	return -1
}

// Inside says of each node whether it is drawn in an element, which need not have a line of its own.
func (t *Tree) Inside(ctx context.Context, scope Match) ([]bool, error) {
	ids, err := scope.Document.IDsInside(ctx, scope.ID)
	if err != nil {
		return nil, err
	}
	slices.Sort(ids)
	inside, until := make([]bool, len(t.Nodes)), 0
	for i := range t.Nodes {
		n := &t.Nodes[i]
		if _, found := slices.BinarySearch(ids, n.ID); found && n.document == scope.Document {
			until = max(until, n.End)
		}
		inside[i] = i < until
	}
	return inside, nil
}
