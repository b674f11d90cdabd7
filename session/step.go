package session

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
	"agent-browser/session/journal"
)

const (
	// A popup is announced before it exists, and may turn out to be a download or an existing window.
	tabArrivalLimit      = 3 * time.Second
	downloadArrivalLimit = 2 * time.Second
	mostEvents           = 20
)

// step is what has happened since the current step began, guarded by Session.mu.
type step struct {
	number int
	label  string
	open   bool
	// loads means that the step loaded a document, whose streams are part of the page.
	loads bool
	// activity grows whenever the step's work starts or ends.
	activity      int
	effect        bool
	press         page.Notice
	opened        *Tab
	tabUntil      time.Time
	downloadUntil time.Time
	downloading   int
	// repeats counts finished requests by path, to tell polling that the hook cannot see.
	repeats map[string]int
}

func (st *step) openNumber() int {
	if !st.open {
		return 0
	}
	return st.number
}

func (st *step) expectTab() {
	if st.opened == nil {
		st.tabUntil = time.Now().Add(tabArrivalLimit)
	}
	st.effect = true
}

func (st *step) expectDownload() {
	if st.downloading == 0 {
		st.downloadUntil = time.Now().Add(downloadArrivalLimit)
	}
	st.tabUntil = time.Time{}
}

func (st *step) onNewTab(t *Tab) {
	if st.open {
		st.opened, st.tabUntil, st.effect = t, time.Time{}, true
		st.activity++
	}
}

// Events are what happened since the last report, beyond the page and its errors.
type Events struct {
	Notes     []string
	Alerts    []Dialog
	Downloads []Download
	Invalid   []string
	Seen      []string
	// Calls are the steps' non-GET requests.
	Calls     []journal.Request
	MoreCalls int

	calls []*journal.Request
}

func appendBounded[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list[max(0, len(list)-mostEvents+1):], item)
}

func (e *Events) note(line string) { e.Notes = appendBounded(e.Notes, line) }

// Note adds a line to the next report.
func (s *Session) Note(line string) { s.update(func() { s.events.note(line) }) }

// TakeEvents returns the events and forgets them. Seen is kept for a report that shows the page.
func (s *Session) TakeEvents(withSeen bool) Events {
	s.mu.Lock()
	defer s.mu.Unlock()
	events := s.events
	s.events = Events{}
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
		s.events.Seen = appendBounded(s.events.Seen, notice.Text)
	case page.Invalid:
		s.events.Invalid = appendBounded(s.events.Invalid, notice.Text)
	case page.Secret:
		// Every prefix of a password passes through here, and the shortest would blot out common words.
		if text.Length(notice.Text) >= 4 {
			s.Secrets.Remember(notice.Text)
		}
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

// BeginStep starts a step: errors are stamped with its label, and work that starts from now on is waited for.
// With a pointer target, a press is let through only if it lands on that element.
// The begun document has been told already.
func (s *Session) BeginStep(ctx context.Context, label string, pointerTarget *Element, begun *Document) error {
	t, err := s.Current()
	if err != nil {
		return err
	}
	documents, err := t.Documents(ctx)
	if err == nil {
		err = Each(documents, func(_ int, d *Document) error {
			switch {
			case d == begun:
				return nil
			case pointerTarget == nil:
				return d.Begin(ctx, nil)
			case pointerTarget.Document == d:
				return d.Begin(ctx, &pointerTarget.ID)
			}
			return d.Begin(ctx, new(0))
		})
	}
	if err == nil {
		s.BeginBlindStep(label)
	}
	return err
}

// BeginBlindStep starts a step without telling the page, which is frozen by a dialog or about to be replaced.
func (s *Session) BeginBlindStep(label string) {
	s.update(func() {
		s.step = step{number: s.step.number + 1, label: label, open: true, downloading: s.step.downloading}
	})
}

// EndStep stops counting new work.
func (s *Session) EndStep() { s.update(func() { s.step.open = false }) }

// Element is an element of a document.
type Element struct {
	Document *Document
	ID       int
}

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
				p.Pending = slices.Insert(p.Pending, 0, "navigation to "+s.shownURL(f.navigatingTo))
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

// ShownURL masks and shortens a URL; one on the current page's origin becomes a path.
func (s *Session) ShownURL(address string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil {
		address = Relative(address, s.current.main().url)
	}
	return s.shownURL(address)
}

func (s *Session) shownURL(address string) string {
	return text.OneLine(text.Clip(s.Secrets.Text(address), 200))
}

// Relative leaves out the origin where it is that of base.
func Relative(address, base string) string {
	if origin := OriginOf(base); origin != "" && strings.HasPrefix(address, origin+"/") {
		return address[len(origin):]
	}
	return address
}

// OriginOf is the scheme and host of an http or https URL, and "" for any other.
func OriginOf(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	if scheme != "http" && scheme != "https" {
		return ""
	}
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	return scheme + "://" + rest
}
