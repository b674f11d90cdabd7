package session

import (
	"context"
	"net/http"

	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/browser/chromium"
	"agent-browser/session/httpcache"
)

// noteForCache tells the cache's guard of a response. One from the cache that proves to be old makes the page stale.
func (f *flight) noteForCache(response chromium.Response) {
	t := f.tab
	if f.Method != http.MethodGet || response.FromWorker || urls.Origin(f.URL) == "" {
		return
	}
	isOld := t.session.Cache.Note(httpcache.Response{
		URL: f.URL, Type: f.Type, Status: response.Status, Headers: text.LowerKeys(response.Headers), IsTop: f.isTopDocument(), Cached: f.cached || response.Cached,
	})
	if isOld == nil {
		return
	}
	t.session.lookUp(func(ctx context.Context) func() {
		old := isOld(ctx)
		return func() {
			if old {
				t.Edits.NoteOldInCache(urls.Relative(f.URL, t.main().url), f.Document)
			}
		}
	})
}
