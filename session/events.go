package session

import (
	"agent-browser/internal/browser/chromium"
	"agent-browser/internal/page"
	"agent-browser/session/recent"
)

// Note adds a line to the next report.
func (s *Session) Note(line string) { s.update(func() { s.events.Note(line) }) }

// TakeEvents returns the events and forgets them. Seen is kept for a report that shows the page.
func (s *Session) TakeEvents(withSeen bool) recent.Events {
	s.mu.Lock()
	defer s.mu.Unlock()
	events := s.events.Take(withSeen)
	events.Later = s.late.TakeTimers(s.step.number)
	return events
}

func (s *Session) onNotice(notice chromium.Notified) {
	switch notice.Kind {
	case page.Seen:
		s.events.AddSeen(notice.Text)
	case page.Announced:
		s.events.Announced = recent.Append(s.events.Announced, notice.Text)
	case page.Invalid:
		s.events.Invalid = recent.Append(s.events.Invalid, notice.Text)
	case page.Secret:
		s.Secrets.RememberTyping(notice.Text)
	case page.SocketBlocked:
		s.Browser.Requests.NoteSocketMessage(notice.Text)
	case page.LateWork:
		s.late.OnNotice(notice.Text)
	case page.Copied:
		s.Browser.SetClipboard(page.ParseClipboard(notice.Text))
		s.step.effect = true
	case page.ClipboardWanted:
		notice.GiveClipboard(s.Browser.Clipboard())
	case page.CaptureRefused:
		s.events.Note("the page was refused a camera or microphone; `emulate --grant camera,microphone` gives it fake ones")
	case page.Download:
		s.step.expectDownload()
	case page.Chooser:
		s.step.effect = true
		if s.current != nil && !s.current.choosing {
			s.events.Note("that opens a file chooser; use upload:TARGET:PATH")
		}
	case page.PointerLanded, page.PointerBlocked, page.ClickLost:
		s.step.press = notice.Notice
	}
}
