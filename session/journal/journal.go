// Package journal keeps a session's console messages, requests and errors in bounded buffers.
// It does no locking of its own.
package journal

import (
	"context"
	"slices"
	"strconv"
	"time"

	"agent-browser/internal/source"
)

// The sizes of the buffers.
const (
	MostMessages = 2000
	MostRequests = 2000
	MostProblems = 400
	// LongestText bounds what is kept of one message, URL or request body.
	LongestText      = 16000
	mostSocketFrames = 200
)

// Stamp says where and when something happened.
type Stamp struct {
	Tab int `json:"tab"`
	// Document names the tab's top document.
	Document string `json:"-"`
	// Step is the step that was under way, or "" between commands.
	Step string `json:"step,omitempty"`
}

// Message is a console message, an exception or a rejection.
type Message struct {
	Stamp
	Level  string         `json:"level"`
	Text   string         `json:"text"`
	Frames []source.Frame `json:"stack,omitempty"`
	// Source is the script that logged or threw it.
	Source string `json:"-"`
	// Thrown means that nothing caught it.
	Thrown bool `json:"-"`
	// OfServer marks an exception in the dev server's log.
	OfServer bool `json:"-"`
}

// Request is one HTTP exchange or one WebSocket. Each hop of a redirect is a Request.
type Request struct {
	Stamp
	ID     int    `json:"id"`
	Method string `json:"method"`
	URL    string `json:"url"`
	Type   string `json:"type"`
	// Operation is the name of a GraphQL query or mutation.
	Operation string `json:"operation,omitempty"`
	Status    int    `json:"status,omitempty"`
	// Failure is the browser's reason for a request that got no whole response.
	Failure   string `json:"failure,omitempty"`
	Cancelled bool   `json:"cancelled,omitempty"`
	Mocked    bool   `json:"mocked,omitempty"`
	Done      bool   `json:"done"`
	Millis    int64  `json:"ms"`
	// RedirectedTo is the ID of the next hop.
	RedirectedTo int `json:"redirectedTo,omitempty"`

	// Background means that the hook knows that no step caused it.
	Background bool `json:"-"`
	// Bytes counts what came over the wire.
	Bytes           int               `json:"-"`
	Started         time.Time         `json:"-"`
	MIMEType        string            `json:"-"`
	RequestHeaders  map[string]string `json:"-"`
	ResponseHeaders map[string]string `json:"-"`
	RequestBody     string            `json:"-"`
	// ResponseBody is kept only for an error. Other bodies stay in the browser, for ReadBody.
	ResponseBody string                                `json:"-"`
	ReadBody     func(context.Context) ([]byte, error) `json:"-"`
	// ReadSent gets a request's body where it was too large, or a Blob, and so not kept.
	ReadSent     func(context.Context) (string, error) `json:"-"`
	SocketFrames []SocketFrame                         `json:"-"`
	FramesLost   int                                   `json:"-"`
	// Frames say where a failure went unhandled.
	Frames []source.Frame `json:"-"`
}

// SocketFrame is one WebSocket message.
type SocketFrame struct {
	Sent bool   `json:"sent"`
	Text string `json:"text"`
}

// Outcome is the status, or what there is in its place.
func (r *Request) Outcome() string {
	switch {
	case r.Failure != "":
		return "failed"
	case r.Cancelled:
		return "cancelled"
	case r.Status == 0:
		return "pending"
	}
	return strconv.Itoa(r.Status)
}

// AddSocketFrame keeps a socket's newest messages.
func (r *Request) AddSocketFrame(frame SocketFrame) {
	if len(r.SocketFrames) == mostSocketFrames {
		r.SocketFrames = r.SocketFrames[1:]
		r.FramesLost++
	}
	r.SocketFrames = append(r.SocketFrames, frame)
}

// Log keeps the newest entries, and counts the rest.
type Log[T any] struct {
	Entries []*T
	Dropped int
}

func (l *Log[T]) add(entry *T, limit int) {
	if len(l.Entries) == limit {
		l.Entries[0] = nil
		l.Entries = l.Entries[1:]
		l.Dropped++
	}
	l.Entries = append(l.Entries, entry)
}

// Copy returns the entries by value, so that they can be read without a lock.
func (l *Log[T]) Copy() []T {
	entries := make([]T, len(l.Entries))
	for i, entry := range l.Entries {
		entries[i] = *entry
	}
	return entries
}

// Journal is all that a session has heard.
type Journal struct {
	Messages Log[Message]
	Requests Log[Request]
	Wire     Wire

	problems []*problem
	byKey    map[string]*problem
	// dropped counts the unreported errors that found no room.
	dropped       int
	lastRequestID int
}

// AddRequest numbers and keeps a request.
func (j *Journal) AddRequest(request *Request) {
	j.lastRequestID++
	request.ID = j.lastRequestID
	j.Requests.add(request, MostRequests)
}

// ForgetRequest takes back a request that turned out to repeat another.
func (j *Journal) ForgetRequest(request *Request) {
	j.Requests.Entries = slices.DeleteFunc(j.Requests.Entries, func(kept *Request) bool { return kept == request })
}

// LastRequestID is the ID of the newest request.
func (j *Journal) LastRequestID() int { return j.lastRequestID }

// AddMessage keeps a message, and says whether a report may show it.
func (j *Journal) AddMessage(message *Message) bool {
	j.Messages.add(message, MostMessages)
	return message.Level == "error" && j.addConsoleProblem(message)
}

// RequestsSince copies the kept requests that began after the one with that ID.
func (j *Journal) RequestsSince(id int) (requests []Request) {
	for _, request := range j.Requests.Entries {
		if request.ID > id {
			requests = append(requests, *request)
		}
	}
	return requests
}
