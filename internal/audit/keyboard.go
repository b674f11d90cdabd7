package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"agent-browser/internal/browser"
	"agent-browser/internal/finding"
	"agent-browser/internal/page"
	"agent-browser/session"
	"agent-browser/state"
)

const (
	mostTabPresses = 400
	// mostParts is how many presses the browser may take to get through one element, such as a date or a video.
	mostParts = 12
)

// stop is where a press of Tab left the focus. The zero value is outside the page.
type stop struct {
	page.TabStop
	in *session.Document
}

func (s stop) is(other stop) bool { return s.in == other.in && s.Element.ID == other.Element.ID }

// Keyboard presses Tab until the focus has gone all the way round. It leaves the focus and the scroll positions where that took them.
func (a Auditor) Keyboard(ctx context.Context) (result Result, err error) {
	tree, err := a.View.Read(ctx, page.Thorough)
	if err != nil {
		return result, err
	}
	documents := tree.Documents()
	if err := inEach(ctx, documents, func(_ int, d document) error { return d.BeginTabbing(ctx) }); err != nil {
		return result, err
	}
	var round []stop
	err = a.step(ctx, func(tab *session.Tab) (err error) {
		round, err = tabAround(ctx, tab, documents[0])
		return err
	})
	isClosed := round != nil && !slices.ContainsFunc(round, func(s stop) bool { return s.in == nil })
	isPopup := isClosed && (slices.ContainsFunc(round, func(s stop) bool { return s.InPopup }) || hasModal(tree))
	faults := make([][]page.KeyboardFault, len(documents))
	// Also after a failure, since until then editors do not get the key.
	ending, cancel := context.WithTimeout(context.WithoutCancel(ctx), restoreLimit)
	defer cancel()
	endErr := inEach(ending, documents, func(i int, d document) (err error) {
		faults[i], err = d.EndTabbing(ending, controlsOf(tree, d.Document), round == nil || isClosed)
		return err
	})
	if err = cmp.Or(err, endErr); err != nil {
		return result, err
	}
	if round == nil {
		result.Notes = append(result.Notes, fmt.Sprintf("the keyboard check stopped after %d presses of Tab", mostTabPresses))
	} else if isClosed && !isPopup {
		a.add(ctx, &result, finding.OfTrap(round[0].in, round[0].Element, len(round)))
	}
	for i, d := range documents {
		for _, fault := range faults[i] {
			a.add(ctx, &result, finding.OfKeyboardFault(d, fault))
		}
	}
	return result, nil
}

// tabAround returns the stops that repeat for ever, or nil if there are too many to tell.
func tabAround(ctx context.Context, tab *session.Tab, top *session.Document) ([]stop, error) {
	var stops []stop
	repeats := 0
	for range mostTabPresses {
		if err := tab.PressTab(ctx, false); err != nil {
			return nil, err
		}
		now, err := focusIn(ctx, top)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(stops, now.is)
		switch {
		case at < 0:
			stops, repeats = append(stops, now), 0
		case at == len(stops)-1 && repeats < mostParts && (now.HasParts || now.IsFrame || repeats == 0):
			repeats++
		default:
			// The next Tab that the user presses then goes where it would have.
			return stops[at:], tab.PressTab(ctx, true)
		}
	}
	return nil, nil
}

// focusIn follows the focus down through frames.
func focusIn(ctx context.Context, d *session.Document) (found stop, err error) {
	for {
		loaded, err := load(ctx, d)
		if err != nil {
			return found, err
		}
		here, err := loaded.TabStop(ctx)
		if err != nil || here == nil {
			return found, err
		}
		if found = (stop{*here, d}); !here.IsFrame {
			return found, nil
		}
		if d, err = d.Child(ctx, here.Element.ID); errors.Is(err, browser.ErrDocumentGone) {
			return found, nil
		} else if err != nil {
			return found, err
		}
	}
}

func hasModal(tree *state.Tree) bool {
	return slices.ContainsFunc(tree.Nodes, func(n state.Node) bool { return n.Has(page.BehindModal) })
}

// controlsOf lists the controls of one document that a person with a mouse can use now.
func controlsOf(tree *state.Tree, d *session.Document) (ids []int) {
	for i := range tree.Nodes {
		n := &tree.Nodes[i]
		if n.Kind != "" && !n.Has(page.BehindModal) && n.Element().Document == d && !slices.Contains([]string{"iframe", "scrollable", "draggable"}, n.Kind) {
			ids = append(ids, n.ID)
		}
	}
	return ids
}
