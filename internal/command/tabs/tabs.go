// Package tabs holds the commands that list, open, switch and close tabs.
package tabs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"agent-browser/actions"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/command"
	"agent-browser/internal/report"
	"agent-browser/session"
)

const mostNewTabs = 20

// List lists the session's tabs.
type List struct {
	All bool `json:"all,omitempty" help:"In an attached browser, the user's tabs too; tab switch attaches to one."`
	command.Size
	command.Common
}

type userTab struct {
	ID    string `json:"id"`
	URL   string `json:"url"`
	Title string `json:"title"`
}

// Listing is the answer of tab list.
type Listing struct {
	Tabs     []session.TabInfo `json:"tabs"`
	UserTabs []userTab         `json:"userTabs,omitempty"`
}

// Text has a line for each tab.
func (t *Listing) Text() string {
	lines := []string{command.ListOr("no tabs", t.Tabs, func(tab session.TabInfo) string {
		if tab.Current {
			return fmt.Sprint(tab.ID, " ", tab.URL, " (current)")
		}
		return fmt.Sprint(tab.ID, " ", tab.URL)
	})}
	for _, tab := range t.UserTabs {
		lines = append(lines, fmt.Sprintf("%s %s %s (the user's)", tab.ID, text.OneLine(tab.URL), text.Quote(tab.Title)))
	}
	return strings.Join(lines, "\n")
}

// userTabID stays the same for as long as the tab lives, and never looks like one of ours.
func userTabID(targetID string) string { return "u" + strings.ToLower(text.Head(targetID, 6)) }

func ownTabs(s *session.Session) *Listing {
	list := &Listing{Tabs: []session.TabInfo{}}
	for _, tab := range s.Tabs() {
		tab.URL, tab.Tab = text.Clip(tab.URL, 300), nil
		list.Tabs = append(list.Tabs, tab)
	}
	return list
}

// Run implements the command.
func (t *List) Run(ctx context.Context, c *command.Call) (*Listing, error) {
	list := ownTabs(c.Session())
	if !t.All {
		return list, nil
	}
	targets, err := c.Session().Browser.Guest().Unclaimed(ctx)
	for _, target := range targets {
		list.UserTabs = append(list.UserTabs, userTab{userTabID(target.TargetID), text.Clip(target.URL, 200), text.Clip(target.Title, 80)})
	}
	return list, err
}

// New opens tabs side by side.
type New struct {
	URLs              []string `arg:"" optional:"" sep:"none" placeholder:"URL" json:"urls,omitempty" help:"The last becomes the current tab."`
	command.Reporting `replay:"-"`
	command.Common
}

// Check finds bad usage.
func (t *New) Check() error {
	if len(t.URLs) > mostNewTabs {
		return fault.New(fault.LimitExceeded, "%d tabs at once; the limit is %d", len(t.URLs), mostNewTabs).WithHint("open them in several commands")
	}
	var failures []error
	for _, written := range t.URLs {
		failures = append(failures, urls.Check(written))
	}
	return cmp.Or(failures...)
}

// Activity is the progress line's text.
func (t *New) Activity() string { return "loading " + text.Count(max(len(t.URLs), 1), "tab") }

// Duration implements command.Lasting.
func (*New) Duration(timeout time.Duration) time.Duration { return actions.StepDuration(timeout) }

// Perform implements command.Reporter.
func (t *New) Perform(ctx context.Context, c *command.Call) (outcome report.Outcome, err error) {
	for i := range t.URLs {
		if t.URLs[i], err = c.Paths().Resolve(t.URLs[i]); err != nil {
			return outcome, err
		}
	}
	c.Slot.MarkSteps(c.Dir)
	return c.Runner().OpenTabs(ctx, t.URLs), nil
}

func ownTab(s *session.Session, id string) (*session.Tab, error) {
	tabs := s.Tabs()
	at := slices.IndexFunc(tabs, func(tab session.TabInfo) bool { return strconv.Itoa(tab.ID) == id || id == "" && tab.Current })
	if at < 0 {
		return nil, fault.New(fault.NotFound, "the session has no tab %s", text.Quote(id)).WithDetails(strings.Split(ownTabs(s).Text(), "\n")...).WithHint("use one of these ids")
	}
	return tabs[at].Tab, nil
}

// Switch makes a tab the current one.
type Switch struct {
	ID                string `arg:"" placeholder:"ID" json:"id" help:"From tab list."`
	command.Reporting `replay:"-"`
	command.Common
}

// Check finds bad usage.
func (t *Switch) Check() error { return command.Required(t.ID, "tab switch needs an id") }

// Perform implements command.Reporter.
func (t *Switch) Perform(ctx context.Context, c *command.Call) (report.Outcome, error) {
	s := c.Session()
	tab, err := ownTab(s, t.ID)
	if err != nil {
		targets, _ := s.Browser.Guest().Unclaimed(ctx) // then the tab is not found
		for _, target := range targets {
			if userTabID(target.TargetID) == t.ID {
				tab, err = s.Adopt(ctx, target.TargetID)
			}
		}
	}
	if err == nil {
		s.Switch(tab)
	}
	return report.Outcome{}, err
}

// Close closes a tab.
type Close struct {
	ID string `arg:"" optional:"" placeholder:"ID" json:"id,omitempty" help:"Default: the current tab. A user's own tab is detached, not closed."`
	command.Common
}

// Run implements the command.
func (t *Close) Run(ctx context.Context, c *command.Call) (*Listing, error) {
	tab, err := ownTab(c.Session(), t.ID)
	if err == nil {
		err = tab.Close(ctx)
	}
	if err != nil {
		return nil, err
	}
	return ownTabs(c.Session()), nil
}
