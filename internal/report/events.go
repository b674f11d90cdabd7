package report

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"agent-browser/internal/base/styled"
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/session"
	"agent-browser/state"
)

const mostPendingNamed = 5

// Events are what a report says besides its steps, page and errors.
type Events struct {
	Notes []string `json:"notes,omitempty"`
	// Status is that of a document that was not 2xx.
	Status    int                `json:"status,omitempty"`
	Dialogs   []session.Dialog   `json:"dialogs,omitempty"`
	Tabs      []session.TabInfo  `json:"tabs,omitempty"`
	Downloads []session.Download `json:"downloads,omitempty"`
	Requests  []string           `json:"requests,omitempty"`
	Pending   []string           `json:"pending,omitempty"`
	Later     []string           `json:"later,omitempty"`
	Invalid   []string           `json:"invalid,omitempty"`
	Seen      []string           `json:"seen,omitempty" mask:"shown"`
}

func gatherEvents(happened session.Events, at session.Location, tabs []session.TabInfo, pending []string) Events {
	events := Events{Notes: happened.Notes, Dialogs: happened.Alerts, Downloads: happened.Downloads, Seen: happened.Seen}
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

// dropStillShown leaves in Seen only what has gone again.
func (e *Events) dropStillShown(t *state.Tree) {
	if len(e.Seen) == 0 {
		return
	}
	// Case and spacing depend on how the text was read.
	squeeze := func(s string) string { return strings.ToLower(strings.NewReplacer(" ", "", "|", "").Replace(s)) }
	var all strings.Builder
	for i := range t.Nodes {
		all.WriteString(t.Nodes[i].Name)
	}
	shown := squeeze(all.String())
	e.Seen = slices.DeleteFunc(e.Seen, func(seen string) bool { return strings.Contains(shown, squeeze(seen)) })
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
	var seen []string
	for _, line := range e.Seen {
		seen = append(seen, text.Quote(line))
	}
	add(styled.Plain, "Seen", seen...)
	return lines
}
