package session

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser/tap"
	"agent-browser/internal/page"
	"agent-browser/internal/source"
)

// Tab is one page of a session.
type Tab struct {
	// ID is never used for another tab of the session.
	ID int

	session *Session
	page    playwright.Page
	link    *link
	// viaDriver is the link's CDP session as Playwright offers it, and post is the short way to it, where there is a tap.
	viaDriver playwright.CDPSession
	post      tap.Post

	// Guarded by Session.mu.
	ready  bool
	closed bool
	// lost says why the tab cannot be used any more.
	lost   *fault.Error
	opener *Tab
	frames map[string]*frame
	// attaching counts the frames and workers that are being set up.
	attaching int
	dialog    *Dialog
	// leaving means that a beforeunload dialog is to be accepted.
	leaving bool
	// choosing means that a step is about to answer a file chooser.
	choosing bool
	messages int
	// status is that of the top document's response, and statusOf names that document.
	status   int
	statusOf string
	// failure is why the last top document could not be loaded.
	failure string
	// arrivals counts the navigations of the top frame.
	arrivals int
	stacks   *source.Resolver
	stacksOf string
}

// tabFor returns the page's tab, which it sets up in the background the first time.
func (s *Session) tabFor(p playwright.Page) (t *Tab) {
	s.update(func() {
		if at := slices.IndexFunc(s.tabs, func(other *Tab) bool { return other.page == p }); at >= 0 {
			t = s.tabs[at]
			return
		}
		s.lastTab++
		t = &Tab{ID: s.lastTab, session: s, page: p, frames: map[string]*frame{}, opener: s.current}
		t.link = &link{tab: t}
		s.tabs = append(s.tabs, t)
		s.step.onNewTab(t)
		go t.attach()
	})
	return t
}

func (t *Tab) attach() {
	s := t.session
	err := guard(func() error {
		t.page.OnClose(func(playwright.Page) { s.update(t.onClosed) })
		t.page.OnCrash(func(playwright.Page) { s.update(t.onCrashed) })
		if err := t.connect(); err != nil {
			return err
		}
		if err := t.link.readFrames(); err != nil {
			return err
		}
		if emulation := s.Emulation(); (emulation.ColorScheme != "" || emulation.ReducedMotion) && !t.IsAdopted() {
			if err := emulation.applyMedia(t.page); err != nil {
				return err
			}
		}
		if s.lease.relay != nil {
			// An unfocused or covered window would draw nothing and drop input.
			if _, err := t.link.send("Emulation.setFocusEmulationEnabled", object{"enabled": true}); err != nil {
				return err
			}
		}
		return t.link.enable()
	})
	if err == nil {
		t.catchUp()
	}
	s.update(func() {
		t.ready = true
		if err != nil {
			t.onClosed()
		} else if s.step.opened == t && !t.closed {
			s.current = t
		}
	})
}

// catchUp covers what a popup did before we could listen to it.
func (t *Tab) catchUp() {
	if address := t.page.URL(); address == "about:blank" {
		return
	}
	s := t.session
	if s.lease.relay != nil {
		// In an attached browser the hook comes late. It sees less then, and nothing else depends on it.
		_, _ = t.link.send("Runtime.evaluate", object{"expression": page.HookScript()})
	}
	s.update(func() { t.main().loadingSince = s.step.openNumber() })
	go func() {
		_ = guard(func() error { return t.page.WaitForLoadState() }) // whatever ended the wait, the load is over
		s.update(func() { t.main().loadingSince = 0 })
	}()
}

func (t *Tab) onClosed() {
	s := t.session
	if t.closed {
		return
	}
	t.closed = true
	t.link.detach()
	s.tabs = slices.DeleteFunc(s.tabs, func(other *Tab) bool { return other == t })
	s.step.effect = true
	if s.current != t {
		return
	}
	s.current, s.emptiedAt = nil, time.Now()
	if t.opener != nil && !t.opener.closed {
		s.current = t.opener
	} else if len(s.tabs) > 0 {
		s.current = s.tabs[len(s.tabs)-1]
	}
	if s.current != nil && t.lost == nil {
		s.events.note(fmt.Sprintf("tab %d closed; now on tab %d", t.ID, s.current.ID))
	}
}

func (t *Tab) onCrashed() {
	t.lost = fault.New(fault.SessionLost, "the page at %s crashed or its process was killed; what it held is lost, but cookies and storage remain", t.session.shownURL(t.main().url)).
		WithHint("load it again with `agent-browser open URL`")
	t.link.detach()
}

