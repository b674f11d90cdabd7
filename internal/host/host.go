// Package host holds a project's named sessions: their turns, their browsers and dev servers, and how they were lost.
package host

import (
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
	"agent-browser/internal/base/parallel"
	"agent-browser/internal/base/saves"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/launch"
	"agent-browser/internal/coverage"
	"agent-browser/internal/host/devserver"
	"agent-browser/state"
)

const (
	// MostSessions bounds the sessions of one project.
	MostSessions = 100
	// DefaultSession is the session's name where none is given.
	DefaultSession = "default"
)

// Options say whose a Host is, and how it keeps its browsers.
type Options struct {
	Project home.Project
	// Dir holds the host's files, and is private to the user and to this host.
	Dir string
	Log io.Writer
	// Daemon describes the process, where the host is a daemon's.
	Daemon *Daemon
	// OnEmpty, if set, is called when the last session has ended.
	OnEmpty func()
	// KeepsSpare keeps a blank session ready for the next one.
	KeepsSpare bool
	// Saves follows the project's files. It is nil where nobody edits between commands, as in a test run.
	Saves *saves.Watcher
	// KeepsBrowser keeps a browser running between sessions, until Close.
	KeepsBrowser bool
	// Attach is the way to a browser for a session that names none.
	Attach browser.Attach
	// Server is a dev server that the host's owner runs. OnStrayException gets what it logs that cannot be tied to one session.
	Server           *devserver.Server
	OnStrayException func(devserver.Exception)
}

// Daemon is the process that holds the sessions.
type Daemon struct {
	PID     int    `json:"pid"`
	Version string `json:"version"`
	Log     string `json:"log"`
}

// Host holds a project's sessions.
type Host struct {
	Options
	// Coverage is nil outside a project.
	Coverage *coverage.Ledger

	pool    *launch.Pool
	losses  losses
	servers servers
	spare   spare
	// savingProfile keeps two sessions that end together from losing each other's changes.
	savingProfile sync.Mutex

	// mu guards the host and each of its slots. It is never held while anything waits.
	mu    sync.Mutex
	slots map[string]*Slot
	// ending counts the sessions that have left the map and are still closing.
	ending int
}

// New makes a host with no session.
func New(options Options) *Host {
	return &Host{
		Options: options, Coverage: coverage.NewLedger(options.Project), losses: losses(filepath.Join(options.Dir, "sessions")), slots: map[string]*Slot{},
		pool: &launch.Pool{TempDir: filepath.Join(options.Dir, "tmp"), Log: options.Log, KeepsBrowser: options.KeepsBrowser},
	}
}

func (h *Host) locked(work func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	work()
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

// Find returns a session, or says why there is none.
func (h *Host) Find(name string) (*Slot, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.find(name)
}

func (h *Host) find(name string) (*Slot, error) {
	if slot := h.slots[name]; slot != nil {
		return slot, nil
	}
	if lost := h.losses.take(name); lost != nil {
		return nil, lost
	}
	return nil, noSession(name, slices.Sorted(maps.Keys(h.slots)))
}

// Use is Find for a command that drives the session, which does not end for idleness until Leave.
// With create, a session that is missing is made, with no browser yet.
func (h *Host) Use(name string, create bool) (*Slot, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if create && h.slots[name] == nil {
		if len(h.slots) >= MostSessions {
			return nil, fault.New(fault.LimitExceeded, "the project has %d sessions, which is the limit", MostSessions).WithHint("close some with `agent-browser close -s NAME`")
		}
		h.slots[name] = &Slot{Name: name, host: h, predecessor: h.losses.take(name)}
	}
	slot, err := h.find(name)
	if err == nil {
		slot.users++
	}
	return slot, err
}

// Leave ends a Use.
func (s *Slot) Leave() {
	h := s.host
	h.locked(func() {
		s.users--
		s.collectWhenQuiet()
		if s.lastUsed = time.Now(); s.idle != nil {
			s.idle.Stop()
		}
		if limit := s.idleLimit; s.users == 0 && limit > 0 && !s.ended {
			// A command may begin between the timer's firing and the end.
			s.idle = time.AfterFunc(limit, func() {
				_ = s.endIf(fmt.Sprintf("it was idle for %v", limit), func() bool { return s.users == 0 && time.Since(s.lastUsed) >= limit })
			})
		}
	})
	_ = s.endIf("", func() bool { return s.users == 0 && s.view == nil })
}

// Close ends the session.
func (s *Slot) Close() error { return s.end("") }

func (s *Slot) end(reason string) error { return s.endIf(reason, func() bool { return true }) }

// endIf ends the session if the condition, which runs under the lock, holds. A reason, given for any end but a close, is told to the next command.
func (s *Slot) endIf(reason string, condition func() bool) (err error) {
	h := s.host
	var view *state.View
	var ends bool
	h.locked(func() {
		if ends = !s.ended && condition(); !ends {
			return
		}
		if s.ended, view = true, s.view; s.idle != nil {
			s.idle.Stop()
		}
		delete(h.slots, s.Name)
		if h.ending++; reason != "" && view != nil {
			h.losses.record(s.Name, reason, lastURL(view))
		} else {
			h.losses.forget(s.Name)
		}
	})
	if !ends {
		return nil
	}
	if view != nil {
		err = errors.Join(s.saveProfile(view.Session), view.Session.Close())
		h.saveCoverage()
	}
	s.setServer(nil)
	if h.locked(func() { h.ending-- }); h.OnEmpty != nil && h.IsEmpty() {
		h.OnEmpty()
	}
	if err != nil {
		_, _ = fmt.Fprintln(h.Log, "ending", s.Name+":", err)
	}
	return err
}

// lastURL is masked here, since it outlives the session that knows the secrets.
func lastURL(view *state.View) string { return view.Session.Secrets.Text(view.Session.LastURL()) }

// TakeLoss ends a session that was lost during a command, so that this command is the one to say so.
func (s *Slot) TakeLoss() error {
	view := s.View()
	if view == nil || !fault.Is(view.Session.Lost(), fault.SessionLost) {
		return nil
	}
	h, reason := s.host, view.Session.Lost().Error()
	_ = s.end(reason)
	h.locked(func() {
		if h.slots[s.Name] == nil {
			h.losses.forget(s.Name)
		}
	})
	return lostSession(s.Name, reason, lastURL(view))
}

// Slots lists the sessions by name.
func (h *Host) Slots() []*Slot {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.SortedFunc(maps.Values(h.slots), func(a, b *Slot) int { return strings.Compare(a.Name, b.Name) })
}

// Lost lists the sessions that ended without being closed, and of which nobody has been told.
func (h *Host) Lost() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.DeleteFunc(h.losses.names(), func(name string) bool { return h.slots[name] != nil })
}

// IsEmpty says whether there is no session.
func (h *Host) IsEmpty() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.slots)+h.ending == 0
}

// Close ends every session, for the reason given, and stops the browsers.
func (h *Host) Close(reason string) {
	parallel.Each(h.Slots(), func(_ int, slot *Slot) error { return slot.end(reason) })
	h.spare.close()
	h.pool.Close()
	h.Saves.Close()
}

// YieldToBrowser suits a process that mostly waits for a browser, whose cores idle threads and a busy collector would take.
var YieldToBrowser = sync.OnceFunc(func() {
	runtime.GOMAXPROCS(max(1, runtime.GOMAXPROCS(0)/2))
	debug.SetGCPercent(200)
})
