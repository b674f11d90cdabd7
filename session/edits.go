package session

import (
	"bytes"
	"context"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/files"
	"agent-browser/internal/base/saves"
	"agent-browser/internal/browser/driver"
	"agent-browser/internal/source"
	"agent-browser/session/hmr"
	"agent-browser/session/journal"
	"agent-browser/session/recent"
)

// edits are the saved files that concern a tab. Guarded by Session.mu.
type edits struct {
	// seenUntil is the time of the last save that has been judged.
	seenUntil time.Time
	updated   []string
	stale     []staleFile
	// applied has the time at which each updated file was saved.
	applied map[string]time.Time
	// loaded is when the document was asked for.
	loaded time.Time
}

// staleFile stays stale until its document, or its request, is followed by another. A bundled file has no request.
type staleFile struct {
	path, document string
	request        int
	// isURL means that it came from the HTTP cache, and that its file is not known.
	isURL bool
}

// begin passes over the saves from well before the tab's first page, which are no news to it.
func (e *edits) begin() {
	if e.loaded = time.Now(); e.seenUntil.IsZero() {
		e.seenUntil, e.applied = time.Now().Add(-hmr.LongestNotice), map[string]time.Time{}
	}
}

func (t *Tab) hotUpdated() (updated []string) {
	t.session.read(func() {
		for file, savedAt := range t.edits.applied {
			if savedAt.After(t.edits.loaded) {
				updated = append(updated, file)
			}
		}
	})
	return updated
}

// UnjudgedSaves lists the saves that NoteSaves has yet to be given.
func (t *Tab) UnjudgedSaves(watcher *saves.Watcher) []saves.Save {
	var since time.Time
	t.session.read(func() { since = t.edits.seenUntil })
	return watcher.Since(since)
}

// lastLoad finds the current document's latest request that may have been for a file.
func (t *Tab) lastLoad(file string) (found journal.Request, ok bool) {
	t.session.read(func() {
		for _, request := range slices.Backward(t.session.journal.Requests.Entries) {
			if hmr.IsCode(request.Type, request.URL) && request.Tab == t.ID && request.Document == t.main().loader && request.Method == http.MethodGet && hmr.MayServe(request.URL, file) {
				found, ok = *request, true
				return
			}
		}
	})
	return found, ok
}

// isOutdated makes sure that the page holds other content than a file now has.
func (t *Tab) isOutdated(ctx context.Context, save saves.Save, loaded journal.Request) bool {
	now, err := files.Read(filepath.Join(t.session.Browser.Options().Root, save.Path), source.LargestScript)
	if err != nil || loaded.ReadBody == nil {
		return false
	}
	held, err := loaded.ReadBody(ctx)
	if err == nil && bytes.Equal(held, now) {
		return false
	}
	if loaded.Started.After(save.At.Add(-hmr.NoticeLead)) {
		// Vite can read a file that is only half written, and then miss the rest.
		built, known := source.BuiltFrom(string(held))
		return known && len(built) < len(bytes.TrimSpace(now)) && bytes.HasPrefix(now, []byte(built))
	}
	// Another file's URL may end the same way.
	if strings.HasPrefix(loaded.URL, "file:") {
		return true
	}
	served, err := t.session.Browser.HTTP(ctx, driver.HTTPRequest{Method: http.MethodGet, URL: loaded.URL, NoRedirects: true})
	return err == nil && bytes.Equal(served.Body, now)
}

// IsMisbuilt says whether Vite built a file from other text than it now has. It can read one that is half written, and it misses a
// save that closely follows another.
func (t *Tab) IsMisbuilt(ctx context.Context, file string) bool {
	dev, _ := t.DevServer()
	loaded, isUsed := t.lastLoad(file)
	if dev.Kind != hmr.Vite || dev.Document == "" || !isUsed || loaded.ReadBody == nil || strings.Contains(loaded.URL, "type=") {
		return false
	}
	now, err := files.Read(filepath.Join(t.session.Browser.Options().Root, file), source.LargestScript)
	held, _ := loaded.ReadBody(ctx) // no body, no map
	built, known := source.BuiltFrom(string(held))
	return err == nil && known && dev.Failure == nil && strings.TrimSpace(built) != string(bytes.TrimSpace(now))
}

// NoteSaves works out which saves have reached the page, and which never will. It follows the wait for a rebuild.
func (t *Tab) NoteSaves(ctx context.Context, saved []saves.Save) {
	dev := t.devServerAfterErrorPage(ctx)
	for _, save := range saved {
		loaded, isUsed := t.lastLoad(save.Path)
		isUpdated := !dev.Writes(save.Path) && dev.Applied(save.Path, save.At, isUsed)
		isStale := isUsed && !dev.Writes(save.Path) && t.isOutdated(ctx, save, loaded)
		_, err := os.Lstat(filepath.Join(t.session.Browser.Options().Root, save.Path))
		t.session.update(func() {
			t.edits.stale = slices.DeleteFunc(t.edits.stale, func(stale staleFile) bool { return stale.path == save.Path })
			if save.At.After(t.edits.seenUntil) {
				t.edits.seenUntil = save.At
			}
			if isStale {
				t.edits.stale = append(t.edits.stale, staleFile{path: save.Path, document: t.main().loader, request: loaded.ID})
			} else if isUpdated && err == nil && t.edits.applied != nil {
				t.edits.updated, t.edits.applied[save.Path] = recent.Append(t.edits.updated, save.Path), save.At
			}
		})
	}
}

// TakeEdits lists the files that were updated since the last call, and those of which the page still runs an older version.
func (t *Tab) TakeEdits() (updated, stale []string) {
	var known []staleFile
	t.session.update(func() { updated, known, t.edits.updated = t.edits.updated, slices.Clone(t.edits.stale), nil })
	for _, file := range known {
		if loaded, _ := t.lastLoad(file.path); (file.isURL || loaded.ID == file.request) && file.document == t.Location().Document {
			stale = recent.Append(stale, file.path)
		}
	}
	return updated, stale
}
