package report

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/styled"
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/session"
	"agent-browser/session/recent"
	"agent-browser/state"
)

const (
	mostPendingNamed = 5
	// A widget may speak at each key, and what it said last is what holds.
	mostAnnounced = 3
)

// Events are what a report says besides its steps, page and errors.
type Events struct {
	Notes []string `json:"notes,omitempty"`
	// Status is that of a document that was not 2xx.
	Status    int               `json:"status,omitempty"`
	Dialogs   []recent.Dialog   `json:"dialogs,omitempty"`
	Tabs      []session.TabInfo `json:"tabs,omitempty"`
	Downloads []recent.Download `json:"downloads,omitempty"`
	Requests  []string          `json:"requests,omitempty"`
	Pending   []string          `json:"pending,omitempty"`
	// Updated and Stale are the saved files that have reached the page, and that will not without a reload.
	Updated []string `json:"updated,omitempty"`
	Stale   []string `json:"stale,omitempty"`
	Later   []string `json:"later,omitempty"`
	Invalid []string `json:"invalid,omitempty"`
	Seen    []string `json:"seen,omitempty" mask:"shown"`
	// SeenSecondsAgo holds the age of each of Seen that came before this command, and 0 for the others. It is nil if none did.
	SeenSecondsAgo []int `json:"seenSecondsAgo,omitempty"`
	// Announced is what only a screen reader was told.
	Announced []string `json:"announced,omitempty" mask:"shown"`
}

func gatherEvents(happened recent.Events, at session.Location, tabs []session.TabInfo, pending []string, began time.Time) Events {
	events := Events{Notes: happened.Notes, Dialogs: happened.Alerts, Downloads: happened.Downloads}
	events.Announced = happened.Announced[max(0, len(happened.Announced)-mostAnnounced):]
	for i, seen := range happened.Seen {
		events.Seen = append(events.Seen, seen.Text)
		if seen.At.Before(began) {
			events.SeenSecondsAgo = append(events.SeenSecondsAgo, make([]int, len(happened.Seen)-len(events.SeenSecondsAgo))...)
			events.SeenSecondsAgo[i] = max(1, int(time.Since(seen.At).Round(time.Second).Seconds()))
		}
	}
	if at.Status >= 300 && at.Status != http.StatusNotModified {
		events.Status = at.Status
	}
	if at.Dialog != nil {
		events.Dialogs = append(events.Dialogs, *at.Dialog)
	}
	if len(tabs) > 1 {
		for _, tab := range tabs {
			tab.URL = text.Clip(tab.URL, 200)
			events.Tabs = append(events.Tabs, tab)
		}
	}
	for _, call := range happened.Calls {
		outcome := call.Outcome()
		if call.Operation != "" {
			outcome += " (" + call.Operation + ")"
		}
		if call.Mocked {
			outcome += " (mocked)"
		}
		events.Requests = append(events.Requests, fmt.Sprintf("%s %s %s", call.Method, text.Clip(urls.Relative(call.URL, at.URL), 120), outcome))
	}
	if happened.MoreCalls > 0 {
		events.Requests = append(events.Requests, fmt.Sprintf("and %d more", happened.MoreCalls))
	}
	for _, work := range pending {
		if work = text.Clip(work, 200); !slices.Contains(events.Pending, work) {
			events.Pending = append(events.Pending, work)
		}
	}
	if extra := len(events.Pending) - mostPendingNamed; extra > 0 {
		events.Pending = append(events.Pending[:mostPendingNamed], fmt.Sprintf("and %d more", extra))
	}
	for _, invalid := range happened.Invalid {
		events.Invalid = append(events.Invalid, text.Clip(invalid, 300))
	}
	return events
}

