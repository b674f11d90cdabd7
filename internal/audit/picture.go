package audit

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strconv"

	"agent-browser/internal/base/picture"
	"agent-browser/internal/browser/driver"
	"agent-browser/internal/finding"
	"agent-browser/state"
)

// Picture is a screenshot of the whole page, on which each finding that shows there has its number, counted from 1.
type Picture struct {
	Data  []byte
	Width int
	// Scheme is "" unless it differs from the session's.
	Scheme string
}

func (a Auditor) draw(ctx context.Context, findings []finding.Finding, quality int) (*Picture, error) {
	home := a.viewport()
	best := mostTelling(findings, home)
	data, err := a.drawIn(ctx, best, findings, quality)
	if best.scheme == home.scheme {
		best.scheme = ""
	}
	return &Picture{data, best.width, best.scheme}, cmp.Or(err, a.returnTo(ctx, home))
}

// shows says whether a finding can be drawn in a viewport. Only those of the layout depend on it.
func shows(f finding.Finding, in viewport) bool {
	return !f.IsOfLayout() || slices.Contains(f.Widths, in.width) && (f.Scheme == "" || f.Scheme == cmp.Or(in.scheme, "light"))
}

// mostTelling is the viewport that shows the most findings, and of those the present one or else the narrowest.
func mostTelling(findings []finding.Finding, home viewport) viewport {
	count := func(in viewport) int {
		return len(slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return !shows(f, in) }))
	}
	candidates := []viewport{home}
	for _, f := range findings {
		candidates = append(candidates, viewport{f.Widths[0], cmp.Or(f.Scheme, home.scheme)})
	}
	return slices.MaxFunc(candidates, func(a, b viewport) int { return count(a) - count(b) })
}

func (a Auditor) drawIn(ctx context.Context, in viewport, findings []finding.Finding, quality int) ([]byte, error) {
	if err := a.moveTo(ctx, in); err != nil {
		return nil, err
	}
	tab, err := a.View.Session.Current()
	if err != nil {
		return nil, err
	}
	top, err := tab.Document(ctx)
	if err == nil {
		// At the top of the page, the viewport's coordinates are the picture's.
		_, err = top.AuditCalls().ComeToRest(ctx)
	}
	if err != nil {
		return nil, err
	}
	areas := make([]image.Rectangle, len(findings))
	for i, f := range findings {
		// An element that has gone is not drawn.
		if boxes, err := state.BoxesInViewport(ctx, f.Subject().Document, f.Subject().ID); err == nil && shows(f, in) {
			areas[i] = image.Rect(0, 0, int(boxes[0].Width), int(boxes[0].Height)).Add(image.Pt(int(boxes[0].X), int(boxes[0].Y)))
		}
	}
	shot, err := tab.Screenshot(ctx, driver.Shot{FullPage: true})
	if err != nil {
		return nil, err
	}
	canvas, err := picture.Decode(shot)
	if err != nil {
		return nil, err
	}
	for i, area := range areas {
		if !area.Empty() {
			picture.Outline(canvas, area.Inset(-2))
			picture.Tag(canvas, area.Inset(-2), strconv.Itoa(i+1))
		}
	}
	return picture.Encode(canvas, quality), nil
}
