package state

import (
	"context"
	"slices"

	"agent-browser/internal/page"
	"agent-browser/session"
)

// Defect is a layout defect in any of a tab's documents.
type Defect struct {
	page.Defect
	Document *session.Document
}

// DefectsIn ties defects to their document.
func DefectsIn(document *session.Document, found []page.Defect) (defects []Defect) {
	for _, defect := range found {
		defects = append(defects, Defect{defect, document})
	}
	return defects
}

// AllDefects checks the whole of each document, where a tree holds only what steps have come across.
func AllDefects(ctx context.Context, documents []*session.Document) ([]Defect, error) {
	found := make([][]Defect, len(documents))
	err := session.Each(documents, func(i int, d *session.Document) error {
		defects, err := d.Defects(ctx, 0)
		found[i] = DefectsIn(d, defects)
		return err
	})
	return slices.Concat(found...), err
}

type defectKey struct {
	document int
	key      string
}

func (d Defect) identity() defectKey { return defectKey{d.Document.Serial, d.Key} }

// NewDefects returns those of a tree's defects that the caller has not been told of. One that has gone is new when it comes back.
func (v *View) NewDefects(t *Tree) (fresh []Defect) {
	told := v.defects[t.tab]
	if len(told)+len(t.Defects) == 0 {
		return nil
	}
	next := map[defectKey]bool{}
	for key, wasInTree := range told {
		if !wasInTree {
			next[key] = false
		}
	}
	for _, defect := range t.Defects {
		if _, known := told[defect.identity()]; !known {
			fresh = append(fresh, defect)
		}
		next[defect.identity()] = true
	}
	v.defects[t.tab] = next
	return fresh
}

// MarkDefectsShown records that the caller has been told of all of a page's defects.
func (v *View) MarkDefectsShown(t *Tree, all []Defect) {
	told := map[defectKey]bool{}
	for _, defect := range all {
		told[defect.identity()] = false
	}
	for _, defect := range t.Defects {
		told[defect.identity()] = true
	}
	v.defects[t.tab] = told
}
