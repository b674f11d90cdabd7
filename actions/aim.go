package actions

import (
	"cmp"
	"context"
	"errors"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/driver"
	"agent-browser/internal/page"
	"agent-browser/internal/target"
	"agent-browser/session"
	"agent-browser/session/video"
	"agent-browser/state"
	"agent-browser/wait"
)

const scrollLimit = 2 * time.Second

// aimed is a target that the pointer can reach, at a point of the top viewport.
type aimed struct {
	state.Match
	at       page.Point
	scrolled bool
	begun    bool
	field    page.Field
	anchor   page.Anchor
}

// guarded is the element that a press must land on; a bare point takes whatever is there.
func (a aimed) guarded() *session.Element {
	if a.Point != nil {
		return nil
	}
	return &a.Element
}

// The ways to approach a target.
var (
	toPress = page.Approach{Enabled: true, Begin: page.Guarded}
	toHover = page.Approach{Begin: page.Unguarded}
	toFill  = page.Approach{Enabled: true, AsField: true, Begin: page.Unguarded}
	toTick  = page.Approach{Enabled: true, AsField: true, Begin: page.Guarded}
)

// aim waits for the target to be visible, still, uncovered and, if it must be, enabled.
func (st *step) aim(target target.Target, how page.Approach) (found aimed, err error) {
	how.WithAnchor = target.Ref != ""
	settledScroll := false
	err = st.retry(func() (err error) {
		mark := st.Session.LastRequestID()
		if found, err = st.aimOnce(target, how); !found.scrolled || settledScroll {
			return err
		}
		// What comes into view may load its code only now.
		settledScroll = true
		st.Session.BeginStepSince(st.label, mark)
		scroll, err := wait.SettlePatiently(st.parent, st.Session, min(st.limit(), scrollLimit), "")
		if st.pendingBefore = scroll.Pending; err == nil {
			st.nextPhase(st.limit() + time.Second)
			found, err = st.aimOnce(target, how)
		}
		return err
	})
	if err == nil && how.WithAnchor {
		st.durable[target.Written] = st.View.Anchored(st.ctx, found.Document, found.anchor)
	}
	if st.noteIfInexact(found.Match); err == nil && found.begun {
		st.begun, st.begunAs = found.Document, how.Begin
	}
	return found, err
}

func (st *step) aimOnce(target target.Target, how page.Approach) (found aimed, err error) {
	match, guessed := st.View.Guess(target)
	if guessed {
		guess := how
		guess.IfUnchanged = true
		found, err = aimAt(st.ctx, match, guess)
	}
	if !guessed || errors.Is(err, page.PageChanged) || errors.Is(err, page.ElementGone) || errors.Is(err, browser.ErrDocumentGone) {
		if match, err = st.View.Locate(st.ctx, target, false); err != nil {
			return aimed{}, err
		}
		found, err = aimAt(st.ctx, match, how)
	}
	if err != nil || !found.scrolled {
		return found, err
	}
	// Scrolling makes a virtual list reuse its nodes for other rows.
	again, err := st.View.Locate(st.ctx, target, false)
	if err == nil && again.Element != match.Element {
		err = page.ElementGone
	}
	return found, err
}

func aimAt(ctx context.Context, match state.Match, how page.Approach) (found aimed, err error) {
	if match.Point != nil {
		if found = (aimed{Match: match, at: *match.Point}); how.AsField {
			found.field, err = match.Document.Field(ctx, match.ID)
			found.ID = found.field.ID
		}
		return found, err
	}
	aim, err := match.Document.Approach(ctx, match.ID, how)
	if err != nil {
		return aimed{Match: match}, err
	}
	if how.AsField {
		if match.ID = aim.Field.ID; aim.Field.Role != "" {
			match.Role, match.Name = aim.Field.Role, aim.Field.Name
		}
	}
	return throughFrames(ctx, match, aim)
}

// throughFrames carries a point out to the top document, past whatever may cover each frame.
func throughFrames(ctx context.Context, match state.Match, aim page.Aim) (found aimed, err error) {
	found = aimed{Match: match, scrolled: aim.Scrolled, begun: aim.Begun, field: aim.Field, anchor: aim.Anchor}
	for owner, frame := match.Document.Owner(); owner != nil && aim.Obstacle == ""; owner, frame = owner.Owner() {
		if aim, err = owner.ThroughFrame(ctx, frame, aim.Point); err != nil {
			return found, err
		}
	}
	found.at = aim.Point
	return found, Obstacle(match, aim)
}

// Obstacle explains why the pointer cannot reach an element, or is nil if it can.
func Obstacle(match state.Match, aim page.Aim) error {
	switch aim.Obstacle {
	case page.Hidden:
		return fault.New(fault.NotVisible, "%s is hidden", match).WithHint("do what reveals it first; `agent-browser inspect` says why it is hidden")
	case page.Offscreen:
		return fault.New(fault.NotVisible, "%s is outside the viewport, where no scrolling reaches it", match).WithHint("try a larger viewport with resize:W:H")
	case page.CutOff:
		return fault.New(fault.NotVisible, "%s is cut off by %s, where no scrolling reaches it", match, aim.Detail).WithHint("try a larger viewport with resize:W:H, or do what brings it into that box")
	case page.Inert:
		return fault.New(fault.Disabled, "%s is inert, since %s has the inert attribute", match, cmp.Or(aim.Detail, "it")).WithHint("close any open dialog or menu, or do what enables it first")
	case page.Disabled:
		return fault.New(fault.Disabled, "%s is disabled", match).WithHint("do what enables it first")
	case page.Moving:
		return fault.New(fault.Moving, "%s keeps moving", match).WithHint("stop the motion with `agent-browser emulate --reduced-motion`, or use focus: and press:Enter")
	case page.Covered:
		return fault.New(fault.Covered, "%s is behind %s", match, aim.Detail).WithHint("close what covers it, then retry")
	}
	return nil
}

// click clicks, and confirms that the press reached the target.
func (st *step) click(target aimed, click driver.Click) error {
	if st.clicked, st.clickedIn = &target.at, target.Document; !click.Right && click.Count < 2 {
		st.pressed = target.guarded()
	}
	st.markOnVideo(target.at)
	// The click that follows a tap is sent only once the page has answered the touch.
	if err := st.input(target.guarded(), st.Session.Browser.HasTouch(), func(tab *session.Tab) error { return tab.Click(st.ctx, target.at, click) }); err != nil {
		return err
	}
	return st.confirmPress(target)
}

func (st *step) confirmPress(target aimed) error {
	switch press := st.Session.Progress().Press; {
	case target.guarded() == nil || press.Kind == page.PointerLanded:
		return nil
	case press.Kind == page.PointerBlocked:
		return fault.New(fault.Covered, "%s slipped under the pointer in place of %s, and got no click", press.Text, target).WithHint("see the page as it is now, then retry")
	case press.Kind == page.ClickLost:
		return fault.New(fault.ClickLost, "%s %s between press and release, as a field lost the focus, so it got no click; a person would meet this too", target, press.Text).
			WithHint("click it again")
	case st.settled.Frozen:
		return nil
	}
	return fault.New(fault.Covered, "the press did not reach %s", target).WithHint("a frame may have moved over it; see the page as it is now, then retry")
}

// markOnVideo shows where the next press will land.
func (st *step) markOnVideo(at page.Point) {
	if !st.Session.Camera.IsOn() {
		return
	}
	if top, err := st.Session.Top(st.ctx); err == nil {
		_ = top.ShowMarker(st.ctx, at, video.Glance.Milliseconds()) // the press meets any obstacle
	}
	st.nextPhase(st.limit())
}
