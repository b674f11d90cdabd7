package session

import (
	"cmp"
	"time"

	"agent-browser/internal/base/text"
	"agent-browser/internal/browser/chromium"
)

// A navigation that the page asks for may never start: the app can cancel it, or it goes to another program.
const navigationStartLimit = 700 * time.Millisecond

// frame is one frame of a tab, guarded by Session.mu.
type frame struct {
	id     string
	parent string
	// target is the process that the frame runs in.
	target *chromium.Target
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

func (t *Tab) frame(id string) *frame {
	f := t.frames[id]
	if f == nil {
		f = &frame{id: id}
		t.frames[id] = f
	}
	return f
}

func (t *Tab) main() *frame { return t.frame(t.mainFrame) }

func (f *frame) arrive(source *chromium.Target, at chromium.Frame) {
	f.target, f.loader, f.url, f.parent = source, at.Loader, at.URL, cmp.Or(at.Parent, f.parent)
}

func (f *frame) stopNavigating() {
	f.navigatingTo, f.nextLoader, f.requestedUntil = "", "", time.Time{}
}

func (f *frame) stopLoading() {
	f.stopNavigating()
	f.loadingSince = 0
}

func (t *Tab) forgetDocuments(gone func(*Document) bool) {
	for _, f := range t.frames {
		if f.document != nil && gone(f.document) {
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

// onFrameEvent returns false for an event of another kind.
func (t *Tab) onFrameEvent(source *chromium.Target, event chromium.Event) bool {
	switch e := event.(type) {
	case chromium.FramesListed:
		for _, listed := range e.Frames {
			if f := t.frame(listed.ID); f.url == "" {
				f.arrive(source, listed)
			}
		}
	case chromium.AgentWorldCreated:
		f := t.frame(e.Frame)
		f.target, f.document = source, t.newDocument(f, chromium.World{Target: source, Context: e.Context})
	case chromium.ContextDestroyed:
		t.forgetDocuments(func(d *Document) bool {
			return d.world.Context == e.Context || e.Context == "" && d.world.Target == source
		})
	default:
		if !t.onNavigationEvent(source, event) {
			return false
		}
		t.session.step.activity++
	}
	return true
}

func (t *Tab) onNavigationEvent(source *chromium.Target, event chromium.Event) bool {
	s := t.session
	switch e := event.(type) {
	case chromium.FrameAttached:
		t.frame(e.Frame).parent, t.frame(e.Frame).target = e.Parent, source
	case chromium.FrameDetached:
		if t.removeFramesUnder(e.Frame); !e.Swapped {
			delete(t.frames, e.Frame)
			s.dropFlights(func(f *flight) bool { return f.frame == e.Frame })
		}
	case chromium.NavigationRequested:
		t.frame(e.Frame).requestedUntil = time.Now().Add(navigationStartLimit)
	case chromium.NavigationStarted:
		f := t.frame(e.Frame)
		f.navigatingTo, f.nextLoader, f.loadingSince = e.URL, e.Loader, s.step.openNumber()
	case chromium.Navigated:
		t.onNavigated(source, e.Frame)
	case chromium.URLChanged:
		if t.frame(e.Frame).url, t.frame(e.Frame).requestedUntil = e.URL, (time.Time{}); e.Frame == t.mainFrame {
			t.arrivals++
		}
	case chromium.LoadStopped:
		if f := t.frames[e.Frame]; f != nil {
			f.navigatingTo, f.nextLoader, f.loadingSince = "", "", 0
		}
	case chromium.TabRequested:
		s.step.expectTab()
	case chromium.DownloadRequested:
		s.step.expectDownload()
	case chromium.DownloadBegan:
		t.frame(e.Frame).stopNavigating()
		if s.step.expectDownload(); s.Browser.Guest() != nil {
			s.step.effect, s.step.downloadUntil = true, time.Time{}
			s.events.Note("the attached browser is downloading " + text.Quote(text.Clip(e.Name, 100)) + " as its own settings say")
		}
	default:
		return false
	}
	return true
}

func (t *Tab) onNavigated(source *chromium.Target, at chromium.Frame) {
	s, f := t.session, t.frame(at.ID)
	f.arrive(source, at)
	if f.nextLoader == at.Loader || f.nextLoader == "" || at.Failed {
		f.stopNavigating()
	}
	t.removeFramesUnder(f.id)
	// Chromium says nothing more of the requests of a document that has gone.
	s.dropFlights(func(other *flight) bool {
		return other.tab == t && other.loader != at.Loader && other.loader != f.nextLoader && (f == t.main() || other.frame == f.id)
	})
	if f != t.main() {
		return
	}
	s.step.effect, s.step.loads = true, true
	if t.arrivals++; !at.Failed {
		t.consumeSeed(at.URL)
	}
}