// withoutShown leaves in Seen only what has gone again, and in Announced only what the page does not show.
func withoutShown(e recent.Events, t *state.Tree) recent.Events {
	if t == nil || len(e.Seen)+len(e.Announced) == 0 {
		return e
	}
	isShown := shownIn(t)
	e.Seen = slices.DeleteFunc(e.Seen, func(seen recent.Seen) bool { return isShown(seen.Text) })
	// Routers announce the title of each new page.
	e.Announced = slices.DeleteFunc(e.Announced, func(said string) bool { return said == t.Title || isShown(said) })
	return e
}

// shownIn finds a text inside one line of a tree, or over several whole ones.
func shownIn(t *state.Tree) func(string) bool {
	// Case and spacing depend on how the text was read.
	spacing := strings.NewReplacer(" ", "", "|", "")
	squeeze := func(s string) string { return strings.ToLower(spacing.Replace(s)) }
	names := make([]string, len(t.Nodes))
	for i := range t.Nodes {
		names[i] = squeeze(t.Nodes[i].Name)
	}
	return func(wanted string) bool {
		wanted = squeeze(wanted)
		for i, name := range names {
			rest := wanted
			for next := i; name != "" && rest != "" && next < len(names) && strings.HasPrefix(rest, names[next]); next++ {
				rest = rest[len(names[next]):]
			}
			if rest == "" || strings.Contains(name, wanted) {
				return true
			}
		}
		return false
	}
}

func (e Events) lines(base string) (lines []styled.Line) {
	add := func(tone styled.Tone, label string, parts ...string) {
		if len(parts) > 0 {
			lines = append(lines, styled.Line{Text: label + ": " + text.OneLine(strings.Join(parts, ", ")), Tone: tone})
		}
	}
	if e.Status != 0 {
		add(styled.Warning, "Status", strings.TrimSpace(fmt.Sprint(e.Status, " ", http.StatusText(e.Status))))
	}
	for _, dialog := range e.Dialogs {
		outcome := "accepted"
		if dialog.Open {
			outcome = "open: answer with dialog:accept or dialog:dismiss"
		}
		if dialog.Default != "" {
			outcome = "default " + text.Quote(dialog.Default) + "; " + outcome
		}
		add(styled.Warning, "Dialog", fmt.Sprintf("%s %s (%s)", dialog.Type, text.Quote(dialog.Message), outcome))
	}
	add(styled.Plain, "Updated", e.Updated...)
	if len(e.Stale) > 0 {
		add(styled.Warning, "Stale", strings.Join(e.Stale, ", ")+" (the page has an older version; "+staleAdvice+")")
	}
	add(styled.Warning, "Pending", e.Pending...)
	add(styled.Warning, "Later", e.Later...)
	for _, note := range e.Notes {
		add(styled.Warning, "Note", note)
	}
	var tabs []string
	for _, tab := range e.Tabs {
		listed := fmt.Sprint(tab.ID, " ", urls.Relative(tab.URL, base))
		if tab.Current {
			listed += " (current)"
		}
		tabs = append(tabs, listed)
	}
	add(styled.Plain, "Tabs", tabs...)
	for _, download := range e.Downloads {
		if download.Failure != "" {
			add(styled.Plain, "Download", fmt.Sprintf("%s failed: %s", text.Quote(download.Path), download.Failure))
		} else {
			add(styled.Plain, "Download", fmt.Sprintf("%s (%s)", download.Path, text.Count(int(download.Size), "byte")))
		}
	}
	add(styled.Plain, "Requests", e.Requests...)
	for _, invalid := range e.Invalid {
		add(styled.Warning, "Invalid", invalid)
	}
	var seen, announced []string
	for i, line := range e.Seen {
		if seen = append(seen, text.Quote(line)); e.SeenSecondsAgo != nil && e.SeenSecondsAgo[i] > 0 {
			seen[i] += fmt.Sprintf(" (%d s ago)", e.SeenSecondsAgo[i])
		}
	}
	add(styled.Plain, "Seen", seen...)
	for _, line := range e.Announced {
		announced = append(announced, text.Quote(line))
	}
	add(styled.Plain, "Announced", announced...)
	return lines
}
