package host

import (
	"context"
	"fmt"
	"time"

	"agent-browser/internal/base/parallel"
)

// Asking for the counts holds up the page, so it waits for a pause between commands.
const quietBeforeCollecting = 500 * time.Millisecond

// CollectCoverage stores all that the sessions have run so far.
func (h *Host) CollectCoverage(ctx context.Context) error {
	parallel.Each(h.Slots(), func(_ int, slot *Slot) error {
		if view := slot.View(); view != nil {
			view.Session.CollectCounts(ctx)
		}
		return nil
	})
	return h.Coverage.Save()
}

func (h *Host) saveCoverage() {
	if err := h.Coverage.Save(); err != nil {
		_, _ = fmt.Fprintln(h.Log, "saving coverage:", err)
	}
}

// collectWhenQuiet keeps what a command has run, even if the browser or the daemon is killed later. It is called under the host's lock.
func (s *Slot) collectWhenQuiet() {
	if s.quiet != nil {
		s.quiet.Stop()
	}
	view := s.view
	if view == nil || view.Session.Counts == nil {
		return
	}
	s.quiet = time.AfterFunc(quietBeforeCollecting, func() {
		if s.IdleFor() > 0 && view.Session.Lost() == nil {
			view.Session.CollectCounts(context.Background())
			s.host.saveCoverage()
		}
	})
}
