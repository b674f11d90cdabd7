// Package recent collects what has happened since the last report, beyond the page and its errors. It does no locking of its own.
package recent

import (
	"slices"
	"time"

	"agent-browser/session/journal"
)

// MostEvents bounds each list.
const MostEvents = 20

// Events are what one report tells.
type Events struct {
	Notes     []string
	Alerts    []Dialog
	Downloads []Download
	Invalid   []string
	Seen      []Seen
	Announced []string
	// Calls are the steps' non-GET requests.
	Calls     []journal.Request
	MoreCalls int
	// Warnings counts the console's.
	Warnings int
	Later    []Timer

	calls []*journal.Request
}

// Dialog is an alert, confirm, prompt or beforeunload.
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Default string `json:"default,omitempty"`
	Open    bool   `json:"open"`
}

// Download is a file that the page sent.
type Download struct {
	Path    string `json:"path"`
	Size    int64  `json:"size"`
	Failure string `json:"failure,omitempty"`
}

// Seen is an alert or a toast that appeared.
type Seen struct {
	Text string
	At   time.Time
}

// Append adds an item that is new to a list, and drops the oldest of a full one.
func Append[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list[max(0, len(list)-MostEvents+1):], item)
}

// Note adds a remark of our own.
func (e *Events) Note(line string) { e.Notes = Append(e.Notes, line) }

// AddSeen keeps only the latest time at which a text appeared.
func (e *Events) AddSeen(line string) {
	e.Seen = slices.DeleteFunc(e.Seen, func(seen Seen) bool { return seen.Text == line })
	e.Seen = Append(e.Seen, Seen{Text: line, At: time.Now()})
}

// AddCall adds a request, which may go on changing until Take.
func (e *Events) AddCall(request *journal.Request) {
	if len(e.calls) < MostEvents {
		e.calls = append(e.calls, request)
	} else {
		e.MoreCalls++
	}
}

// ForgetCall undoes AddCall.
func (e *Events) ForgetCall(request *journal.Request) {
	e.calls = slices.DeleteFunc(e.calls, func(call *journal.Request) bool { return call == request })
}

// Take returns the events and forgets them. Seen is kept for a report that shows the page.
func (e *Events) Take(withSeen bool) Events {
	taken := *e
	if *e = (Events{}); !withSeen {
		e.Seen, taken.Seen = taken.Seen, nil
	}
	for _, call := range taken.calls {
		taken.Calls = append(taken.Calls, *call)
	}
	return taken
}
