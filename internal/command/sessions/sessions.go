// Package sessions holds the commands that list, describe, restart and close sessions.
package sessions

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"agent-browser/actions"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/parallel"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser"
	"agent-browser/internal/command"
	"agent-browser/internal/flow/export"
	"agent-browser/internal/host"
	"agent-browser/internal/report"
)

// Info is a session as sessions and status list it.
type Info struct {
	Name        string        `json:"name"`
	URL         string        `json:"url"`
	Tabs        int           `json:"tabs"`
	Headed      bool          `json:"headed"`
	Viewport    string        `json:"viewport"`
	IdleSeconds int           `json:"idleSeconds"`
	Browser     browser.About `json:"browser"`
}

func infoOf(slot *host.Slot) (info Info, started bool) {
	view := slot.View()
	if view == nil {
		return Info{Name: slot.Name, URL: "(starting)"}, false
	}
	s, options := view.Session, view.Session.Browser.Options()
	return Info{
		Name: slot.Name, URL: text.Clip(s.LastURL(), 200), Tabs: len(s.Tabs()), Headed: options.Launch.Headed,
		Viewport: fmt.Sprintf("%dx%d", options.Width, options.Height), IdleSeconds: int(slot.IdleFor().Seconds()), Browser: s.Browser.About(),
	}, true
}

func (s Info) String() string {
	mode := "headless"
	if s.Headed {
		mode = "headed"
	} else if s.Browser.Sandbox == "" && s.Browser.Source != "" {
		mode = s.Browser.Source
	}
	return text.OneLine(fmt.Sprintf("%s  %s (%s, %s, %s, idle %v)", s.Name, s.URL, mode, s.Viewport, text.Count(s.Tabs, "tab"), time.Duration(s.IdleSeconds)*time.Second))
}

// List lists the project's sessions.
type List struct {
	command.Common
}

type sessionList struct {
	Sessions []Info   `json:"sessions"`
	Lost     []string `json:"lost,omitempty"`
}

func (s *sessionList) Text() string {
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

// Run implements the command.
func (*List) Run(_ context.Context, c *command.Call) (*sessionList, error) {
	list := &sessionList{Sessions: []Info{}, Lost: c.Host.Lost()}
	for _, slot := range c.Host.Slots() {
		info, _ := infoOf(slot)
		list.Sessions = append(list.Sessions, info)
	}
	return list, nil
}

// Status describes the daemon and one session.
type Status struct {
	command.Common
}

// Description is the answer of status.
type Description struct {
	Project  string       `json:"project"`
	Daemon   *host.Daemon `json:"daemon"`
	Current  *Info        `json:"current"`
	Sessions int          `json:"sessions"`
	// Errors are the first of those that the current page has had, without the mocked ones.
	Errors []string `json:"errors,omitempty"`
}

// Text has a line for each fact.
func (s *Description) Text() string {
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
	about := s.Current.Browser
	lines = append(lines, "Session: "+s.Current.String(), text.OneLine("Browser: "+about.Source+" "+about.Version))
	if about.Sandbox != "" {
		lines = append(lines, "Sandbox: "+about.Sandbox)
	}
	return strings.Join(append(lines, s.Errors...), "\n")
}

// Run implements the command.
func (*Status) Run(_ context.Context, c *command.Call) (*Description, error) {
	result := &Description{Project: c.Host.Project.Root, Daemon: c.Host.Daemon, Sessions: len(c.Host.Slots())}
	slot, err := c.Host.Find(c.SessionName)
	if fault.Is(err, fault.NoSession) {
		return result, nil
	} else if err != nil {
		return result, err
	}
	if lost := slot.TakeLoss(); lost != nil {
		return result, lost
	}
	if info, started := infoOf(slot); started {
		result.Current = &info
		_, err = slot.View().Session.Current()
		result.Errors = report.Headlines(slot.View().Session, c.Report)
	}
	return result, err
}

// Close ends one session or all.
type Close struct {
	All bool `json:"all,omitempty" help:"Every session of the project."`
	command.Common
}

type closed struct {
	Closed []string `json:"closed"`
	Notes  []string `json:"notes,omitempty"`
}

func (c *closed) Text() string {
	line := "closed " + strings.Join(c.Closed, ", ")
	if len(c.Closed) == 0 {
		line = "no session to close"
	}
	return strings.Join(append([]string{line}, c.Notes...), "\nNote: ")
}

// Run implements the command.
func (cl *Close) Run(_ context.Context, c *command.Call) (*closed, error) {
	isMeant := func(name string) bool { return cl.All || name == c.SessionName }
	result := &closed{Closed: []string{}}
	meant := slices.DeleteFunc(c.Host.Slots(), func(slot *host.Slot) bool { return !isMeant(slot.Name) })
	for _, slot := range meant {
		result.Closed = append(result.Closed, slot.Name)
	}
	failures := parallel.Each(meant, func(_ int, slot *host.Slot) error { return slot.Close() })
	for _, name := range c.Host.Lost() {
		if !isMeant(name) {
			continue
		}
		if _, err := c.Host.Find(name); fault.Is(err, fault.SessionLost) {
			result.Notes = append(result.Notes, err.Error())
		}
	}
	return result, errors.Join(failures...)
}

// IgnoresSettings implements command.IgnoresSettings.
func (*Close) IgnoresSettings() {}

// Restart gives a session a new browser context, and loads its page again.
type Restart struct {
	command.Reporting `replay:"-"`
	command.Common
}

// Duration implements command.Lasting.
func (*Restart) Duration(timeout time.Duration) time.Duration {
	return host.StartLimit + actions.StepDuration(timeout)
}

// Perform implements command.Reporter.
func (*Restart) Perform(ctx context.Context, c *command.Call) (outcome report.Outcome, err error) {
	address := c.Session().LastURL()
	if err := c.Slot.Restart(ctx, c.Start()); err != nil {
		return outcome, err
	}
	if c.Slot.MarkSteps(c.Dir); address != "" {
		outcome = c.Runner().Open(ctx, address)
	}
	return outcome, nil
}

// Export implements export.Line.
func (*Restart) Export(s *export.Spec) error {
	s.Call("restart")
	return nil
}
