package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"agent-browser/internal/base/urls"
	"agent-browser/internal/page"
	"agent-browser/session/recent"
)

// An event stream that a step asked for gets this long to end.
const streamGrace = time.Second

// Progress is the state of the current step, outside the page.
type Progress struct {
	// Pending names the work that is waited for, and Streaming the responses that are not.
	Pending   []string
	Streaming []string
	// Navigating means that the page cannot be asked anything until the next document arrives.
	Navigating bool
	// Outstanding means that some request awaits its answer, which may not be the step's.
	Outstanding bool
	Activity    int
	Effect      bool
	// Press is the guard's last word on the step's press.
	Press page.Notice
}

// Progress reads the state of the current step.
func (s *Session) Progress() Progress {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.progress()
}

func (s *Session) progress() Progress {
	now := time.Now()
	p := Progress{Activity: s.step.activity, Effect: s.step.effect, Press: s.step.press}
	p.Pending, p.Streaming = s.pendingRequests(now)
	p.Outstanding = len(p.Streaming) > 0 || s.hasOutstandingRequest()
	loading := false
	if t := s.current; t != nil {
		for _, f := range t.frames {
			ours := f.loadingSince == s.step.number
			switch {
			case f.navigatingTo != "" && (ours || f == t.main()):
				p.Navigating = p.Navigating || f == t.main()
				p.Pending = slices.Insert(p.Pending, 0, "navigation to "+shownURL(f.navigatingTo))
			case now.Before(f.requestedUntil):
				p.Pending = append(p.Pending, "a navigation")
			}
			loading = loading || ours
		}
		loading = loading || t.attaching > 0
	}
	if loading && len(p.Pending) == 0 {
		p.Pending = append(p.Pending, "the page is still loading")
	}
	if now.Before(s.step.tabUntil) || s.step.opened != nil && !s.step.opened.ready {
		p.Pending = append(p.Pending, "a new tab")
	}
	if now.Before(s.step.downloadUntil) || s.step.downloading > 0 {
		p.Pending = append(p.Pending, "a download")
	}
	return p
}

// AwaitProgress blocks until the step's state passes the test, or a dialog opens.
func (s *Session) AwaitProgress(ctx context.Context, test func(Progress) bool) error {
	var obstacle error
	err := s.await(ctx, func() bool {
		if s.current != nil {
			obstacle = s.current.blocked()
		}
		return obstacle != nil || test(s.progress())
	})
	return errors.Join(err, obstacle)
}

// stepRequests lists the open requests that the step waits for, oldest first. In a flood it leaves some out.
func (s *Session) stepRequests() (ours []*flight) {
	for _, f := range s.flights {
		if f.step == s.step.number && f.step != 0 && f.tab == s.current {
			if ours = append(ours, f); len(ours) > 2*recent.MostEvents {
				break
			}
		}
	}
	slices.SortFunc(ours, func(a, b *flight) int { return cmp.Compare(a.ID, b.ID) })
	return ours
}

func (s *Session) requestName(f *flight) string {
	return f.Method + " " + urls.Relative(f.URL, s.current.main().url)
}

func (s *Session) pendingRequests(now time.Time) (pending, streaming []string) {
	for _, f := range s.stepRequests() {
		// Late work does not count a body that takes long to come, which is a stream of some other type.
		isStream := f.isStream() || s.step.catchesUp && f.Status != 0
		switch {
		case f.Type == "Document" && f.Status == 0:
		case f.Type == "EventSource" && s.step.loads && now.Sub(f.Started) > streamGrace:
		case !isStream, f.Status == 0 && now.Sub(f.Started) < streamGrace:
			pending = append(pending, s.requestName(f))
		case s.step.loads:
		case now.Sub(f.responded) < streamGrace:
			pending = append(pending, s.requestName(f))
		default:
			streaming = append(streaming, s.requestName(f)+" (still streaming)")
		}
	}
	if len(pending) > recent.MostEvents {
		pending = append(pending[:recent.MostEvents], "more requests")
	}
	return pending, streaming
}

// hasOutstandingRequest says whether any request awaits its answer, whoever sent it.
func (s *Session) hasOutstandingRequest() bool {
	for _, f := range s.flights {
		if f.Type != "Media" && (!f.isStream() || f.Status == 0) {
			return true
		}
	}
	return false
}

// MaySkipTime says whether the page's clock may be moved: nobody can be watching, and no other tab shares its time.
func (s *Session) MaySkipTime() (may bool) {
	options := s.Browser.Options()
	s.read(func() { may = len(s.tabs) == 1 })
	return may && !s.Camera.IsOn() && !options.Launch.Headed && options.Attach.Route == ""
}

// StillPending names what the last step set off and has not ended.
func (s *Session) StillPending() []string {
	progress := s.Progress()
	return append(progress.Pending, progress.Streaming...)
}
