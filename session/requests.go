package session

import (
	"regexp"
	"strings"
	"time"

	"agent-browser/session/journal"
)

const idleAfter = 500 * time.Millisecond

// URLPattern matches a whole path if written starts with /, and otherwise a substring. A * stands for any text.
func URLPattern(written string) *regexp.Regexp {
	source := strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(written, "")), `\*`, ".*")
	if strings.HasPrefix(written, "/") {
		end := `/?(\?|$)`
		if strings.Contains(written, "?") {
			end = `(&|$)`
		}
		source = `^[a-z]+://[^/]*` + source + end
	}
	return regexp.MustCompile(source)
}

// LastRequestID marks the present moment for RequestsSince.
func (s *Session) LastRequestID() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.journal.LastRequestID()
}

// RequestsSince lists the kept requests that began after a mark.
func (s *Session) RequestsSince(mark int) (requests []journal.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, request := range s.journal.Requests.Entries {
		if request.ID > mark {
			requests = append(requests, *request)
		}
	}
	return requests
}

// NetworkBusy names a request of the current tab that is under way or only just ended, or is "". Streams do not count.
func (s *Session) NetworkBusy() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.journal.Requests.Entries {
		isStream := r.Type == "WebSocket" || r.Type == "EventSource" || r.Type == "Media" || r.MIMEType == "text/event-stream"
		ended := r.Started.Add(time.Duration(r.Millis) * time.Millisecond)
		if s.current != nil && r.Tab == s.current.ID && !isStream && (!r.Done || time.Since(ended) < idleAfter) {
			return r.Method + " " + s.shownURL(Relative(r.URL, s.current.main().url))
		}
	}
	return ""
}
