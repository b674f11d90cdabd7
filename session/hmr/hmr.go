// Package hmr follows the builds that dev servers announce on their sockets. It does no locking of its own.
package hmr

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/saves"
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/page"
)

const (
	// NoticeLead is how much sooner than we a dev server may learn of a save.
	NoticeLead = 20 * time.Millisecond
	// LongestNotice is how much later it may speak of one.
	LongestNotice = 1500 * time.Millisecond
	// unprovenBuild takes its place under Angular, where only a source map can show that a build is still to come.
	unprovenBuild = 4 * time.Second
	// SecondBuild is how long a bundler that speaks only at the end of a build gets for another, when the one that ended may have begun before a save.
	SecondBuild = 700 * time.Millisecond
)

var (
	nextSocket   = lazy.Regexp(`/_next/(webpack-)?hmr\b`)
	parcelBundle = lazy.Regexp(`\.[\da-f]{8}\.js(\?|$)`)
	bareOrigin   = lazy.Regexp(`^wss?://[^/]+/$`)
	updateURL    = lazy.Regexp(`[?&]_rsc=|hot-update`)
	webSources   = strings.Fields(".js .jsx .mjs .cjs .ts .tsx .mts .vue .svelte .astro .mdx .html .css .scss .sass .less .styl")
	importable   = strings.Fields(".json .md .svg .yaml .yml .toml .graphql .gql .wasm .php .erb .twig")
)

// Kind is a kind of dev server.
type Kind int

// The values of Kind. Next.js is among those like Webpack, and so are Astro, Nuxt and SvelteKit among those like Vite.
const (
	None Kind = iota
	Webpack
	Vite
	Angular
	Rsbuild
	Parcel
)

// Server is what a tab has heard from its dev server.
type Server struct {
	// Document is the one that opened the socket, or "" where there is none.
	Document string
	Kind     Kind
	// Bundle is the script that opened a socket of Rsbuild's or Parcel's.
	Bundle   string
	Building bool
	// Failure is what it said of a build that failed and has not been fixed, and FailedAt when the first such build ended.
	Failure  *page.BuildError
	FailedAt time.Time
	// Spoke is when it last told of a build, Began when it announced one, which Vite never does, and Delivered when it gave a result.
	Spoke, Began, Delivered time.Time
	// Reloaded is when it last told the page to load anew, and Recovered when a build last fixed a failed one.
	Reloaded, Recovered time.Time
	// DeliveredBefore is when it gave the result before the last.
	DeliveredBefore time.Time
	// Busy is when the page last ended a request for code.
	Busy time.Time
}

// NoteSocket knows a dev server's socket by its URL, or by the script that opened it.
func (s *Server) NoteSocket(address, opener string) Kind {
	switch {
	case strings.Contains(address, "/rsbuild-hmr"):
		s.Bundle = opener
		return Rsbuild
	case nextSocket().MatchString(address):
		return Webpack
	case bareOrigin().MatchString(address) && parcelBundle().MatchString(opener):
		s.Bundle = opener
		return Parcel
	}
	return None
}

// KindOfGreeting knows the other sockets by their first message or their headers.
func KindOfGreeting(first string, headers map[string]string) Kind {
	switch {
	case text.LowerKeys(headers)["sec-websocket-protocol"] == "vite-hmr":
		return Vite
	case first == `{"type":"hot"}` || first == `{"type":"liveReload"}`:
		return Webpack
	}
	return None
}

// Connect notes that a document has opened a socket. A server tells a new one again of a build that is still broken.
func (s *Server) Connect(document string, kind Kind) {
	if s.Document != document && s.Failure != nil {
		s.Failure, s.Recovered = nil, time.Now()
	}
	if s.Document = document; kind != Vite || s.Kind != Angular {
		s.Kind = kind
	}
}

// NoteRequest knows Vite before its socket opens, and Angular, which bundles the app by itself and only serves it through Vite.
func (s *Server) NoteRequest(address string) {
	if strings.Contains(address, "/.angular/") || strings.Contains(address, "/@ng/") {
		s.Kind = Angular
	} else if s.Kind == None && strings.HasSuffix(address, "/@vite/client") {
		s.Kind = Vite
	}
}

// Writes says whether a file is the server's own output.
func (s Server) Writes(file string) bool {
	return s.Kind == Parcel && strings.Contains("/"+file, "/dist/")
}

// noticed is when it last showed that it knew of a save. The end of a build shows less than its start, since it may be an earlier save's.
func (s Server) noticed() time.Time {
	if s.Began.IsZero() {
		return s.Spoke
	}
	return s.Began
}

func (s Server) buildsSilently() bool {
	return s.Kind == Angular || s.Kind == Rsbuild || s.Kind == Parcel
}

func (s Server) isUnanswered(savedAt time.Time) bool {
	return s.noticed().Before(savedAt.Add(-NoticeLead))
}

// wasBusy says whether its last result may be that of an earlier save, since it was building one at about that time.
func (s Server) wasBusy(firstSave, savedAt time.Time) bool {
	return s.buildsSilently() && (savedAt.Sub(firstSave) > NoticeLead || savedAt.Sub(s.DeliveredBefore) < LongestNotice)
}

// IsDue says whether it may yet speak of one of some saves, which are in the order of time.
func (s Server) IsDue(saved []saves.Save) bool {
	return slices.ContainsFunc(saved, func(save saves.Save) bool {
		mayBuildAgain := s.wasBusy(saved[0].At, save.At) && time.Since(s.Delivered) < SecondBuild
		return (s.isUnanswered(save.At) || mayBuildAgain) && time.Since(save.At) < s.noticeLimit(save.Path)
	})
}

// MayBeBuilding lists the files that it may be building without having said so.
func (s Server) MayBeBuilding(saved []saves.Save) (files []string) {
	for _, save := range saved {
		if s.Document != "" && s.buildsSilently() && s.noticeLimit(save.Path) > 0 && (s.isUnanswered(save.At) || s.wasBusy(saved[0].At, save.At) && s.Failure == nil) {
			files = append(files, save.Path)
		}
	}
	return files
}

// Applied says whether it has given the page a saved file. Only Vite has the page fetch each file by its name.
func (s Server) Applied(file string, savedAt time.Time, isFetched bool) bool {
	savedAt = savedAt.Add(-NoticeLead)
	return isWebSource(file) && s.Delivered.After(savedAt) && s.Failure == nil && (s.Kind != Vite || isFetched || s.Reloaded.After(savedAt))
}

// noticeLimit is how long a dev server may take to speak of a saved file. It is 0 for a log or a database, which an app writes all the time.
func (s Server) noticeLimit(file string) time.Duration {
	switch {
	case s.Writes(file):
	case isWebSource(file) && s.Kind == Angular:
		return unprovenBuild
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
	served := strings.TrimPrefix(parsed.Path, "/_nuxt")
	if strings.HasSuffix(served, "/") {
		served += "index.html"
	}
	return strings.HasSuffix("/"+file, served) || strings.HasSuffix(served, "/"+file)
}
