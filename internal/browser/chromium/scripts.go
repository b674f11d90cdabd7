package chromium

import (
	"context"

	"agent-browser/internal/browser/cdp"
)

// SourceMapURLs gives the map of each script by its URL, the newest where several share one. It is for evaluated scripts, which only the browser has.
// The debugger slows a page, so it is on only for this call. Calls must not overlap.
func (t *Target) SourceMapURLs(ctx context.Context) (map[string]string, error) {
	maps := map[string]parsedScript{}
	t.parsed.Store(&maps)
	defer t.parsed.Store(nil)
	// The scripts are announced before the first answer.
	if err := awaitAll(ctx, t.post("Debugger.enable", nil), t.post("Debugger.disable", nil)); err != nil {
		return nil, err
	}
	urls := map[string]string{}
	for script, parsed := range maps {
		urls[script] = parsed.SourceMapURL
	}
	return urls, nil
}

type parsedScript struct {
	ScriptID          int `json:"scriptId,string"`
	URL, SourceMapURL string
}

func (t *Target) onScriptParsed(params []byte) {
	script, maps := cdp.Decode[parsedScript](params), t.parsed.Load()
	if maps != nil && script.ScriptID > (*maps)[script.URL].ScriptID {
		(*maps)[script.URL] = script
	}
}
