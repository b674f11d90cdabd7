package host

import (
	"context"
	"errors"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/parallel"
	"agent-browser/internal/base/text"
	"agent-browser/internal/flow/recording"
	"agent-browser/internal/host/devserver"
	"agent-browser/state"
)

// Slot is a named session. It outlives the browser contexts that restart and a change of options give it.
type Slot struct {
	Name string

	// These are guarded by the turn.
	// RequestMark is the last request before the last open or act began.
	RequestMark int
	// ServerLog returns what the dev server has logged since then.
	ServerLog func() []string
	// Hosts are those that the session has opened.
	Hosts     []string
	Recording recording.Recording

	host *Host
	turn parallel.Lock

	// These are guarded by Host.mu.
	view *state.View
	// predecessor says how an earlier session of this name was lost, until a report has told of it.
	predecessor *fault.Error
	// users counts the commands under way.
	users     int
	lastUsed  time.Time
	idleLimit time.Duration
	idle      *time.Timer
	quiet     *time.Timer
	ended     bool
	server    *devserver.Server
	// lastServer outlives a server's death, which its log explains.
	lastServer *devserver.Server
	profile    profileLink
}

// View is nil until the session's browser has started.
func (s *Slot) View() (view *state.View) {
	s.host.locked(func() { view = s.view })
	return view
}

// IdleFor is how long no command has used the session.
func (s *Slot) IdleFor() (idle time.Duration) {
	s.host.locked(func() {
		if s.users == 0 {
			idle = time.Since(s.lastUsed)
		}
	})
	return idle
}

// Turn runs work when no other command is using the session, for which it waits at most patience.
func (s *Slot) Turn(ctx context.Context, patience time.Duration, work func() error) error {
	queueing, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := s.turn.Acquire(queueing); errors.Is(err, context.DeadlineExceeded) {
		return fault.New(fault.Timeout, "another command was still using session %s after %v", text.Quote(s.Name), patience).
			WithHint("let it end, allow more with --timeout MS, or use another session with -s NAME")
	} else if err != nil {
		return err
	}
	defer s.turn.Release()
	return work()
}

// StartedTurn is Turn for work that needs the session's browser.
func (s *Slot) StartedTurn(ctx context.Context, patience time.Duration, work func() error) error {
	return s.Turn(ctx, patience, func() error {
		if s.View() == nil {
			return noSession(s.Name, nil)
		}
		return work()
	})
}
