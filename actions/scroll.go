package actions

import (
	"slices"

	"agent-browser/internal/page"
	"agent-browser/internal/target"
	"agent-browser/session"
	"agent-browser/state"
)

var directions = []string{"up", "down", "left", "right"}

var scrollActions = []Definition{
	{"scroll:[TARGET:]up|down|left|right[:PX]", "Scroll the page, or the box at TARGET, by most of a screen or PX. scroll:TARGET brings it into view.", parseScroll, exportAsCall},
}

func parseScroll(args *arguments) func(*step) error {
	var target *target.Target
	if !args.more || !slices.Contains(directions, args.peek()) {
		if target = new(args.target()); !args.more {
			return func(st *step) error { return st.scrollIntoView(*target) }
		}
	}
	direction, pixels := args.oneOf("a direction", directions...), 0
	if args.more {
		pixels = args.number("the distance", 1, 100_000_000)
	}
	return func(st *step) error { return st.scroll(target, direction, pixels) }
}

func (st *step) scrollIntoView(target target.Target) error {
	match, err := st.locate(target, false)
	if err != nil {
		return err
	}
	st.note(match.String())
	return st.input(nil, true, func(*session.Tab) error { return match.Document.ScrollIntoView(st.ctx, match.ID) })
}

func (st *step) scroll(target *target.Target, direction string, pixels int) error {
	top, err := st.Session.Top(st.ctx)
	box := state.Match{Element: session.Element{Document: top}}
	if err == nil && target != nil {
		box, err = st.locate(*target, false)
	}
	if err != nil {
		return err
	}
	return st.input(nil, true, func(tab *session.Tab) error {
		missed, err := box.Document.Scroll(st.ctx, box.ID, direction, pixels)
		if err != nil || missed == nil {
			return err
		}
		// A virtual list or a frame may scroll only by the wheel.
		found, err := aimAt(st.ctx, box, page.Approach{})
		if err == nil {
			err = tab.MovePointer(st.ctx, found.at)
		}
		if err == nil {
			err = tab.Wheel(st.ctx, *missed)
		}
		if err != nil {
			return err
		}
		return box.Document.NextFrame(st.ctx)
	})
}
