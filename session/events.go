package session

import (
	"slices"
	"time"

	"agent-browser/internal/page"
	"agent-browser/session/journal"
)

const mostEvents = 20

// Events are what happened since the last report, beyond the page and its errors.
type Events struct {
	Notes     []string
	Alerts    []Dialog
	Downloads []Download
	Invalid   []string
	Seen      []Seen
	Announced []string
	// Calls are the steps' non-GET requests.
	Calls     []journal.Request
	MoreCalls int
	// Warnings counts the console's.
	Warnings int
	Later    []LateTimer

	calls []*journal.Request
}

// Seen is an alert or a toast that appeared.
type Seen struct {
	Text string
	At   time.Time
}

func (e *Events) addSeen(line string) {
	e.Seen = slices.DeleteFunc(e.Seen, func(seen Seen) bool { return seen.Text == line })
	e.Seen = appendBounded(e.Seen, Seen{Text: line, At: time.Now()})
}

func appendBounded[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list[max(0, len(list)-mostEvents+1):], item)
}

func (e *Events) note(line string) { e.Notes = appendBounded(e.Notes, line) }

func (e *Events) addCall(request *journal.Request) {
	if len(e.calls) < mostEvents {
		e.calls = append(e.calls, request)
	} else {
		e.MoreCalls++
	}
}

// Note adds a line to the next report.
func (s *Session) Note(line string) { s.update(func() { s.events.note(line) }) }

// TakeEvents returns the events and forgets them. Seen is kept for a report that shows the page.
func (s *Session) TakeEvents(withSeen bool) Events {
	s.mu.Lock()
	defer s.mu.Unlock()
	events := s.events
	s.events, events.Later = Events{}, s.late.takeTimers(s.step.number)
	if !withSeen {
		s.events.Seen, events.Seen = events.Seen, nil
	}
	for _, call := range events.calls {
		events.Calls = append(events.Calls, *call)
	}
	return events
}

func (s *Session) onNotice(notice page.Notice) {
	switch notice.Kind {
	case page.Seen:
		s.events.addSeen(notice.Text)
	case page.Announced:
		s.events.Announced = appendBounded(s.events.Announced, notice.Text)
	case page.Invalid:
		s.events.Invalid = appendBounded(s.events.Invalid, notice.Text)
	case page.Secret:
		s.Secrets.RememberTyping(notice.Text)
	case page.LateWork:
		s.late.onNotice(notice.Text)
	case page.Download:
		s.step.expectDownload()
	case page.Chooser:
		s.step.effect = true
		if s.current != nil && !s.current.choosing {
			s.events.note("that opens a file chooser; use upload:TARGET:PATH")
		}
	case page.PointerLanded, page.PointerBlocked, page.ClickLost:
		s.step.press = notice
	}
}
