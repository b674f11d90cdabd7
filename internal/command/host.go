package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/internal/host/devserver"
	"agent-browser/session"
	"agent-browser/state"
)

// MostSessions bounds the sessions of one project.
const MostSessions = 100

// Host holds a project's sessions, and runs commands in them.
type Host struct {
	// OnEmpty is called when the last session has ended.
	OnEmpty func()
	// Daemon describes the process, where the host is a daemon's.
	Daemon *Daemon
	// ServerLog is the log of a dev server that the host's owner runs.
	ServerLog devserver.Log
	// Attach is the way to a browser for a session that names none.
	Attach session.Attach

	project home.Project
	dir     string
	pool    *session.Pool
	losses  losses

	// serving is held while a dev server starts, so that two sessions do not both start one.
	serving sync.Mutex

	mu       sync.Mutex
	sessions map[string]*live
	// ending counts the sessions that have left the map and are still closing.
	ending int
}

// Daemon is the process that holds the sessions.
type Daemon struct {
	PID     int    `json:"pid"`
	Version string `json:"version"`
	Log     string `json:"log"`
}

// NewHost keeps its files in dir, which is private to the user and to this host.
func NewHost(project home.Project, dir string, log io.Writer) *Host {
	return &Host{
		OnEmpty: func() {}, project: project, dir: dir, losses: losses(filepath.Join(dir, "sessions")),
		pool: &session.Pool{TempDir: filepath.Join(dir, "tmp"), Log: log}, sessions: map[string]*live{},
	}
}

// KeepSpare makes the host keep a blank session ready for the next one.
func (h *Host) KeepSpare() { h.pool.KeepsSpare = true }

// KeepBrowser keeps a browser running between sessions, until Close.
func (h *Host) KeepBrowser() { h.pool.KeepsBrowser = true }

// live is a named session.
type live struct {
	name string
	turn chan struct{}

	mu   sync.Mutex
	view *state.View
	// users counts the commands under way.
	users     int
	lastUsed  time.Time
	idleLimit time.Duration
	idle      *time.Timer
	ended     bool
	server    *devserver.Server
	// profile is the one that the session started from, and saveBack says to write it when the session ends.
	profile  string
	saveBack bool

	// Guarded by the turn.
	// requestMark is where the last open or act began.
	requestMark int
	serverLog   func() []string
	// hosts are those that the session has opened.
	hosts     []string
	recording recording
}

// current is nil until the session's browser has started.
func (l *live) current() *state.View {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.view
}

