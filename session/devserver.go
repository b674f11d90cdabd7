package session

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/page"
	"agent-browser/internal/source"
	"agent-browser/session/hmr"
	"agent-browser/session/journal"
)

// What the page fetches later than this after a build is no part of its update.
const longestUpdate = 10 * time.Second

func (f *flight) onSocketMessage(content string) {
	if !f.heard && !f.ofDevServer {
		f.connect(hmr.KindOfGreeting(content, f.ResponseHeaders))
	}
	if f.heard = true; f.ofDevServer {
		f.tab.dev.Hear(content)
	}
}

func (f *flight) connect(kind hmr.Kind) {
	if f.ofDevServer = kind != hmr.None; f.ofDevServer {
		f.tab.dev.Connect(f.Document, kind)
	}
}

// devServerAfterErrorPage lets Astro say why it answered with an empty error page, which it does a moment later.
func (t *Tab) devServerAfterErrorPage(ctx context.Context) hmr.Server {
	var due time.Time
	t.session.read(func() {
		if t.status >= http.StatusInternalServerError && t.dev.Kind == hmr.Vite {
			due = t.dev.Busy.Add(time.Second)
		}
	})
	ctx, cancel := context.WithDeadline(ctx, due)
	defer cancel()
	_ = t.session.await(ctx, func() bool { return t.dev.Failure != nil && t.dev.Document == t.main().loader }) // it may have nothing to say
	dev, _ := t.DevServer()
	return dev
}

// BuildError is what the dev server said of a failed build on its socket, or else what its overlay shows. Calls must not overlap.
func (t *Tab) BuildError(ctx context.Context, overlay *page.BuildError) *page.BuildError {
	if said := cmp.Or(t.devServerAfterErrorPage(ctx).Failure, overlay); said != nil {
		return t.currentSources().resolver.ExplainBuild(*said)
	}
	return nil
}

// forgetFixed drops the errors of code that the dev server has replaced since.
func (t *Tab) forgetFixed(ctx context.Context) {
	var fixes hmr.Fixes
	if fixes.Applied, _ = t.Edits.Applied(); len(fixes.Applied) == 0 {
		return
	}
	var problems []journal.Problem
	t.session.Journal(func(j *journal.Journal) {
		fixes.Server, fixes.Page = t.dev, t.stamp()
		if problems, _ = j.Problems(fixes.Page.Document, false); len(problems) > 0 {
			fixes.NoteLoads(j.Requests.Entries)
		}
	})
	for _, problem := range problems {
		if fixes.Covers(problem, func(frames []source.Frame) []source.Frame { t.session.SourceFrames(ctx, &frames); return frames }) {
			t.session.Journal(func(j *journal.Journal) { j.ForgetFixed(problem) })
		}
	}
}

// ReloadIfDropped loads the page again if it has ignored a save that fixed a failed build. Under Next.js with webpack it does, though it fetches the update.
func (t *Tab) ReloadIfDropped(ctx context.Context, savedAt time.Time) (isDropped bool) {
	_, loaded := t.Edits.Applied()
	t.session.Journal(func(j *journal.Journal) {
		isDropped = t.dev.Failure == nil && t.dev.Recovered.After(savedAt) && loaded.Before(savedAt) && slices.ContainsFunc(j.Requests.Entries, func(r *journal.Request) bool {
			return r.Document == t.main().loader && r.Started.After(savedAt) && strings.Contains(r.URL, "/_next/static/webpack/")
		})
	})
	if isDropped && t.Reload(ctx) == nil {
		t.session.update(func() {
			t.dev.Spoke = time.Now()
			t.session.events.Note("reloaded the page, since Next.js with webpack drops the update that fixes a build error")
		})
	}
	return isDropped
}

// DevServer reads what the tab has heard from its dev server, and whether the page is still fetching an update.
func (t *Tab) DevServer() (dev hmr.Server, isLoading bool) {
	t.session.read(func() {
		if dev = t.dev; dev.Document != t.main().loader {
			dev.Document, dev.Building, dev.Failure = "", false, nil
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
