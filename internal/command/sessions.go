package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/session"
	"agent-browser/state"
)

// SessionInfo is a session as sessions and status list it.
type SessionInfo struct {
	Name        string          `json:"name"`
	URL         string          `json:"url"`
	Tabs        int             `json:"tabs"`
	Headed      bool            `json:"headed"`
	Viewport    string          `json:"viewport"`
	IdleSeconds int             `json:"idleSeconds"`
	Browser     session.Browser `json:"browser"`
}

func (l *live) info() (SessionInfo, bool) {
	view := l.current()
	if view == nil {
		return SessionInfo{Name: l.name, URL: "(starting)"}, false
	}
	options := view.Options()
	info := SessionInfo{
		Name: l.name, URL: text.Clip(view.Secrets.Text(view.LastURL()), 200), Tabs: len(view.Tabs()), Headed: options.Launch.Headed,
		Viewport: fmt.Sprintf("%dx%d", options.Width, options.Height), Browser: view.Browser(),
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.users == 0 {
		info.IdleSeconds = int(time.Since(l.lastUsed).Seconds())
	}
	return info, true
}

func (s SessionInfo) String() string {
	mode := "headless"
	if s.Headed {
		mode = "headed"
	} else if s.Browser.Sandbox == "" && s.Browser.Source != "" {
		mode = s.Browser.Source
	}
	return text.OneLine(fmt.Sprintf("%s  %s (%s, %s, %s, idle %v)", s.Name, s.URL, mode, s.Viewport, text.Count(s.Tabs, "tab"), time.Duration(s.IdleSeconds)*time.Second))
}

// Sessions lists the project's sessions.
type Sessions struct {
	Common
}

type sessionList struct {
	Sessions []SessionInfo `json:"sessions"`
	Lost     []string      `json:"lost,omitempty"`
}

func (s sessionList) Text() string {
	var lines []string
	for _, info := range s.Sessions {
		lines = append(lines, info.String())
	}
	for _, name := range s.Lost {
		lines = append(lines, name+"  (lost; `status -s "+name+"` says how)")
	}
	if len(lines) == 0 {
		return "no sessions"
	}
	return strings.Join(lines, "\n")
}

// Run implements Command.
func (*Sessions) Run(_ context.Context, c *Call) (Result, error) {
	list := sessionList{Sessions: []SessionInfo{}, Lost: c.host.losses.names()}
	for _, l := range c.host.all() {
		info, _ := l.info()
		list.Sessions = append(list.Sessions, info)
		list.Lost = slices.DeleteFunc(list.Lost, func(name string) bool { return name == l.name })
	}
	return list, nil
}

// Status describes the daemon and one session.
type Status struct {
	Common
}

type status struct {
	Project  string       `json:"project"`
	Daemon   *Daemon      `json:"daemon"`
	Current  *SessionInfo `json:"current"`
	Sessions int          `json:"sessions"`
}

func (s status) Text() string {
	lines := []string{"Project: " + text.OneLine(s.Project), "Daemon: not running"}
	if s.Project == "" {
		lines[0] = "Project: none"
	}
	if s.Daemon != nil {
		lines[1] = fmt.Sprintf("Daemon: pid %d, version %s, %s, log %s", s.Daemon.PID, s.Daemon.Version, text.Count(s.Sessions, "session"), s.Daemon.Log)
	}
	if s.Current == nil {
		return strings.Join(append(lines, "Session: none"), "\n")
	}
	browser := s.Current.Browser
	lines = append(lines, "Session: "+s.Current.String(), text.OneLine("Browser: "+browser.Source+" "+browser.Version))
	if browser.Sandbox != "" {
		lines = append(lines, "Sandbox: "+browser.Sandbox)
	}
	return strings.Join(lines, "\n")
}

// Run implements Command.
func (*Status) Run(_ context.Context, c *Call) (Result, error) {
	result := status{Project: c.project().Root, Daemon: c.host.Daemon, Sessions: len(c.host.all())}
	l, err := c.host.find(c.Session)
	if fault.Is(err, fault.NoSession) {
		return result, nil
	} else if err != nil {
		return result, err
	}
	if lost := c.host.takeLoss(l); lost != nil {
		return result, lost
	}
	if info, started := l.info(); started {
		result.Current = &info
		_, err = l.current().Current()
	}
	return result, err
}

// Close ends one session or all.
type Close struct {
	All bool `json:"all,omitempty" help:"Every session of the project."`
	Common
}

type closed struct {
	Closed []string `json:"closed"`
	Notes  []string `json:"notes,omitempty"`
}

func (c closed) Text() string {
	line := "closed " + strings.Join(c.Closed, ", ")
	if len(c.Closed) == 0 {
		line = "no session to close"
	}
	return strings.Join(append([]string{line}, c.Notes...), "\nNote: ")
}

// Run implements Command.
func (cl *Close) Run(_ context.Context, c *Call) (Result, error) {
	result := closed{Closed: []string{}}
	var all sync.WaitGroup
	open := c.host.all()
	failures := make([]error, len(open))
	for i, l := range open {
		if cl.All || l.name == c.Session {
			result.Closed = append(result.Closed, l.name)
			all.Go(func() { failures[i] = c.host.end(l, "") })
		}
	}
	all.Wait()
	for _, name := range c.host.losses.names() {
		if cl.All || name == c.Session {
			if _, err := c.host.find(name); fault.Is(err, fault.SessionLost) {
				result.Notes = append(result.Notes, err.Error())
			}
		}
	}
	return result, errors.Join(failures...)
}

// Restart gives a session a new browser context, and loads its page again.
type Restart struct {
	Reporting
	Common
}

// Run implements Command.
func (r *Restart) Run(ctx context.Context, c *Call) (Result, error) {
	address := c.view().LastURL()
	starting, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	c.host.pool.Retire(c.view().Options().Launch)
	if err := c.replaceBrowser(starting, c.view().Options(), "restarted in a new browser"); err != nil {
		return nil, err
	}
	var outcome state.Outcome
	if c.beginSteps(); address != "" {
		outcome = c.runner().Open(ctx, address)
	}
	return c.report(ctx, nil, outcome, c.reportOptions(r.Reporting))
}
