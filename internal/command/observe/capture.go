package observe

import (
	"cmp"
	"context"
	"math"

	"agent-browser/actions"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser/driver"
	"agent-browser/internal/command"
	"agent-browser/internal/page"
	"agent-browser/session"
	"agent-browser/state"
)

// take also returns the picture's top left in the viewport.
func (s *Screenshot) take(ctx context.Context, c *command.Call, quality int) (data []byte, corner page.Point, err error) {
	view := c.View()
	tab, err := c.Session().Current()
	if err != nil {
		return nil, corner, err
	}
	top, err := tab.Document(ctx)
	if err != nil {
		return nil, corner, err
	}
	scene, err := top.PrepareForScreenshot(ctx)
	if err != nil {
		return nil, corner, err
	}
	defer func() { _ = top.EndScreenshot(ctx) }() // a page that has gone hides nothing
	scroll := scene.Scroll
	shot := driver.Shot{FullPage: s.FullPage || c.Settings.Screenshot.FullPage, Quality: quality, Reveals: s.Reveal}
	if s.Target != "" {
		if shot.Clip, err = boxOf(ctx, c, s.Target); err != nil {
			return nil, corner, err
		}
		// An element that reaches beyond the viewport is cut from the whole page, which scrolls nothing.
		size := c.Session().Browser.Options()
		corner = shot.Clip.Point
		if shot.FullPage = corner.X < 0 || corner.Y < 0 || corner.X+shot.Clip.Width > float64(size.Width) || corner.Y+shot.Clip.Height > float64(size.Height); shot.FullPage {
			shot.Clip.X, shot.Clip.Y = corner.X+scroll.X, corner.Y+scroll.Y
		}
	} else if shot.FullPage {
		corner = page.Point{X: -scroll.X, Y: -scroll.Y}
	}
	if !s.Annotate {
		data, err = capture(ctx, c, tab, scene, shot)
		return data, corner, err
	}
	labels, err := view.Labels(ctx, shot.FullPage)
	if err != nil {
		return nil, corner, err
	}
	shot.Quality = 0
	data, err = capture(ctx, c, tab, scene, shot)
	if err != nil {
		return nil, corner, err
	}
	click, clicked := view.LastClick()
	click.Y -= scroll.Y
	data, err = annotate(data, quality, corner, labels, click, clicked)
	return data, corner, err
}

// capture enlarges the viewport for the whole of a drawing, since Playwright measures a page by its body, and would wait for one.
func capture(ctx context.Context, c *command.Call, tab *session.Tab, scene page.Scene, shot driver.Shot) (data []byte, err error) {
	if scene.Drawing == nil || !shot.FullPage {
		return tab.Screenshot(ctx, shot)
	}
	size, width, height := c.Session().Browser.Options(), int(math.Ceil(scene.Drawing.Width)), int(math.Ceil(scene.Drawing.Height))
	if max(width, height) > actions.LargestViewport {
		return nil, fault.New(fault.LimitExceeded, "the drawing is %dx%d px, and the limit is %d", width, height, actions.LargestViewport).WithHint("scroll it, and leave out --full-page")
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.Limit)
		defer cancel()
		err = cmp.Or(err, tab.Resize(ctx, size.Width, size.Height))
	}()
	if err := tab.Resize(ctx, width, height); err != nil {
		return nil, err
	}
	shot.FullPage = false
	return tab.Screenshot(ctx, shot)
}

func boxOf(ctx context.Context, c *command.Call, written string) (*page.Box, error) {
	match, err := c.Locate(ctx, written, false)
	if err != nil {
		return nil, err
	}
	boxes, err := state.BoxesInViewport(ctx, match.Document, match.ID)
	if err != nil {
		return nil, err
	}
	if boxes[0].Width < 1 || boxes[0].Height < 1 {
		return nil, fault.New(fault.NotVisible, "%s has no box of its own", match).WithHint("name the element around it or in it")
	}
	return &boxes[0], nil
}
