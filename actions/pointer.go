package actions

import (
	"strings"

	"agent-browser/internal/browser/driver"
	"agent-browser/internal/page"
	"agent-browser/internal/target"
	"agent-browser/session"
)

var pointerActions = []Definition{
	{"click:TARGET[:MODIFIERS]", "Click, or tap on a touch device; MODIFIERS as in Shift or Control+Alt.", clickWith(driver.Click{}), exportAsCall},
	{"dblclick:TARGET[:MODIFIERS]", "Double-click.", clickWith(driver.Click{Count: 2}), exportAsCall},
	{"rightclick:TARGET[:MODIFIERS]", "Click with the right button.", clickWith(driver.Click{Right: true}), exportAsCall},
	{"hover:TARGET", "Move the pointer onto it.", func(args *arguments) func(*step) error {
		target := args.target()
		return func(st *step) error {
			found, err := st.aimAndName(target, toHover)
			if err != nil {
				return err
			}
			return st.input(nil, false, func(tab *session.Tab) error { return tab.MovePointer(st.ctx, found.at) })
		}
	}, exportAsCall},
	{"hold:TARGET[:MS]", "Press for a second, or MS, and let go.", func(args *arguments) func(*step) error {
		target, duration := args.target(), args.holdTime(usualHold)
		return func(st *step) error { return st.hold(target, duration) }
	}, exportWithMouse},
	{"drag:TARGET:TARGET[:MS]", "Drag the first onto the second, or swipe on a touch device. It long-presses first if the page needs that, or for MS.", func(args *arguments) func(*step) error {
		from, to, hold := args.target(), args.target(), args.holdTime(asThePageWaits)
		return func(st *step) error { return st.drag(from, to, hold) }
	}, exportWithMouse},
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