func (l *live) withTurn(ctx context.Context, work func() error) error {
	select {
	case l.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { <-l.turn }()
	return work()
}

func noSession(name string, others []string) error {
	flag := ""
	if name != DefaultSession {
		flag = " -s " + name
	}
	failure := fault.New(fault.NoSession, "there is no session %s in this project", text.Quote(name)).WithHint("start one with `agent-browser open URL%s`", flag)
	if len(others) > 0 {
		failure.Hint += ", or use -s with one of: " + strings.Join(others, ", ")
	}
	return failure
}

// find returns a session, or says why there is none.
func (h *Host) find(name string) (*live, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if l := h.sessions[name]; l != nil {
		return l, nil
	}
	if lost := h.losses.take(name); lost != nil {
		return nil, lost
	}
	return nil, noSession(name, slices.Sorted(maps.Keys(h.sessions)))
}

// claim returns a session, which may have no browser yet. It also says how an earlier one of that name was lost.
func (h *Host) claim(name string) (l *live, lost *fault.Error, done func(), err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if l = h.sessions[name]; l == nil {
		if len(h.sessions) >= MostSessions {
			return nil, nil, nil, fault.New(fault.LimitExceeded, "the project has %d sessions, which is the limit", MostSessions).WithHint("close some with `agent-browser close -s NAME`")
		}
		l, lost = &live{name: name, turn: make(chan struct{}, 1)}, h.losses.take(name)
		h.sessions[name] = l
	}
	return l, lost, h.use(l), nil
}

// use keeps a session from ending for idleness until done is called.
func (h *Host) use(l *live) (done func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.users++; l.idle != nil {
		l.idle.Stop()
	}
	return func() {
		l.mu.Lock()
		l.users--
		l.lastUsed = time.Now()
		neverStarted := l.users == 0 && l.view == nil
		if limit := l.idleLimit; l.users == 0 && limit > 0 && !l.ended {
			l.idle = time.AfterFunc(limit, func() { _ = h.end(l, fmt.Sprintf("it was idle for %v", limit)) })
		}
		l.mu.Unlock()
		if neverStarted {
			_ = h.end(l, "")
		}
	}
}

// adopt gives a named session its browser, in place of any that it had.
func (h *Host) adopt(l *live, s *session.Session) error {
	l.mu.Lock()
	old, ended := l.view, l.ended
	if !ended {
		l.view = state.NewView(s)
	}
	l.mu.Unlock()
	if ended {
		_ = s.Close()
		return fault.New(fault.NoSession, "the session was closed while it was starting").WithHint("run the command again")
	}
	if old != nil {
		if err := old.Close(); err != nil {
			s.Note(err.Error())
		}
	}
	h.losses.expect(l.name)
	go func() {
		<-s.Ended()
		if view := l.current(); view != nil && view.Session == s {
			_ = h.end(l, s.WhyEnded())
		}
	}()
	return nil
}

// end closes a session. A reason, given for any end but a close, is told to the next command.
func (h *Host) end(l *live, reason string) (err error) {
	h.mu.Lock()
	l.mu.Lock()
	view, already := l.view, l.ended
	if l.ended = true; l.idle != nil {
		l.idle.Stop()
	}
	l.mu.Unlock()
	if already {
		h.mu.Unlock()
		return nil
	}
	delete(h.sessions, l.name)
	if h.ending++; reason != "" && view != nil {
		h.losses.record(l.name, reason, view.Secrets.Text(view.LastURL()))
	} else {
		h.losses.forget(l.name)
	}
	h.mu.Unlock()

	if view != nil {
		err = errors.Join(h.saveProfile(l, view), view.Close())
	}
	h.handServer(l, nil)
	h.mu.Lock()
	h.ending--
	h.mu.Unlock()
	if h.IsEmpty() {
		h.OnEmpty()
	}
	if err != nil {
		_, _ = fmt.Fprintln(h.pool.Log, "ending", l.name+":", err)
	}
	return err
}

// takeLoss ends a session that was lost during a command, so that this command is the one to say so.
func (h *Host) takeLoss(l *live) *fault.Error {
	view := l.current()
	if view == nil || !fault.Is(view.Lost(), fault.SessionLost) {
		return nil
	}
	_ = h.end(l, view.WhyEnded())
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.sessions[l.name] == nil {
		h.losses.forget(l.name)
	}
	return lostSession(l.name, view.WhyEnded(), view.Secrets.Text(view.LastURL()))
}

func (h *Host) all() []*live {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.SortedFunc(maps.Values(h.sessions), func(a, b *live) int { return strings.Compare(a.name, b.name) })
}

// IsEmpty says whether there is no session.
func (h *Host) IsEmpty() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.sessions)+h.ending == 0
}

// Close ends every session, for the reason given, and stops the browsers.
func (h *Host) Close(reason string) {
	var all sync.WaitGroup
	for _, l := range h.all() {
		all.Go(func() { _ = h.end(l, reason) })
	}
	all.Wait()
	h.pool.Close()
}

// YieldToBrowser suits a process that mostly waits for a browser, whose cores idle threads and a busy collector would take.
func YieldToBrowser() {
	runtime.GOMAXPROCS(max(1, runtime.GOMAXPROCS(0)/2))
	debug.SetGCPercent(200)
}
