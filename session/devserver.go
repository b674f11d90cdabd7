package session

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/session/journal"
)

var (
	devSocketPath = lazy.Regexp(`/(_next/(webpack-)?hmr|rsbuild-hmr)\b`)
	updateURL     = lazy.Regexp(`[?&]_rsc=|hot-update`)
)

// devServer is what a tab has heard on the socket through which a dev server updates it.
type devServer struct {
	// document is the one that opened the socket.
	document string
	isVite   bool
	building bool
	failed   bool
	// spoke is when it last told of a build, and delivered when it last gave the result of one.
	spoke, delivered time.Time
	// recovered is when a build last mended a failed one.
	recovered time.Time
	// began is when it last announced a build, which Vite never does.
	began time.Time
	// reloaded is when it last told the page to load anew.
	reloaded time.Time
	// busy is when the page last ended a request for code.
	busy time.Time
}

type devMessage struct {
	// Next.js called the type "action" before version 16.
	Type, Action string
	Errors       []json.RawMessage
}

// onSocketMessage follows the builds of Vite, Next.js, webpack-dev-server and Rsbuild.
func (f *flight) onSocketMessage(content string) {
	dev := &f.tab.dev
	if !f.heard {
		// webpack-dev-server has no path of its own, but always greets in one of these ways.
		greets := slices.Contains([]string{`{"type":"hot"}`, `{"type":"liveReload"}`}, content)
		isVite := text.LowerKeys(f.ResponseHeaders)["sec-websocket-protocol"] == "vite-hmr"
		if f.heard = true; greets || isVite || f.ofDevServer {
			f.ofDevServer, dev.document, dev.isVite = true, f.Document, isVite
		}
	}
	var message devMessage
	if !f.ofDevServer || json.Unmarshal([]byte(content), &message) != nil {
		return
	}
	switch kind := message.Type + message.Action; kind {
	case "building", "invalid":
		dev.building, dev.spoke, dev.began = true, time.Now(), time.Now()
	case "sync":
		dev.building = false
	case "turbopack-message", "serverComponentChanges", "serverOnlyChanges", "reloadPage":
		dev.spoke, dev.delivered = time.Now(), time.Now()
	case "built", "update", "full-reload", "ok", "still-ok", "warnings", "static-changed", "error", "errors":
		failed := strings.HasPrefix(kind, "error") || len(message.Errors) > 0
		if dev.failed && !failed {
			dev.recovered = time.Now()
		}
		dev.building, dev.failed = false, failed
		if dev.spoke, dev.delivered = time.Now(), time.Now(); kind == "full-reload" {
			dev.reloaded = dev.spoke
		}
	}
}

// dropsMend says whether the page ignores a save that mended a failed build. Under Next.js with webpack it does, though it fetches the update.
func (t *Tab) dropsMend(savedAt time.Time) (drops bool) {
	t.session.read(func() {
		drops = t.dev.recovered.After(savedAt) && slices.ContainsFunc(t.session.journal.Requests.Entries, func(r *journal.Request) bool {
			return r.Document == t.main().loader && r.Started.After(savedAt) && strings.Contains(r.URL, "/_next/static/webpack/")
		})
	})
	return drops
}

func (f *flight) carriesCode() bool {
	return f.Type == "Script" || f.Type == "Stylesheet" || f.Type == "Document" || updateURL().MatchString(f.URL)
}

// Rebuild is how far a tab's dev server has got.
type Rebuild struct {
	// Connected means that there is a dev server to update the page.
	Connected, Building bool
	// Spoke is when it last told of a build, and Noticed when it last showed that it knew of a save.
	Spoke, Noticed time.Time
	// Loading means that the page is fetching code since then, and Busy is when it last did.
	Loading bool
	Busy    time.Time
}

// Rebuild reads how far the tab's dev server has got.
func (t *Tab) Rebuild() (r Rebuild) {
	t.session.read(func() {
		dev := t.dev
		r = Rebuild{Connected: dev.document != "" && dev.document == t.main().loader, Spoke: dev.spoke, Noticed: dev.began, Busy: dev.busy}
		// The end of a build may be that of an earlier save's.
		if dev.began.IsZero() {
			r.Noticed = dev.spoke
		}
		if r.Building = dev.building && r.Connected; dev.spoke.IsZero() {
			return
		}
		for _, f := range t.session.flights {
			r.Loading = r.Loading || f.tab == t && f.carriesCode() && f.Started.After(dev.spoke.Add(-time.Second)) && time.Since(dev.spoke) < longestUpdate
		}
	})
	return r
}

// What the page fetches later than this after a build is no part of its update.
const longestUpdate = 10 * time.Second
