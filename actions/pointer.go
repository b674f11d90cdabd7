package actions

import (
	"errors"
	"strings"
	"time"

	"agent-browser/internal/browser/driver"
	"agent-browser/internal/page"
	"agent-browser/internal/target"
	"agent-browser/session"
	"agent-browser/state"
	"agent-browser/wait"
)

const (
	// Libraries start a drag after a few pixels, and follow it from frame to frame.
	dragStartDistance = 12
	dragSteps         = 8
	dragPause         = 400 * time.Millisecond
)

var pointerActions = []Definition{
	{"click:TARGET[:MODIFIERS]", "Click; MODIFIERS as in Shift or Control+Alt.", clickWith(driver.Click{}), exportClick},
	{"dblclick:TARGET[:MODIFIERS]", "Double-click.", clickWith(driver.Click{Count: 2}), exportClick},
	{"rightclick:TARGET[:MODIFIERS]", "Click with the right button.", clickWith(driver.Click{Right: true}), exportClick},
	{"hover:TARGET", "Move the pointer onto it.", func(args *arguments) func(*step) error {
		target := args.target()
		return func(st *step) error {
			found, err := st.aimAndName(target, toHover)
			if err != nil {
				return err
			}
			return st.input(nil, false, func(tab *session.Tab) error { return tab.MovePointer(st.ctx, found.at) })
		}
	}, exportHover},
	{"drag:TARGET:TARGET", "Drag the first onto the second, for HTML5 and pointer drags alike.", func(args *arguments) func(*step) error {
		from, to := args.target(), args.target()
		return func(st *step) error { return st.drag(from, to) }
	}, exportDrag},
}

func clickWith(click driver.Click) func(*arguments) func(*step) error {
	return func(args *arguments) func(*step) error {
		target, click := args.target(), click
		for args.more {
			for word := range strings.SplitSeq(args.word("modifiers"), "+") {
				click.Modifiers = append(click.Modifiers, args.modifier(word))
			}
		}
		args.action.Words = click.Modifiers
		return func(st *step) error {
			found, err := st.aimAndName(target, toPress)
			if err != nil {
				return err
			}
			return st.click(found, click)
		}
	}
}

// aimAndName is aim for a step whose line says what it acted on.
func (st *step) aimAndName(target target.Target, how page.Approach) (aimed, error) {
	found, err := st.aim(target, how)
	if found.Document != nil {
		st.note(found.String())
	}
	return found, err
}

func (st *step) drag(from, to target.Target) error {
	destination, err := st.locate(to, false)
	if err != nil {
		return err
	}
	source, err := st.aimAndName(from, toPress)
	if err != nil {
		return err
	}
	st.note("onto " + destination.String())
	err = st.input(source.guarded(), true, func(tab *session.Tab) error {
		held, err := tab.Grab(st.ctx, source.at)
		if err != nil {
			return err
		}
		err = st.carry(held, source.at, destination)
		if released := held.Release(st.parent); err == nil {
			return released
		}
		return err
	})
	if err != nil {
		return err
	}
	return st.confirmPress(source)
}

func (st *step) carry(held *session.Drag, from page.Point, destination state.Match) error {
	// The destination is measured before the drag begins, since a list then rearranges itself.
	drop := aimed{}
	if destination.Point != nil {
		drop.at = *destination.Point
	} else {
		aim, err := destination.Document.DropPoint(st.ctx, destination.ID, from)
		if err == nil {
			drop, err = throughFrames(st.ctx, destination, aim)
		}
		if err != nil {
			return err
		}
	}
	start := page.Point{X: towards(from.X, drop.at.X), Y: towards(from.Y, drop.at.Y)}
	if err := held.MoveTo(st.ctx, start, 3); err != nil {
		return err
	}
	if err := held.MoveTo(st.ctx, drop.at, dragSteps); err != nil {
		return err
	}
	// A list ignores the pointer while its items slide, and a drop is taken only after a dragover at its place.
	if _, err := wait.Settle(st.parent, st.Session, dragPause, false, ""); err != nil {
		return err
	}
	return errors.Join(held.MoveTo(st.ctx, page.Point{X: drop.at.X + 1, Y: drop.at.Y}, 1), held.MoveTo(st.ctx, drop.at, 1))
}

func towards(from, to float64) float64 {
	return from + min(max(to-from, -dragStartDistance), dragStartDistance)
}
