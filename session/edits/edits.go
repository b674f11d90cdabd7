// Package edits works out which saved files have reached a tab's page, and which never will.
package edits

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"agent-browser/internal/base/files"
	"agent-browser/internal/base/saves"
	"agent-browser/session/hmr"
	"agent-browser/session/recent"
)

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
		loaded, isUsed := p.lastLoad(save.Path)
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
		if loaded, _ := p.lastLoad(file.path); (file.isURL || loaded.ID == file.request) && file.document == p.Document {
			stale = recent.Append(stale, file.path)
		}
	}
	return updated, stale
}
