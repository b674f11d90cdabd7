package session

import (
	"time"

	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
)

// A navigation that the page asks for may never start: the app can cancel it, or it goes to another program.
const navigationStartLimit = 700 * time.Millisecond

// frame is one frame of a tab, guarded by Session.mu.
type frame struct {
	id     string
	parent string
	link   *link
	url    string
	// loader names the document.
	loader   string
	document *Document

	requestedUntil time.Time
	navigatingTo   string
	// nextLoader names the document that navigatingTo will be.
	nextLoader string
	// loadingSince is the step that began the load that is under way, or 0.
	loadingSince int
}

type protocolFrame struct {
	ID, ParentID, LoaderID, URL, URLFragment, UnreachableURL string
}

type protocolFrameTree struct {
	Frame       protocolFrame
	ChildFrames []protocolFrameTree
}

func (t *Tab) frame(id string) *frame {
	f := t.frames[id]
	if f == nil {
		f = &frame{id: id}
		t.frames[id] = f
	}
	return f
}

func (t *Tab) main() *frame { return t.frame(t.link.id) }

// readFrames learns of the frames that were there before we listened.
func (l *link) readFrames() error {
	reply, err := l.send("Page.getFrameTree", nil)
	if err != nil {
		return err
	}
	root := decode[protocolFrameTree](reply["frameTree"])
	l.tab.session.update(func() {
		l.id = root.Frame.ID
		for trees := []protocolFrameTree{root}; len(trees) > 0; trees = append(trees[1:], trees[0].ChildFrames...) {
			if f := l.tab.frame(trees[0].Frame.ID); f.url == "" {
				f.arrive(l, trees[0].Frame)
			}
		}
	})
	return nil
}

func (f *frame) arrive(l *link, at protocolFrame) {
	f.link, f.loader, f.url = l, at.LoaderID, at.URL+at.URLFragment
	if at.UnreachableURL != "" {
		f.url = at.UnreachableURL
	}
	if at.ParentID != "" {
		f.parent = at.ParentID
	}
}

func (f *frame) stopNavigating() {
	f.navigatingTo, f.nextLoader, f.requestedUntil = "", "", time.Time{}
}

func (l *link) forgetDocuments() {
	for _, f := range l.tab.frames {
		if f.document != nil && f.document.link == l {
			f.document = nil
		}
	}
}

func (t *Tab) removeFramesUnder(id string) {
	for _, f := range t.frames {
		if f.parent == id {
			delete(t.frames, f.id)
			t.removeFramesUnder(f.id)
		}
	}
}

func (l *link) onFrameEvent(method string, params object) {
	t, s := l.tab, l.tab.session
	field := func(name string) string {
		value, _ := params[name].(string)
		return value
	}
	id := field("frameId")
	switch method {
	case "Runtime.executionContextCreated":
		l.onContextCreated(params)
		return
	case "Runtime.executionContextDestroyed":
		for _, f := range t.frames {
			if f.document != nil && f.document.context == field("executionContextUniqueId") {
				f.document = nil
			}
		}
		return
	case "Runtime.executionContextsCleared":
		l.forgetDocuments()
		return
	case "Page.frameAttached":
		t.frame(id).parent, t.frame(id).link = field("parentFrameId"), l
	case "Page.frameDetached":
		t.removeFramesUnder(id)
		if field("reason") != "swap" {
			delete(t.frames, id)
			s.dropFlights(func(f *flight) bool { return f.frame == id })
		}
	case "Page.frameScheduledNavigation", "Page.frameRequestedNavigation":
		l.onNavigationRequested(id, field("disposition"), params["delay"])
	case "Page.frameStartedNavigating":
		if kind := field("navigationType"); kind != "sameDocument" && kind != "historySameDocument" {
			t.frame(id).navigatingTo, t.frame(id).nextLoader = field("url"), field("loaderId")
			t.frame(id).loadingSince = s.step.openNumber()
		}
	case "Page.frameNavigated":
		l.onNavigated(decode[protocolFrame](params["frame"]))
	case "Page.navigatedWithinDocument":
		t.frame(id).url, t.frame(id).requestedUntil = field("url"), time.Time{}
		if id == t.link.id {
			t.arrivals++
		}
	case "Page.frameStoppedLoading":
		if f := t.frames[id]; f != nil {
			f.navigatingTo, f.nextLoader, f.loadingSince = "", "", 0
		}
	case "Page.windowOpen":
		s.step.expectTab()
	case "Page.downloadWillBegin":
		t.frame(id).stopNavigating()
		if s.step.expectDownload(); s.lease.relay != nil {
			s.step.effect, s.step.downloadUntil = true, time.Time{}
			s.events.note("the attached browser is downloading " + text.Quote(text.Clip(field("suggestedFilename"), 100)) + " as its own settings say")
		}
	default:
		return
	}
	s.step.activity++
}

func (l *link) onNavigationRequested(id, disposition string, delay any) {
	seconds, _ := delay.(float64)
	switch {
	case disposition == "newTab" || disposition == "newWindow":
		l.tab.session.step.expectTab()
	case disposition == "download":
		l.tab.session.step.expectDownload()
	case seconds == 0:
		l.tab.frame(id).requestedUntil = time.Now().Add(navigationStartLimit)
	}
}

func (l *link) onNavigated(at protocolFrame) {
	t, s := l.tab, l.tab.session
	f := t.frame(at.ID)
	f.arrive(l, at)
	if f.nextLoader == at.LoaderID || f.nextLoader == "" || at.UnreachableURL != "" {
		f.stopNavigating()
	}
	t.removeFramesUnder(f.id)
	// Chromium says nothing more of the requests of a document that has gone.
	s.dropFlights(func(other *flight) bool {
		return other.link.tab == t && other.loader != at.LoaderID && other.loader != f.nextLoader && (f == t.main() || other.frame == f.id)
	})
	if f == t.main() {
		s.step.effect, s.step.loads = true, true
		t.arrivals++
	}
}

func (l *link) onContextCreated(params object) {
	created := decode[struct {
		Name, UniqueID string
		AuxData        struct{ FrameID string }
	}](params["context"])
	if created.Name == page.World {
		f := l.tab.frame(created.AuxData.FrameID)
		f.link, f.document = l, l.newDocument(f, created.UniqueID)
	}
}
