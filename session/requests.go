package session

import (
	"slices"
	"time"

	"agent-browser/internal/base/urls"
	"agent-browser/internal/page"
	"agent-browser/session/journal"
)

const idleAfter = 500 * time.Millisecond

// LastRequestID marks the present moment for RequestsSince.
func (s *Session) LastRequestID() (id int) {
	s.read(func() { id = s.journal.LastRequestID() })
	return id
}

// RequestsSince lists the kept requests that began after a mark.
func (s *Session) RequestsSince(mark int) (requests []journal.Request) {
	s.read(func() { requests = s.journal.RequestsSince(mark) })
	return requests
}

// NetworkBusy names a request of the current tab that is under way or only just ended, or is "". Streams and polling do not count.
func (s *Session) NetworkBusy() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.journal.Requests.Entries {
		isStream := r.Type == "WebSocket" || r.Type == "EventSource" || r.Type == "Media" || r.MIMEType == "text/event-stream"
		ended := r.Started.Add(time.Duration(r.Millis) * time.Millisecond)
		if s.current != nil && r.Tab == s.current.ID && !isStream && (!r.Done || time.Since(ended) < idleAfter) && !s.isPolling(r) {
			return r.Method + " " + shownURL(urls.Relative(r.URL, s.current.main().url))
		}
	}
	return ""
}

// isPolling says whether background code keeps asking for the request's path.
func (s *Session) isPolling(request *journal.Request) bool {
	key, rounds := repeatKey(request.URL), 0
	for _, other := range slices.Backward(s.journal.Requests.Entries) {
		if request.Background && other.Document == request.Document && other.Method == request.Method && repeatKey(other.URL) == key {
			if rounds++; rounds == page.PollingRounds {
				return true
			}
		}
	}
	return false
}
