package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"agent-browser/internal/base/urls"
	"agent-browser/internal/page"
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
	Activity   int
	Effect     bool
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

func (s *Session) pendingRequests(now time.Time) (pending, streaming []string) {
	var ours []*flight
	more := 0
	for _, f := range s.flights {
		if f.step != s.step.number || f.step == 0 || f.tab != s.current || f.Type == "Document" && f.Status == 0 {
			continue
		}
		if len(ours) < mostEvents {
			ours = append(ours, f)
		} else if more++; more > mostEvents {
			break
		}
	}
	slices.SortFunc(ours, func(a, b *flight) int { return cmp.Compare(a.ID, b.ID) })
	for _, f := range ours {
		name := f.Method + " " + urls.Relative(f.URL, s.current.main().url)
		isStream := f.MIMEType == "text/event-stream" || f.MIMEType == "multipart/x-mixed-replace"
		switch {
		case f.Type == "EventSource" && now.Sub(f.Started) > streamGrace:
		case !isStream:
			pending = append(pending, name)
		case f.Type == "EventSource" || s.step.loads:
		case now.Sub(f.responded) < streamGrace:
			pending = append(pending, name)
		default:
			streaming = append(streaming, name+" (still streaming)")
		}
	}
	if more > 0 {
		pending = append(pending, "more requests")
	}
	return pending, streaming
}

// StillPending names what the last step set off and has not ended.
func (s *Session) StillPending() []string {
	progress := s.Progress()
	return append(progress.Pending, progress.Streaming...)
}
