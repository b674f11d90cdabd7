package session

import (
	"slices"
	"time"

	"agent-browser/internal/browser/chromium"
)

const (
	// A page and its worker are separate processes, so the news of one request may be this far apart.
	forwardingLag = time.Second
	mostUnpaired  = 200
)

// pairForwarded folds a page's request and the service worker's that passes it on into one, since they are one call of the app's.
// The browser does not tie them together, and tells of them in either order.
func (s *Session) pairForwarded(f *flight) {
	fromWorker := f.target.Kind == chromium.ServiceWorker
	at := slices.IndexFunc(s.unpaired, func(other *flight) bool {
		if other.URL != f.URL || other.Method != f.Method || (other.target.Kind == chromium.ServiceWorker) == fromWorker {
			return false
		}
		return other.Status == 0 && !other.Done || !fromWorker && time.Since(other.Started) < forwardingLag
	})
	if at < 0 {
		s.unpaired = append(s.unpaired[max(0, len(s.unpaired)-mostUnpaired+1):], f)
		return
	}
	other := s.unpaired[at]
	s.unpaired = slices.Delete(s.unpaired, at, at+1)
	f.twin, other.twin = other, f
	// The page's request is the one kept, unless the worker's has been answered, and so perhaps reported.
	repeat := f
	if !fromWorker && other.Status == 0 && !other.Done {
		repeat = other
	}
	repeat.quiet = true
	s.journal.ForgetRequest(repeat.Request)
	s.events.ForgetCall(repeat.Request)
}
