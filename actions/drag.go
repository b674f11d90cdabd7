package actions

import (
	"cmp"
	"errors"
	"time"

	"agent-browser/internal/page"
	"agent-browser/internal/target"
	"agent-browser/session"
	"agent-browser/session/input"
	"agent-browser/state"
	"agent-browser/wait"
)

const (
	// Libraries start a drag after a few pixels, and follow it from frame to frame.
	dragStartDistance = 12
	dragSteps         = 8
	dragPause         = 400 * time.Millisecond

	usualHold = time.Second
	// asThePageWaits holds for the timers that the press starts.
	asThePageWaits time.Duration = -1
	// A finger that rests for half a second opens menus, and selects.
	longestTouchDelay = 450 * time.Millisecond
	longestMouseDelay = 1100 * time.Millisecond
)

func (a *arguments) holdTime(otherwise time.Duration) time.Duration {
	if a.more {
		otherwise = time.Duration(a.number("the time to hold", 0, longestPause)) * time.Millisecond
	}
	a.action.extra = max(otherwise, 0)
	return otherwise
}

// whilePressing presses on a target, does something, and lets go whatever comes of that.
func (st *step) whilePressing(found aimed, byTouch bool, do func(*input.Drag) error) error {
	st.markOnVideo(found.at)
	err := st.input(found.guarded(), true, func(tab *session.Tab) error {
		held, err := tab.Grab(st.ctx, found.at, byTouch)
		if err != nil {
			return err
		}
		return cmp.Or(do(held), held.Release(st.parent))
	})
	if err != nil {
		return err
	}
	return st.confirmPress(found)
}

func (st *step) hold(target target.Target, duration time.Duration) error {
	st.parent = wait.InRealTime(st.parent)
	found, err := st.aimAndName(target, toPress)
	if err != nil {
		return err
	}
	return st.whilePressing(found, st.Session.Browser.HasTouch(), func(*input.Drag) error { return wait.Pause(st.parent, st.Session, duration) })
}

func (st *step) drag(from, to target.Target, hold time.Duration) error {
	destination, err := st.locate(to, false)
	if err != nil {
		return err
	}
	source, err := st.aimAndName(from, toPress)
	if err != nil {
		return err
	}
	st.note("onto " + destination.String())
	byTouch := st.Session.Browser.HasTouch()
	if byTouch {
		// An emulated finger starts no HTML drag and drop.
		draggable, err := source.Document.IsDraggable(st.ctx, source.ID)
		if err != nil {
			return err
		}
		byTouch = !draggable
	}
	return st.whilePressing(source, byTouch, func(held *input.Drag) error {
		// The destination is measured before the drag begins, since a list then rearranges itself.
		drop, err := st.dropPoint(source.at, destination)
		if err == nil {
			err = st.holdBeforeDrag(hold, byTouch || source.Point != nil)
		}
		if err != nil {
			return err
		}
		st.nextPhase(st.limit())
		return st.carry(held, source.at, drop, byTouch && destination.Point != nil)
	})
}

func (st *step) dropPoint(from page.Point, destination state.Match) (page.Point, error) {
	if destination.Point != nil {
		return *destination.Point, nil
	}
	aim, err := destination.Document.DropPoint(st.ctx, destination.ID, from)
	if err != nil {
		return page.Point{}, err
	}
	drop, err := throughFrames(st.ctx, destination, aim)
	return drop.at, err
}

// holdBeforeDrag lets the timers run that the press started, since some lists begin a drag only after one.
// It is brief where a long press is likely to mean something else: under a finger, or on a canvas.
func (st *step) holdBeforeDrag(hold time.Duration, briefly bool) error {
	if hold != asThePageWaits {
		return wait.Pause(st.parent, st.Session, hold)
	}
	limit := longestMouseDelay
	if briefly {
		limit = longestTouchDelay
	}
	settled, err := wait.SettlePatiently(st.parent, st.Session, limit, "")
	if err != nil || briefly || !settled.LeftTimers {
		return err
	}
	return wait.Pause(st.parent, st.Session, limit)
}

func (st *step) carry(held *input.Drag, from, to page.Point, isSwipe bool) error {
	start := page.Point{X: towards(from.X, to.X), Y: towards(from.Y, to.Y)}
	if err := held.MoveTo(st.ctx, start, 3); err != nil {
		return err
	}
	// A swipe is known by its speed at the end.
	if err := held.MoveTo(st.ctx, to, dragSteps); err != nil || isSwipe {
		return err
	}
	// A list ignores the pointer while its items slide, and a drop is taken only after a dragover at its place.
	if _, err := wait.Settle(st.parent, st.Session, dragPause, false, ""); err != nil {
		return err
	}
	return errors.Join(held.MoveTo(st.ctx, page.Point{X: to.X + 1, Y: to.Y}, 1), held.MoveTo(st.ctx, to, 1))
}

func towards(from, to float64) float64 {
	return from + min(max(to-from, -dragStartDistance), dragStartDistance)
}
