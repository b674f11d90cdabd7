package session

import (
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/chromium"
)

// listen hands each event of a tab to the part of the session that it concerns.
func (t *Tab) listen(source *chromium.Target, event chromium.Event) {
	s := t.session
	s.update(func() {
		if source.Kind == chromium.SharedWorker && s.current != nil {
			t = s.current
		}
		switch e := event.(type) {
		case chromium.Attached:
			t.onAttached(source)
		case chromium.Subscribed:
			t.onSubscribed(source)
		case chromium.Detached:
			t.forgetTarget(source)
		case chromium.Blinded:
			s.events.Note("some of the page's activity cannot be seen: " + browser.FirstLine(e.Reason.Error()))
		case chromium.Notified:
			s.onNotice(e)
		case chromium.Logged:
			t.onLogged(source, e)
		default:
			if !t.onFrameEvent(source, event) {
				t.onNetworkEvent(source, event)
			}
		}
	})
}

// A step waits for a new frame in another process, whose load we may not have heard of yet.
func (t *Tab) onAttached(source *chromium.Target) {
	if source.HasDocuments() {
		t.frame(source.ID).target = source
	}
	if source.Kind == chromium.RemoteFrame {
		t.attaching++
	}
}

func (t *Tab) onSubscribed(source *chromium.Target) {
	if source.Kind == chromium.RemoteFrame {
		t.attaching--
	} else if !source.HasDocuments() {
		t.session.endScriptRequestSoon(source.ID)
	}
}

func (t *Tab) forgetTarget(gone *chromium.Target) {
	t.forgetDocuments(func(d *Document) bool { return d.world.Target == gone })
	t.session.dropFlights(func(f *flight) bool { return f.target == gone })
}
