package state

import (
	"context"

	"agent-browser/internal/page"
	"agent-browser/internal/target"
	"agent-browser/session"
)

const mostLabels = 1000

// Label is a control's ref and its place in the top viewport.
type Label struct {
	Ref string
	Box page.Box
}

// Labels measures the controls in view, or with all, everywhere. Drawing a ref shows it to the caller.
func (v *View) Labels(ctx context.Context, all bool) (labels []Label, err error) {
	t, err := v.Read(ctx, page.ForReport)
	if err != nil {
		return nil, err
	}
	shown := v.number(t)
	byDocument := map[*session.Document][]int{}
	var documents []*session.Document
	for i, count := 0, 0; i < len(t.Nodes) && count < mostLabels; i++ {
		if n := &t.Nodes[i]; n.Kind != "" && !n.Has(page.BehindModal) && (all || n.Has(page.InView)) {
			if byDocument[n.document] == nil {
				documents = append(documents, n.document)
			}
			byDocument[n.document], count = append(byDocument[n.document], i), count+1
			shown.refs.show(t, i)
		}
	}
	for _, document := range documents {
		var ids []int
		for _, i := range byDocument[document] {
			ids = append(ids, t.Nodes[i].ID)
		}
		boxes, err := BoxesInViewport(ctx, document, ids...)
		if err != nil {
			return nil, err
		}
		for n, i := range byDocument[document] {
			labels = append(labels, Label{t.Nodes[i].Ref, boxes[n]})
		}
	}
	return labels, nil
}

// BoxesInViewport measures elements of any frame from the top viewport's corner.
func BoxesInViewport(ctx context.Context, document *session.Document, ids ...int) ([]page.Box, error) {
	origin, err := document.Origin(ctx)
	if err != nil {
		return nil, err
	}
	boxes, err := document.Boxes(ctx, ids)
	for i := range boxes {
		boxes[i].X, boxes[i].Y = boxes[i].X+origin.X, boxes[i].Y+origin.Y
	}
	return boxes, err
}

// NoteClick remembers where a step clicked, once the page has been read after it.
func (v *View) NoteClick(t *Tree, at page.Point, in *session.Document) {
	for owner, _ := in.Owner(); owner != nil; owner, _ = owner.Owner() {
		in = owner
	}
	at.Y += float64(t.Above)
	v.lastClick, v.clickedIn = at, in
}

// LastClick is where on the page the last click was, if it was on this document.
func (v *View) LastClick() (page.Point, bool) {
	return v.lastClick, v.latest != nil && v.clickedIn == v.latest.top
}

// RefsOf is the ref of each match that is a control, or "". Naming a ref shows it to the caller.
func (v *View) RefsOf(t *Tree, matches []Match) []string {
	shown, refs := v.number(t), make([]string, len(matches))
	for i, m := range matches {
		if at := t.find(elementKey{m.Document.Serial, m.ID}); at >= 0 {
			shown.refs.show(t, at)
			refs[i] = t.Nodes[at].Ref
		}
	}
	return refs
}

// Hidden is the element of a ref that is no longer shown, if it is still in the top document.
func (v *View) Hidden(ctx context.Context, wanted target.Target) (Match, bool) {
	if !v.WasShown(wanted.Ref) || len(wanted.Chain) > 0 || v.latest == nil {
		return Match{}, false
	}
	element, top := v.pages[v.shownTab].refs.byRef[wanted.Ref].element, v.latest.top
	if element.document != top.Serial || v.latest.find(element) >= 0 {
		return Match{}, false
	}
	match, err := top.MatchByID(ctx, element.id)
	return matchIn(top, match), err == nil
}
