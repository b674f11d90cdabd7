package hmr

import (
	"testing"
	"time"

	"agent-browser/internal/source"
	"agent-browser/session/journal"
)

func TestAnUpdateFixesOnlyTheErrorsOfWhatItReplaced(t *testing.T) {
	saved := time.Now()
	before, after := saved.Add(-time.Minute), saved.Add(time.Minute)
	here := journal.Stamp{Tab: 1, Document: "now"}
	m := Fixes{Applied: map[string]time.Time{"src/a.js": saved}, Page: here}
	m.NoteLoads([]*journal.Request{{Stamp: here, Type: "Script", URL: "http://localhost/src/a.js?t=2", Status: 200, Started: saved}})
	logged := func(text, file string, at time.Time) journal.Problem {
		return journal.Problem{Stamp: here, Last: at, Messages: []journal.Message{{Text: text, Frames: []source.Frame{{File: file}}}}}
	}
	failed := func(kind, address string) journal.Problem {
		return journal.Problem{Stamp: here, Last: before, Requests: []journal.Request{{Type: kind, URL: "http://localhost" + address, Status: 500}}}
	}
	unreported := logged("boom", "src/a.js", before)
	unreported.New, unreported.Step = true, "click:button_0"
	for name, c := range map[string]struct {
		journal.Problem
		want bool
	}{
		"thrown by the replaced file":     {logged("boom", "src/a.js", before), true},
		"thrown again since":              {logged("boom", "src/a.js", after), false},
		"thrown by another file":          {logged("boom", "src/b.js", before), false},
		"caused by a step, and not shown": {unreported, false},
		"one that React logs only once":   {logged("See https://react.dev/link/warning-keys", "src/a.js", before), false},
		"a module that has loaded since":  {logged("[vite] Failed to reload /src/a.js. Why", "", before), true},
		"a module that has not":           {logged("[vite] Failed to reload /src/b.js. Why", "", before), false},
		"its failed request":              {failed("Script", "/src/a.js?t=1"), true},
		"a failed call of an API":         {failed("Fetch", "/api/a"), false},
	} {
		if got := m.Covers(c.Problem, func(frames []source.Frame) []source.Frame { return frames }); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
