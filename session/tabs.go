package session

import (
	"context"
	"fmt"
	"slices"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/chromium"
	"agent-browser/internal/browser/driver"
	"agent-browser/session/edits"
	"agent-browser/session/hmr"
	"agent-browser/session/input"
)

// Tab is one page of a session.
type Tab struct {
	// ID is never used for another tab of the session.
	ID int
	// Devices is set before the tab is ready.
	input.Devices
	// Edits has a lock of its own.
	Edits edits.Tracker

	session *Session
	page    driver.Page
	// target is set before the tab is ready.
	target *chromium.Target

	// Guarded by Session.mu.
	dev    hmr.Server
	ready  bool
	closed bool
	// discarded means that it is closed without a word, since the caller never knew of it.
	discarded bool
	// lost says why the tab cannot be used any more.
	lost      *fault.Error
	opener    *Tab
	frames    map[string]*frame
	mainFrame string
	// attaching counts the frames in other processes that are being set up.
	attaching int
	dialog    *openDialog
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
	sources  sources
}

// tabFor returns the page's tab, which it sets up in the background the first time.
func (s *Session) tabFor(p driver.Page) (t *Tab) {
	s.update(func() {
		if at := slices.IndexFunc(s.tabs, func(other *Tab) bool { return other.page == p }); at >= 0 {
			t = s.tabs[at]
			return
		}
		s.lastTab++
		t = &Tab{ID: s.lastTab, session: s, page: p, frames: map[string]*frame{}, opener: s.current}
		s.tabs = append(s.tabs, t)
		s.step.onNewTab(t)
		go t.attach()
	})
	return t
}

func (t *Tab) attach() {
	s := t.session
	t.page.OnEnd(func() { s.update(t.onClosed) }, func() { s.update(t.onCrashed) })
	err := s.do(context.Background(), t.ended, t.follow)
	s.update(func() {
		if t.ready = true; err != nil {
			if !browser.IsGone(err) && t.lost == nil {
				s.events.Note("a new tab could not be followed: " + browser.FirstLine(err.Error()))
			}
			t.onClosed()
		} else if s.step.opened == t && !t.closed {
			s.current = t
		}
	})
}

// follow starts listening to the tab, and gives it the session's emulation.
func (t *Tab) follow(ctx context.Context) error {
	s := t.session
	target, err := t.page.Target(ctx)
	if err != nil {
		return err
	}
	s.update(func() {
		t.target, t.mainFrame, t.Devices = target, target.ID, input.New(s.Browser, t.page, target, t.input)
	})
	target.Listen(t.listen)
	if err := target.AwaitSubscribed(ctx); err != nil {
		return err
	}
	s.Cache.Admit(target)
	guest := s.Browser.Guest()
	if guest == nil || !guest.IsAdopted(target.ID) {
		err = t.page.InheritEmulation(ctx, target)
	}
	if guest != nil && err == nil {
		err = target.EmulateFocus(ctx)
	}
	if err != nil || t.page.IsBlank() {
		return err
	}
	if guest != nil {
		// In an attached browser the hook comes late. It sees less then, and nothing else depends on it.
		_ = target.InstallHook(ctx)
	}
	t.followLoad()
	return nil
}

const firstLoadLimit = 30 * time.Second

// followLoad makes the step wait for a popup's first load, which began before the tab had a session.
func (t *Tab) followLoad() {
	s := t.session
	s.update(func() { t.main().loadingSince = s.step.openNumber() })
	go func() {
		ctx, cancel := context.WithTimeout(s.Browser.Life(), firstLoadLimit)
		defer cancel()
		t.target.AwaitLoad(ctx)
		s.update(func() { t.main().loadingSince = 0 })
	}()
}