// ended says why the tab takes no more calls.
func (t *Tab) ended() error {
	switch {
	case t.lost != nil:
		return t.lost
	case t.closed:
		return ErrDocumentGone
	}
	return nil
}

// blocked says why the page cannot answer now.
func (t *Tab) blocked() error {
	if err := t.ended(); err != nil || t.dialog == nil {
		return err
	}
	return t.dialog.obstacle()
}

// Current is the tab that commands act on.
func (s *Session) Current() (*Tab, error) {
	var emptiedAt time.Time
	s.look(func() {
		if s.current == nil {
			emptiedAt = s.emptiedAt
		}
	})
	// A browser that dies closes its tabs a moment before it says so.
	if lag := time.Until(emptiedAt.Add(causeLag)); lag > 0 {
		ctx, cancel := context.WithTimeout(context.Background(), lag)
		defer cancel()
		_ = s.await(ctx, func() bool { return s.current != nil }) // the outcome is read below
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.lost != nil:
		return nil, s.lost
	case s.current == nil:
		return nil, fault.New(fault.SessionLost, "the session's last tab was closed").WithHint("open another with `agent-browser open URL`")
	case s.current.lost != nil:
		return nil, s.current.lost
	}
	return s.current, nil
}

// A persistent context comes with a page.
func (s *Session) openFirstTab(ctx context.Context) error {
	t, err := s.newTab(ctx, func() (playwright.Page, error) {
		if pages := s.lease.context.Pages(); len(pages) > 0 {
			return pages[0], nil
		}
		return s.lease.context.NewPage()
	})
	if err == nil {
		s.Switch(t)
	}
	return err
}

// NewTab opens a blank tab without making it the current one.
func (s *Session) NewTab(ctx context.Context) (*Tab, error) {
	return s.newTab(ctx, s.lease.context.NewPage)
}

func (s *Session) newTab(ctx context.Context, open func() (playwright.Page, error)) (*Tab, error) {
	p, err := race(ctx, s, nil, open)
	if err != nil {
		return nil, err
	}
	t := s.tabFor(p)
	var ended error
	if err := s.await(ctx, func() bool { ended = t.ended(); return t.ready }); err != nil {
		return nil, err
	}
	if ended != nil {
		return nil, fault.New(fault.BrowserFailed, "a new tab closed as it opened").WithHint("run `agent-browser doctor`")
	}
	if options := s.Options(); p.ViewportSize() == nil || *p.ViewportSize() != (playwright.Size{Width: options.Width, Height: options.Height}) {
		return t, t.Resize(ctx, options.Width, options.Height)
	}
	return t, nil
}

// Switch makes a tab the current one.
func (s *Session) Switch(t *Tab) {
	s.update(func() { s.current = t })
}

// Close closes the tab, whatever its page says.
func (t *Tab) Close(ctx context.Context) error {
	err := t.session.do(ctx, func() error { return t.page.Close() })
	t.session.update(t.onClosed)
	return err
}

// TabInfo is a tab as reports list it.
type TabInfo struct {
	ID      int    `json:"id"`
	URL     string `json:"url"`
	Current bool   `json:"current,omitempty"`
	Loading bool   `json:"loading,omitempty"`
	Tab     *Tab   `json:"-"`
}

// Tabs lists the open tabs.
func (s *Session) Tabs() (tabs []TabInfo) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.tabs {
		if t.ready {
			tabs = append(tabs, TabInfo{ID: t.ID, URL: t.main().url, Current: t == s.current, Loading: t.main().loadingSince != 0, Tab: t})
		}
	}
	return tabs
}

// LastURL is where the current tab is or, if it crashed, was. It is "" where there is no tab.
func (s *Session) LastURL() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current == nil {
		return ""
	}
	return s.current.main().url
}

// Location is where a tab is.
type Location struct {
	URL string
	// Document names the top document in the journal.
	Document string
	// Status is that of the document's response, or 0 where there was none.
	Status int
	Dialog *Dialog
}

// Location reads where the tab is, without asking its page.
func (t *Tab) Location() Location {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	at := Location{URL: t.main().url, Document: t.main().loader, Dialog: t.dialog}
	if t.statusOf == at.Document {
		at.Status = t.status
	}
	return at
}
