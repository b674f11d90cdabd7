package session

import (
	"context"
	"errors"
	"time"

	"agent-browser/internal/base/fault"
)

// A page that answers nothing for this long after its deadline is taken to be in a loop.
const probeLimit = 400 * time.Millisecond

// stuckLinks lists the processes of the tab that do not answer.
func (t *Tab) stuckLinks(ctx context.Context) (stuck []*link) {
	links := []*link{t.link}
	t.session.look(func() {
		for i := 0; i < len(links); i++ {
			for _, child := range links[i].children {
				if !child.isWorker {
					links = append(links, child)
				}
			}
		}
	})
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	answers := make(chan *link, len(links))
	for _, l := range links {
		go func() {
			if _, err := l.call(ctx, "Runtime.evaluate", object{"expression": "0"}); !errors.Is(err, ErrNoAnswer) {
				l = nil
			}
			answers <- l
		}()
	}
	for range links {
		if l := <-answers; l != nil {
			stuck = append(stuck, l)
		}
	}
	return stuck
}

// Revive frees the current tab from a script that does not end. It returns nil if the page answers after all.
func (s *Session) Revive(ctx context.Context) error {
	t, err := s.Current()
	if err != nil {
		return err
	}
	stuck := t.stuckLinks(ctx)
	if len(stuck) == 0 {
		return nil
	}
	for _, l := range stuck {
		_ = within(probeLimit, func() error { // the probe below tells whether it worked
			_, err := l.send("Runtime.terminateExecution", nil)
			return err
		})
	}
	// A loop that a timer starts again shows itself only after a moment.
	time.Sleep(probeLimit / 2)
	if len(t.stuckLinks(ctx)) == 0 {
		return fault.New(fault.PageUnresponsive, "a script kept the page busy past the deadline, and was stopped; the page may be half updated").
			WithHint("look for an endless loop; if the work is merely long, allow more with --timeout MS")
	}
	lost := fault.New(fault.PageUnresponsive, "a script kept the page at %s busy and started again when stopped, so its tab was replaced by a blank one", s.shownURL(t.Location().URL)).
		WithHint("mend the endless loop, then load the page again with `agent-browser open URL`")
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
	if old == nil {
		return nil
	}
	return old.Close(ctx)
}

// Ready returns a tab that can load a page: the current one, freed of any dialog, or else a new one.
func (s *Session) Ready(ctx context.Context) (*Tab, error) {
	var old *Tab
	s.look(func() { old = s.current })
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
	for tries := 0; t.Location().Dialog != nil || t.Location().URL != "about:blank" && len(t.stuckLinks(ctx)) > 0; tries++ {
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
	return t, nil
}
