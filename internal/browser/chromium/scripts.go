package chromium

import (
	"context"
	"maps"
	"slices"

	"agent-browser/internal/browser/cdp"
)

type parsedScript struct {
	ScriptID          int `json:"scriptId,string"`
	URL, SourceMapURL string
}

// announcements runs ask, and returns the events of that name which came meanwhile. Calls must not overlap.
func announcements[T any](t *Target, event string, ask func() error) ([]T, error) {
	var heard []T
	t.collector.Store(new(func(m cdp.Message) {
		if m.Method == event {
			heard = append(heard, cdp.Decode[T](m.Params))
		}
	}))
	defer t.collector.Store(nil)
	if err := ask(); err != nil {
		return nil, err
	}
	return heard, nil
}

// scripts lists the live scripts by their ids. The debugger slows a page, so it is on only for this call.
func (t *Target) scripts(ctx context.Context) (map[int]parsedScript, error) {
	parsed, err := announcements[parsedScript](t, "Debugger.scriptParsed", func() error {
		return awaitAll(ctx, t.post("Debugger.enable", nil), t.post("Debugger.disable", nil))
	})
	scripts := map[int]parsedScript{}
	for _, script := range parsed {
		scripts[script.ScriptID] = script
	}
	return scripts, err
}

// SourceMapURLs gives the map of each script by its URL, the newest where several share one. It is for evaluated scripts, which only the browser has.
// Calls must not overlap.
func (t *Target) SourceMapURLs(ctx context.Context) (map[string]string, error) {
	scripts, err := t.scripts(ctx)
	urls := map[string]string{}
	for _, id := range slices.Sorted(maps.Keys(scripts)) {
		urls[scripts[id].URL] = scripts[id].SourceMapURL
	}
	return urls, err
}
