package hmr

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/source"
	"agent-browser/session/journal"
)

// A page and a server's log may tell of a build this long before or after its socket does.
const echoLag = time.Second

var (
	echoOfBuild  = lazy.Regexp(`^(\[(vite|webpack-dev-server|rsbuild)\] |🚨 \[parcel\]|File: \S+\n|(\w*Error: )?[\s×]*(Module (build failed|parse failed|not found)|\./\S+\.\w+(:\d+:\d+)?\n))`)
	failedReload = lazy.Regexp(`^\[vite\] Failed to reload (\S+)\. `)
)

// EchoesBuild knows a console error in which a dev server's client repeats that a build or an update failed.
func EchoesBuild(message string) bool { return echoOfBuild().MatchString(message) }

// Fixes tells the errors of code that an update has replaced from those that may still stand.
type Fixes struct {
	Server
	// Applied has the time at which each file was saved, for those that have reached the page.
	Applied map[string]time.Time
	// loaded has the time at which the page last got each piece of code, by its URL without the query.
	loaded map[string]time.Time
	// Page is the tab and its document.
	Page journal.Stamp
}

// NoteLoads must be given the session's requests before Covers is asked.
func (m *Fixes) NoteLoads(requests []*journal.Request) {
	m.loaded = map[string]time.Time{}
	for _, r := range requests {
		if IsCode(r.Type, r.URL) && r.Tab == m.Page.Tab && (r.Status == http.StatusOK || r.Status == http.StatusNotModified) {
			m.loaded[withoutQuery(r.URL)] = r.Started
		}
	}
}

func withoutQuery(address string) string {
	address, _, _ = strings.Cut(address, "?")
	return address
}

func (m Fixes) wasLoadedAfter(end string, moment time.Time) bool {
	for address, at := range m.loaded {
		if strings.HasSuffix(address, withoutQuery(end)) && at.After(moment) {
			return true
		}
	}
	return false
}

// Covers says whether an error came from code that the page no longer runs. What a step caused is reported once all the same.
func (m Fixes) Covers(p journal.Problem, ownFrames func([]source.Frame) []source.Frame) bool {
	var lastSave time.Time
	for _, at := range m.Applied {
		if at.After(lastSave) {
			lastSave = at
		}
	}
	switch {
	case p.Tab != m.Page.Tab || p.New && p.Step != "" && p.Last.Before(lastSave):
		return false
	case p.Document != m.Page.Document:
		return p.Last.Before(lastSave)
	case len(p.Requests) > 0:
		return IsCode(p.Requests[0].Type, p.Requests[0].URL) && m.wasLoadedAfter(p.Requests[0].URL, p.Last)
	}
	message, whileBroken := p.Messages[0], p.Last.After(m.FailedAt.Add(-echoLag)) && p.Last.Before(m.Recovered.Add(echoLag))
	if module := failedReload().FindStringSubmatch(message.Text); module != nil {
		return m.wasLoadedAfter(module[1], p.Last)
	}
	if EchoesBuild(message.Text) || message.OfServer && p.Step == "" && whileBroken {
		return m.Failure == nil && (whileBroken || p.Last.Before(lastSave))
	}
	// React gives each of its warnings once, and hydrates once, so silence after an update proves nothing.
	if !p.Last.Before(lastSave) || strings.Contains(message.Text, "react.dev/link/") {
		return false
	}
	if !message.OfServer {
		message.Frames = ownFrames(message.Frames)
	}
	return slices.ContainsFunc(message.Frames, func(frame source.Frame) bool { return m.Applied[frame.File].After(p.Last) })
}