func (t *Tab) onClosed() {
	s := t.session
	if t.closed {
		return
	}
	t.closed = true
	t.forgetPage()
	s.tabs = slices.DeleteFunc(s.tabs, func(other *Tab) bool { return other == t })
	s.step.effect = true
	if cause := s.Browser.Guest().Expulsion(t.mainFrame); cause != "" {
		t.lost = fault.New(fault.SessionLost, "Chrome ended our access to tab %d, which is still open: %s", t.ID, cause).
			WithHint("run `agent-browser open URL` again; if another extension is the cause, first turn it off for this site, or use --chrome")
		if s.current == t {
			return // so that commands fail with the cause, and do not go on in another tab
		}
		s.events.Note(t.lost.Message)
	}
	if s.current != t {
		return
	}
	s.current, s.emptiedAt = nil, time.Now()
	if t.opener != nil && !t.opener.closed {
		s.current = t.opener
	} else if len(s.tabs) > 0 {
		s.current = s.tabs[len(s.tabs)-1]
	}
	if s.current != nil && t.lost == nil && !t.discarded {
		s.events.Note(fmt.Sprintf("tab %d closed; now on tab %d", t.ID, s.current.ID))
	}
}

func (t *Tab) onCrashed() {
	t.lost = fault.New(fault.SessionLost, "the page at %s crashed or its process was killed; what it held is lost, but cookies and storage remain", shownURL(t.main().url)).
		WithHint("load it again with `agent-browser open URL`")
	t.forgetPage()
}

func (t *Tab) forgetPage() {
	t.forgetDocuments(func(*Document) bool { return true })
	t.session.dropFlights(func(f *flight) bool { return f.tab == t })
}

// ended says why the tab takes no more calls.
func (t *Tab) ended() error {
	switch {
	case t.lost != nil:
		return t.lost
	case t.closed:
		return browser.ErrDocumentGone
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

// blockedIn is blocked for a call to one of the tab's processes. Chromium holds such calls back until a navigation commits.
func (t *Tab) blockedIn(target *chromium.Target) func() error {
	return func() error {
		if err := t.blocked(); err != nil {
			return err
		}
		if root := t.frames[target.ID]; target.IsDetached() || root != nil && root.navigatingTo != "" {
			return browser.ErrDocumentGone
		}
		return nil
	}
}

// Current is the tab that commands act on.
func (s *Session) Current() (*Tab, error) {
	var emptiedAt time.Time
	s.read(func() {
		if s.current == nil {
			emptiedAt = s.emptiedAt
		}
	})
	// A browser that dies closes its tabs a moment before it says so.
	if lag := time.Until(emptiedAt.Add(browser.CauseLag)); lag > 0 {
		ctx, cancel := context.WithTimeout(context.Background(), lag)
		defer cancel()
		_ = s.await(ctx, func() bool { return s.current != nil }) // the outcome is read below
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.Lost() != nil:
		return nil, s.Lost()
	case s.current == nil:
		return nil, fault.New(fault.SessionLost, "the session's last tab was closed").WithHint("open another with `agent-browser open URL`")
	case s.current.lost != nil:
		return nil, s.current.lost
	}
	return s.current, nil
}

// NewTab opens a blank tab without making it the current one.
func (s *Session) NewTab(ctx context.Context) (*Tab, error) { return s.openTab(ctx, s.Browser.NewPage) }

func (s *Session) openTab(ctx context.Context, open func(context.Context) (driver.Page, error)) (*Tab, error) {
	p, err := open(ctx)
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
	if options := s.Browser.Options(); !p.HasViewport(options.Width, options.Height) {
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
	t.session.Camera.Leave(ctx, t.target)
	t.session.CollectCounts(ctx)
	err := t.session.do(ctx, neverBlocked, func(context.Context) error { return t.page.Close() })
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

// Emulate changes what the session pretends, in every tab and in those that open later.
func (s *Session) Emulate(ctx context.Context, wanted driver.Emulation) error {
	var pages []driver.Page
	for _, tab := range s.Tabs() {
		pages = append(pages, tab.Tab.page)
	}
	return s.Browser.Emulate(ctx, wanted, pages)
}
