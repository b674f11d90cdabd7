package actions

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"agent-browser/internal/page"
	"agent-browser/session"
)

const (
	mostSweptScreens = 40
	// A pane may take only a share of the height that the viewport gains.
	mostEnlargements = 3
)

// Unfolded runs capture while as much of the page is drawn as can be, and then puts the viewport and the scroll position back.
// It returns a sentence for each part that is missing all the same.
func (r Runner) Unfolded(ctx context.Context, capture func() error) (missing []string, err error) {
	st := &step{Runner: r, parent: ctx, label: "screenshot", cancel: func() {}}
	st.nextPhase(st.limit())
	defer func() { st.cancel() }()
	defer st.View.EndStep()
	top, err := r.Session.Top(ctx)
	if err != nil {
		return nil, err
	}
	extent, err := top.BeginUnfolding(ctx)
	if err != nil {
		return nil, err
	}
	// A taller viewport would stretch whatever a long page sizes by it. An attached tab could not return to its window's size.
	if extent.Pane.Unseen > 1 && extent.Page.Unseen < extent.Page.Shown && r.Session.Browser.Guest() == nil {
		height := r.Session.Browser.Options().Height
		defer func() { err = cmp.Or(err, st.fold(top, height)) }()
		extent, err = st.enlarge(top, extent)
	}
	if err == nil && extent.Page.Unseen > 1 {
		extent, err = st.sweep(top)
	}
	if err != nil {
		return nil, explain(err)
	}
	return missingFrom(extent, st.settled.Pending), capture()
}

func missingFrom(extent page.Extent, pending []string) (missing []string) {
	if extent.Pane.Unseen > 1 {
		missing = append(missing, fmt.Sprintf("%s scrolls by itself, and %d px of it are not shown; scroll it and take another screenshot", extent.PaneName, extent.Pane.Unseen))
	}
	if extent.DropsContent {
		missing = append(missing, "the page draws some parts only while they are in view, so they may be blank; scroll there and screenshot the viewport")
	}
	if swept := mostSweptScreens * extent.Page.Shown; extent.Page.Shown+extent.Page.Unseen > swept {
		missing = append(missing, fmt.Sprintf("lazy content below %d px was not loaded", swept))
	}
	if len(pending) > 0 {
		missing = append(missing, "still loading: "+strings.Join(pending[:min(len(pending), 3)], ", "))
	}
	return missing
}

func (st *step) sweep(top *session.Document) (page.Extent, error) {
	err := st.input(nil, true, func(*session.Tab) error {
		return cmp.Or(top.Sweep(st.parent, mostSweptScreens), top.ScrollBack(st.parent))
	})
	if err != nil {
		return page.Extent{}, err
	}
	return top.Extent(st.ctx)
}

// enlarge makes the viewport taller until the pane shows all that it has, or no longer grows.
func (st *step) enlarge(top *session.Document, extent page.Extent) (page.Extent, error) {
	for i := 0; i < mostEnlargements && extent.Pane.Unseen > 1; i++ {
		height := st.Session.Browser.Options().Height
		if err := st.setHeight(min(height+extent.Pane.Unseen, LargestViewport)); err != nil {
			return extent, err
		}
		enlarged, err := top.Extent(st.ctx)
		if err != nil || enlarged.Pane.Shown <= extent.Pane.Shown {
			return extent, cmp.Or(err, st.setHeight(height))
		}
		extent = enlarged
	}
	return extent, nil
}

func (st *step) setHeight(height int) error {
	size := st.Session.Browser.Options()
	if size.Height == height {
		return nil
	}
	return st.input(nil, true, func(tab *session.Tab) error { return tab.Resize(st.ctx, size.Width, height) })
}

// fold undoes enlarge, also once the command's time is up.
func (st *step) fold(top *session.Document, height int) error {
	st.parent = context.WithoutCancel(st.parent)
	st.nextPhase(st.limit())
	if err := st.setHeight(height); err != nil {
		return err
	}
	return st.input(nil, true, func(*session.Tab) error { return top.ScrollBack(st.ctx) })
}
