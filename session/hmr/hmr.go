// Package hmr follows the builds that Vite, Next.js, webpack-dev-server and Rsbuild announce on their sockets. It does no locking of its own.
package hmr

import (
	"encoding/json"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
)

const (
	// NoticeLead is how much sooner than we a dev server may learn of a save.
	NoticeLead = 20 * time.Millisecond
	// LongestNotice is how much later it may speak of one.
	LongestNotice = 1500 * time.Millisecond
)

var (
	socketPath = lazy.Regexp(`/(_next/(webpack-)?hmr|rsbuild-hmr)\b`)
	updateURL  = lazy.Regexp(`[?&]_rsc=|hot-update`)
	webSources = strings.Fields(".js .jsx .mjs .cjs .ts .tsx .mts .vue .svelte .astro .mdx .html .css .scss .sass .less .styl")
	importable = strings.Fields(".json .md .svg .yaml .yml .toml .graphql .gql .wasm .php .erb .twig")
)

// Server is what a tab has heard from its dev server.
type Server struct {
	// Document is the one that opened the socket, or "" where there is none.
	Document                 string
	IsVite, Building, Failed bool
	// Spoke is when it last told of a build, Began when it announced one, which Vite never does, and Delivered when it gave a result.
	Spoke, Began, Delivered time.Time
	// Reloaded is when it last told the page to load anew, and Recovered when a build last mended a failed one.
	Reloaded, Recovered time.Time
	// Busy is when the page last ended a request for code.
	Busy time.Time
}

// IsSocket knows a dev server's socket by its URL.
func IsSocket(address string) bool { return socketPath().MatchString(address) }

// Greets knows the other sockets by their first message or their headers.
func Greets(first string, headers map[string]string) (greets, isVite bool) {
	isVite = text.LowerKeys(headers)["sec-websocket-protocol"] == "vite-hmr"
	return isVite || first == `{"type":"hot"}` || first == `{"type":"liveReload"}`, isVite
}

// Hear takes one of the socket's messages.
func (s *Server) Hear(content string) {
	var message struct {
		// Next.js called the type "action" before version 16.
		Type, Action string
		Errors       []json.RawMessage
	}
	_ = json.Unmarshal([]byte(content), &message) // anything else tells of no build
	now := time.Now()
	switch kind := message.Type + message.Action; kind {
	case "building", "invalid":
		s.Building, s.Spoke, s.Began = true, now, now
	case "sync":
		s.Building = false
	case "turbopack-message", "serverComponentChanges", "serverOnlyChanges", "reloadPage":
		s.Spoke, s.Delivered = now, now
	case "built", "update", "full-reload", "ok", "still-ok", "warnings", "static-changed", "error", "errors":
		failed := strings.HasPrefix(kind, "error") || len(message.Errors) > 0
		if s.Failed && !failed {
			s.Recovered = now
		}
		if s.Building, s.Failed, s.Spoke, s.Delivered = false, failed, now, now; kind == "full-reload" {
			s.Reloaded = now
		}
	}
}

// Noticed is when it last showed that it knew of a save. The end of a build shows less than its start, since it may be an earlier save's.
func (s Server) Noticed() time.Time {
	if s.Began.IsZero() {
		return s.Spoke
	}
	return s.Began
}

// Applied says whether it has given the page a saved file. Only Vite has the page fetch each file by its name.
func (s Server) Applied(file string, savedAt time.Time, isFetched bool) bool {
	savedAt = savedAt.Add(-NoticeLead)
	return isWebSource(file) && s.Delivered.After(savedAt) && !s.Failed && (!s.IsVite || isFetched || s.Reloaded.After(savedAt))
}

// NoticeLimit is how long a dev server may take to speak of a saved file. It is 0 for a log or a database, which an app writes all the time.
func NoticeLimit(file string) time.Duration {
	switch {
	case isWebSource(file):
		return LongestNotice
	case slices.Contains(importable, path.Ext(file)):
		return 400 * time.Millisecond
	}
	return 0
}

func isWebSource(file string) bool { return slices.Contains(webSources, path.Ext(file)) }

// IsCode says whether a request of that type and URL brings a page its code, or an update of it.
func IsCode(kind, address string) bool {
	return kind == "Script" || kind == "Stylesheet" || kind == "Document" || updateURL().MatchString(address)
}

// MayServe says whether a URL can be a file's, by how both end.
func MayServe(address, file string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "file" && !urls.IsLoopback(parsed.Hostname()) {
		return false
	}
	served := parsed.Path
	if strings.HasSuffix(served, "/") {
		served += "index.html"
	}
	return strings.HasSuffix("/"+file, served) || strings.HasSuffix(served, "/"+file)
}
