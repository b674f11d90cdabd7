package edits

import (
	"bytes"
	"context"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"agent-browser/internal/base/files"
	"agent-browser/internal/base/saves"
	"agent-browser/internal/source"
	"agent-browser/session/hmr"
	"agent-browser/session/journal"
)

// Page is a tab's document as it is now.
type Page struct {
	Root, Document string
	Dev            hmr.Server
	// Loads lists its requests for code, the latest first.
	Loads func() []journal.Request
	// Ask sends the server a request, and gives the body of a good answer.
	Ask     func(ctx context.Context, method, address string) ([]byte, error)
	Scripts source.Scripts
}

// lastLoad finds the latest request that may have been for a file.
func (p Page) lastLoad(file string) (journal.Request, bool) {
	for _, request := range p.Loads() {
		if hmr.MayServe(request.URL, file) {
			return request, true
		}
	}
	return journal.Request{}, false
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
	served, err := p.Ask(ctx, http.MethodGet, loaded.URL)
	return err == nil && bytes.Equal(served, now)
}

// IsMisbuilt says whether Vite built a file from other text than it now has. It can read one that is half written, and it misses a
// save that closely follows another.
func (p Page) IsMisbuilt(ctx context.Context, file string) bool {
	loaded, isUsed := p.lastLoad(file)
	isPart := strings.Contains(loaded.URL, "type=")
	if p.Dev.Kind != hmr.Vite || p.Dev.Document == "" || p.Dev.Failure != nil || !isUsed || loaded.ReadBody == nil || isPart {
		return false
	}
	now, err := files.ReadText(filepath.Join(p.Root, file), source.LargestScript)
	held, _ := loaded.ReadBody(ctx) // no body, no map
	built, known := source.BuiltFrom(string(held))
	return err == nil && known && differs(built, now)
}

func differs(built string, now []byte) bool {
	return !slices.Equal(strings.Fields(strings.TrimPrefix(built, "\uFEFF")), strings.Fields(string(now)))
}
