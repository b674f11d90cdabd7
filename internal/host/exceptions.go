package host

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/host/devserver"
	"agent-browser/internal/source"
	"agent-browser/session"
	"agent-browser/session/journal"
)

const (
	// A server may go on with a request's work for this long after it has answered.
	longestAfterWork = time.Second
	// A request that is unanswered for longer than this after an exception is not waited for.
	longestAnswerWait = 2 * time.Second
)

func (s *Slot) loggingServer() *devserver.Server { return cmp.Or(s.Server(), s.host.Server) }

// LastServer is the session's latest dev server, dead or alive, or nil.
func (s *Slot) LastServer() (server *devserver.Server) {
	s.host.locked(func() { server = cmp.Or(s.lastServer, s.host.Server) })
	return server
}

// HearServer gives the exceptions that the dev server has logged to the sessions that caused them.
// With isVerdict, it first lets the server log what the session's last request caused.
func (s *Slot) HearServer(isVerdict bool) {
	server := s.loggingServer()
	if server == nil {
		return
	}
	if own := s.View().Session; isVerdict && len(requestsAround(own, time.Now(), devserver.LogLag)) > 0 {
		time.Sleep(devserver.LogLag)
	}
	var users []*session.Session
	for _, slot := range s.host.Slots() {
		if view := slot.View(); view != nil && slot.loggingServer() == server {
			users = append(users, view.Session)
		}
	}
	server.TakeExceptions(func(e devserver.Exception) bool { return s.host.assign(e, users, isVerdict) })
}

// assign returns false where it is too soon to tell whose an exception is.
func (h *Host) assign(e devserver.Exception, users []*session.Session, cannotWait bool) bool {
	var suspects []*session.Session
	var step string
	for _, lag := range []time.Duration{devserver.LogLag, longestAfterWork} {
		for _, user := range users {
			requests := requestsAround(user, e.At, lag)
			// The 5xx is then the error, and its report has the log.
			if slices.ContainsFunc(requests, func(r journal.Request) bool { return r.Status >= 500 }) {
				return true
			}
			isUnanswered := slices.ContainsFunc(requests, func(r journal.Request) bool { return r.Status == 0 && !r.Done })
			if isUnanswered && (!cannotWait || len(users) > 1) && time.Since(e.At) < longestAnswerWait {
				return false
			}
			if len(requests) > 0 {
				suspects, step = append(suspects, user), requests[len(requests)-1].Step
			}
		}
		if len(suspects) > 0 {
			break
		}
	}
	if len(suspects) != 1 && h.OnStrayException != nil {
		h.OnStrayException(e)
		return true
	}
	var frames []source.Frame
	if e.Frame != nil {
		frames = []source.Frame{*e.Frame}
		frames[0].File = strings.TrimPrefix(strings.TrimPrefix(e.Frame.File, "file://"), h.Project.Root+"/")
	}
	if len(suspects) != 1 {
		step = ""
	}
	if len(suspects) == 0 {
		suspects = users
	}
	for _, user := range suspects {
		user.AddServerError(&journal.Message{Stamp: journal.Stamp{Step: step}, Text: e.Message, Frames: frames}, e.At)
	}
	return true
}

// requestsAround lists a session's requests that were open at a moment, or had ended at most lag before it. Streams are always open, and so say nothing.
func requestsAround(s *session.Session, moment time.Time, lag time.Duration) (around []journal.Request) {
	s.Journal(func(j *journal.Journal) {
		for _, r := range j.Requests.Entries {
			// We hear of a request a little later than the server may.
			began, ended := r.Started.Add(-devserver.LogLag), r.Started.Add(time.Duration(r.Millis)*time.Millisecond+lag)
			if !r.Mocked && r.Type != "WebSocket" && r.MIMEType != "text/event-stream" && began.Before(moment) && (!r.Done || ended.After(moment)) {
				around = append(around, *r)
			}
		}
	})
	return around
}
