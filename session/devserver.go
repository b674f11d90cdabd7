package session

import (
	"slices"
	"strings"
	"time"

	"agent-browser/session/hmr"
	"agent-browser/session/journal"
)

// What the page fetches later than this after a build is no part of its update.
const longestUpdate = 10 * time.Second

func (f *flight) onSocketMessage(content string) {
	dev := &f.tab.dev
	if !f.heard {
		greets, isVite := hmr.Greets(content, f.ResponseHeaders)
		if f.heard = true; greets || f.ofDevServer {
			f.ofDevServer, dev.Document, dev.IsVite = true, f.Document, isVite
		}
	}
	if f.ofDevServer {
		dev.Hear(content)
	}
}

// dropsMend says whether the page ignores a save that mended a failed build. Under Next.js with webpack it does, though it fetches the update.
func (t *Tab) dropsMend(savedAt time.Time) (drops bool) {
	t.session.read(func() {
		drops = t.dev.Recovered.After(savedAt) && slices.ContainsFunc(t.session.journal.Requests.Entries, func(r *journal.Request) bool {
			return r.Document == t.main().loader && r.Started.After(savedAt) && strings.Contains(r.URL, "/_next/static/webpack/")
		})
	})
	return drops
}

// DevServer reads what the tab has heard from its dev server, and whether the page is still fetching an update.
func (t *Tab) DevServer() (dev hmr.Server, isLoading bool) {
	t.session.read(func() {
		if dev = t.dev; dev.Document != t.main().loader {
			dev.Document, dev.Building = "", false
		}
		if time.Since(dev.Spoke) > longestUpdate {
			return
		}
		for _, f := range t.session.flights {
			isLoading = isLoading || f.tab == t && hmr.IsCode(f.Type, f.URL) && f.Started.After(dev.Spoke.Add(-time.Second))
		}
	})
	return dev, isLoading
}
