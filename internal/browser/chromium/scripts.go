package chromium

import (
	"context"
	"maps"
	"slices"

	"agent-browser/internal/browser/cdp"
)

// Script is one that a target has compiled.
type Script struct {
	ScriptID                int `json:"scriptId,string"`
	URL, SourceMapURL, Hash string
	// StartLine and StartColumn are where an inline script begins in its page.
	StartLine, StartColumn int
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

// scripts lists the live scripts by their ids. Unless the target is counting, the debugger is on only for this call.
func (t *Target) scripts(ctx context.Context) (map[int]Script, error) {
	scripts := map[int]Script{}
	if t.counting.Load() {
		for id, script := range t.live.Range {
			scripts[id.(int)] = script.(Script)
		}
		return scripts, nil
	}
	parsed, err := announcements[Script](t, "Debugger.scriptParsed", func() error {
		return awaitAll(ctx, t.post("Debugger.enable", nil), t.post("Debugger.disable", nil))
	})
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
