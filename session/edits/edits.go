// Package edits works out which saved files have reached a tab's page, and which never will.
package edits

import (
	"bytes"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"agent-browser/internal/base/files"
	"agent-browser/internal/base/saves"
	"agent-browser/internal/source"
	"agent-browser/session/hmr"
	"agent-browser/session/journal"
	"agent-browser/session/recent"
)

// Page is a tab's document as it is now.
type Page struct {
	Root, Document string
	Dev            hmr.Server
	// LastLoad finds its latest request that may have been for a file.
	LastLoad func(file string) (journal.Request, bool)
	// Download asks the server for a URL again.
	Download func(ctx context.Context, address string) ([]byte, error)
}

// isOutdated makes sure that the page holds other content than a file now has.
func (p Page) isOutdated(ctx context.Context, save saves.Save, loaded journal.Request) bool {
	now, err := files.Read(filepath.Join(p.Root, save.Path), source.LargestScript)
	if err != nil || loaded.ReadBody == nil {
		return false
	}
	held, err := loaded.ReadBody(ctx)
	if err == nil && bytes.Equal(held, now) {
		return false
	}
	if loaded.Started.After(save.At.Add(-hmr.NoticeLead)) {
		built, known := source.BuiltFrom(string(held))
		return known && len(built) < len(bytes.TrimSpace(now)) && bytes.HasPrefix(now, []byte(built))
	}
	// Another file's URL may end the same way.
	if strings.HasPrefix(loaded.URL, "file:") {
		return true
	}
	served, err := p.Download(ctx, loaded.URL)
	return err == nil && bytes.Equal(served, now)
}

// IsMisbuilt says whether Vite built a file from other text than it now has. It can read one that is half written, and it misses a
// save that closely follows another.
func (p Page) IsMisbuilt(ctx context.Context, file string) bool {
	loaded, isUsed := p.LastLoad(file)
	isPart := strings.Contains(loaded.URL, "type=")
	if p.Dev.Kind != hmr.Vite || p.Dev.Document == "" || p.Dev.Failure != nil || !isUsed || loaded.ReadBody == nil || isPart {
		return false
	}
	now, err := files.ReadText(filepath.Join(p.Root, file), source.LargestScript)
	held, _ := loaded.ReadBody(ctx) // no body, no map
	built, known := source.BuiltFrom(string(held))
	return err == nil && known && !slices.Equal(strings.Fields(strings.TrimPrefix(built, "\uFEFF")), strings.Fields(string(now)))
}

// Tracker follows the saved files that concern one tab. It never waits, or calls out, while it holds its lock.
type Tracker struct {
	mu sync.Mutex
	// seenUntil is the time of the last save that has been judged, and loaded when the document was asked for.
	seenUntil, loaded time.Time
	updated           []string
	stale             []staleFile
	// applied has the time at which each updated file was saved.
	applied map[string]time.Time
}

// staleFile stays stale until its document, or its request, is followed by another.
type staleFile struct {
	path, document string
	request        int
	// isURL means that it came from the HTTP cache, and that its file is not known.
	isURL bool
}

func (t *Tracker) locked(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
}

// BeginDocument also passes over the saves from well before the tab's first page, which are no news to it.
func (t *Tracker) BeginDocument() {
	t.locked(func() {
		if t.loaded = time.Now(); t.seenUntil.IsZero() {
			t.seenUntil = t.loaded.Add(-hmr.LongestNotice)
		}
	})
}

// Applied gives the time at which each updated file was saved, and when the document was asked for.
func (t *Tracker) Applied() (savedAt map[string]time.Time, loaded time.Time) {
	t.locked(func() { savedAt, loaded = maps.Clone(t.applied), t.loaded })
	return savedAt, loaded
}

// HotUpdated lists the files that were replaced with no new document.
func (t *Tracker) HotUpdated() []string {
	savedAt, loaded := t.Applied()
	maps.DeleteFunc(savedAt, func(_ string, at time.Time) bool { return at.Before(loaded) })
	return slices.Collect(maps.Keys(savedAt))
}

// Unjudged lists the saves that Judge has yet to be given.
func (t *Tracker) Unjudged(watcher *saves.Watcher) []saves.Save {
	var since time.Time
	t.locked(func() { since = t.seenUntil })
	return watcher.Since(since)
}

// NoteOldInCache makes a document stale for a response that it took from the HTTP cache.
func (t *Tracker) NoteOldInCache(address, document string) {
	t.locked(func() { t.stale = append(t.stale, staleFile{path: address, document: document, isURL: true}) })
}

// Judge follows the wait for a rebuild.
func (t *Tracker) Judge(ctx context.Context, p Page, saved []saves.Save) {
	for _, save := range saved {
		loaded, isUsed := p.LastLoad(save.Path)
		isSource := !p.Dev.Writes(save.Path)
		isUpdated := isSource && p.Dev.Applied(save.Path, save.At, isUsed) && files.Exists(filepath.Join(p.Root, save.Path))
		isStale := isSource && isUsed && p.isOutdated(ctx, save, loaded)
		t.locked(func() {
			t.stale = slices.DeleteFunc(t.stale, func(stale staleFile) bool { return stale.path == save.Path })
			if t.seenUntil = save.At; t.applied == nil {
				t.applied = map[string]time.Time{}
			}
			if isStale {
				t.stale = append(t.stale, staleFile{path: save.Path, document: p.Document, request: loaded.ID})
			} else if isUpdated {
				t.updated, t.applied[save.Path] = recent.Append(t.updated, save.Path), save.At
			}
		})
	}
}

// Take lists the files that were updated since the last call, and those of which the page still runs an older version.
func (t *Tracker) Take(p Page) (updated, stale []string) {
	var known []staleFile
	t.locked(func() { updated, known, t.updated = t.updated, slices.Clone(t.stale), nil })
	for _, file := range known {
		if loaded, _ := p.LastLoad(file.path); (file.isURL || loaded.ID == file.request) && file.document == p.Document {
			stale = recent.Append(stale, file.path)
		}
	}
	return updated, stale
}
