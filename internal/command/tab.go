package command

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"agent-browser/actions"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/session"
	"agent-browser/state"
)

const mostNewTabs = 20

// TabList lists the session's tabs.
type TabList struct {
	All bool `json:"all,omitempty" help:"In an attached browser, the user's tabs too; tab switch adopts one."`
	Size
	Common
}

type userTab struct {
	ID    string `json:"id"`
	URL   string `json:"url"`
	Title string `json:"title"`
}

type tabList struct {
	Tabs     []session.TabInfo `json:"tabs"`
	UserTabs []userTab         `json:"userTabs,omitempty"`
}

func (t tabList) Text() string {
	lines := []string{listOr("no tabs", t.Tabs, func(tab session.TabInfo) string {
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

func (c *Call) tabs() tabList {
	list := tabList{Tabs: []session.TabInfo{}}
	for _, tab := range c.view().Tabs() {
		tab.URL = text.Clip(c.masker().Text(tab.URL), 300)
		list.Tabs = append(list.Tabs, tab)
	}
	return list
}

// Run implements Command.
func (t *TabList) Run(ctx context.Context, c *Call) (Result, error) {
	ctx, cancel := c.deadline(ctx, actions.StepLimit)
	defer cancel()
	list := c.tabs()
	if !t.All {
		return list, nil
	}
	targets, err := c.view().UserTabs(ctx)
	for _, target := range targets {
		list.UserTabs = append(list.UserTabs, userTab{userTabID(target.TargetID), text.Clip(c.masker().Text(target.URL), 200), text.Clip(target.Title, 80)})
	}
	return list, err
}

// TabNew opens tabs side by side.
type TabNew struct {
	URLs      []string `arg:"" optional:"" sep:"none" placeholder:"URL" json:"urls,omitempty" help:"The last becomes the current tab."`
	Reporting `replay:"-"`
	Common
}

// Check implements the dispatcher's check of usage.
func (t *TabNew) Check() error {
	if len(t.URLs) > mostNewTabs {
		return fault.New(fault.LimitExceeded, "%d tabs at once; the limit is %d", len(t.URLs), mostNewTabs).WithHint("open them in several commands")
	}
	var failures []error
	for _, written := range t.URLs {
		failures = append(failures, actions.CheckURL(written))
	}
	return cmp.Or(failures...)
}

// Activity is the progress line's text.
func (t *TabNew) Activity() string { return "loading " + text.Count(max(len(t.URLs), 1), "tab") }

// Run implements Command.
func (t *TabNew) Run(ctx context.Context, c *Call) (Result, error) {
	var addresses []string
	for _, written := range t.URLs {
		address, err := c.runner().ResolveURL(written)
		if err != nil {
			return nil, err
		}
		addresses = append(addresses, address)
	}
	c.beginSteps()
	outcome := c.runner().OpenTabs(ctx, addresses)
	if outcome.Failure == nil {
		c.record(&TabNew{URLs: addresses})
	}
	return c.report(ctx, nil, outcome, c.reportOptions(t.Reporting))
}

func (c *Call) ownTab(id string) (*session.Tab, error) {
	tabs := c.view().Tabs()
	at := slices.IndexFunc(tabs, func(tab session.TabInfo) bool { return strconv.Itoa(tab.ID) == id || id == "" && tab.Current })
	if at < 0 {
		return nil, fault.New(fault.NotFound, "the session has no tab %s", text.Quote(id)).WithDetails(strings.Split(c.tabs().Text(), "\n")...).WithHint("use one of these ids")
	}
	return tabs[at].Tab, nil
}

// TabSwitch makes a tab the current one.
type TabSwitch struct {
	ID        string `arg:"" placeholder:"ID" json:"id" help:"From tab list."`
	Reporting `replay:"-"`
	Common
}

// Check implements the dispatcher's check of usage.
func (t *TabSwitch) Check() error { return required(t.ID, "tab switch needs an id") }

// Run implements Command.
func (t *TabSwitch) Run(ctx context.Context, c *Call) (Result, error) {
	finding, cancel := c.deadline(ctx, actions.StepLimit)
	defer cancel()
	tab, err := c.ownTab(t.ID)
	if err != nil {
		targets, _ := c.view().UserTabs(finding) // then the tab is not found
		for _, target := range targets {
			if userTabID(target.TargetID) == t.ID {
				tab, err = c.view().Adopt(finding, target.TargetID)
			}
		}
	}
	if err != nil {
		return nil, err
	}
	c.view().Switch(tab)
	c.record(t)
	return c.report(ctx, nil, state.Outcome{}, c.reportOptions(t.Reporting))
}

// TabClose closes a tab.
type TabClose struct {
	ID string `arg:"" optional:"" placeholder:"ID" json:"id,omitempty" help:"Default: the current tab. One of the user's is only let go of."`
	Common
}

// Run implements Command.
func (t *TabClose) Run(ctx context.Context, c *Call) (Result, error) {
	ctx, cancel := c.deadline(ctx, actions.StepLimit)
	defer cancel()
	tab, err := c.ownTab(t.ID)
	if err == nil {
		err = tab.Close(ctx)
	}
	if err != nil {
		return nil, err
	}
	c.record(t)
	return c.tabs(), nil
}
