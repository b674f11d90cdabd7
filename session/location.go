package session

import (
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/session/recent"
)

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
	Dialog *recent.Dialog
}

// Location reads where the tab is, without asking its page.
func (t *Tab) Location() Location {
	t.session.mu.Lock()
	defer t.session.mu.Unlock()
	at := Location{URL: t.main().url, Document: t.main().loader}
	if t.dialog != nil {
		at.Dialog = &t.dialog.Dialog
	}
	if t.statusOf == at.Document {
		at.Status = t.status
	}
	return at
}

// ShownURL shortens a URL; one on the current page's origin becomes a path.
func (s *Session) ShownURL(address string) string {
	return shownURL(urls.Relative(address, s.LastURL()))
}

func shownURL(address string) string { return text.OneLine(text.Clip(address, 200)) }
