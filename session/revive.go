package session

import (
	"context"
	"errors"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/parallel"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/chromium"
)

// A page that answers nothing for this long after its deadline is taken to be in a loop.
const probeLimit = 400 * time.Millisecond

// stuckTargets lists the processes of the tab that do not answer. It fails if the browser itself does not, which is no fault of the page.
func (t *Tab) stuckTargets(ctx context.Context) (stuck []*chromium.Target, err error) {
	targets := append(t.target.Frames(), t.target)
	probing, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	for i, err := range parallel.Each(targets, func(_ int, target *chromium.Target) error {
		return t.session.do(probing, t.blockedIn(target), target.Probe)
	}) {
		if errors.Is(err, browser.ErrNoAnswer) {
			stuck = append(stuck, targets[i])
		}
	}
	if len(stuck) > 0 && !t.session.Browser.Answers() {
		return nil, browser.Unresponsive()
	}
	return stuck, nil
}

// Revive frees the current tab from a script that does not end. It returns nil if the page answers after all.
func (s *Session) Revive(ctx context.Context) error {
	t, err := s.Current()
	if err != nil {
		return err
	}
	stuck, err := t.stuckTargets(ctx)
	if len(stuck) == 0 {
		return err
	}
	terminating, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	parallel.Each(stuck, func(_ int, target *chromium.Target) error { return target.Terminate(terminating) }) // the probe below tells whether it worked
	// A loop that a timer starts again shows itself only after a moment.
	time.Sleep(probeLimit / 2)
	if stuck, err = t.stuckTargets(ctx); err != nil {
		return err
	} else if len(stuck) == 0 {
		return fault.New(fault.PageUnresponsive, "a script kept the page busy past the deadline, and was stopped; the page may be half updated").
			WithHint("look for an endless loop; if the work is merely long, allow more with --timeout MS")
	}
	lost := fault.New(fault.PageUnresponsive, "a script kept the page at %s busy and started again when stopped, so its tab was replaced by a blank one", shownURL(t.Location().URL)).
		WithHint("fix the endless loop, then load the page again with `agent-browser open URL`")
	s.update(func() { t.lost = lost })
	if err := s.replace(ctx, t); err != nil {
		return err
	}
	return lost
}

func (s *Session) replace(ctx context.Context, old *Tab) error {
	fresh, err := s.NewTab(ctx)
	if err != nil {
		return err
	}
	s.Switch(fresh)
	var gone bool
	if s.read(func() { gone = old == nil || old.closed }); gone {
		return nil
	}
	return old.Close(ctx)
}

// Ready returns a tab that can load a page: the current one, freed of any dialog, or else a new one.
func (s *Session) Ready(ctx context.Context) (*Tab, error) {
	var old *Tab
	s.read(func() { old = s.current })
	t, err := s.Current()
	if err != nil && s.Lost() == nil {
		if old != nil {
			s.Note(err.Error())
		}
		if err := s.replace(ctx, old); err != nil {
			return nil, err
		}
		return s.Current()
	} else if err != nil {
		return nil, err
	}
	// A page may open another dialog as soon as one is answered.
	for tries := 0; ; tries++ {
		if frozen, err := t.isFrozen(ctx); !frozen {
			return t, err
		}
		if _, err := t.AnswerDialog(ctx, false, nil); err != nil || tries == 3 {
			s.Note("the page did not answer, so its tab was replaced")
			s.update(func() { t.lost = fault.New(fault.PageUnresponsive, "the tab was replaced") })
			if err := s.replace(ctx, t); err != nil {
				return nil, err
			}
			return s.Current()
		}
		s.Note("an open dialog was dismissed")
	}
}

func (t *Tab) isFrozen(ctx context.Context) (bool, error) {
	if at := t.Location(); at.Dialog != nil || at.URL == "about:blank" {
		return at.Dialog != nil, nil
	}
	stuck, err := t.stuckTargets(ctx)
	return len(stuck) > 0, err
}
