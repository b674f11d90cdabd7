package source

import (
	"context"
	"strings"
	"testing"
)

// Splitting keeps every line that is no frame, and a printed frame reads back as the same place.
func FuzzSplit(f *testing.F) {
	f.Add("TypeError: a\nb\n    at async Object.save (http://localhost/a.js?t=1:2:3)\n    at http://localhost/(app)/b.js:4:5\n    at Array.map (<anonymous>)")
	f.Add("Error\n    at eval (eval at f (a.js:1:2), <anonymous>:3:4)\n    at a.js:99999999999999999999:0")
	f.Fuzz(func(t *testing.T, description string) {
		message, frames := Split(description)
		for line := range strings.SplitSeq(description, "\n") {
			if line = strings.TrimSpace(line); !strings.HasPrefix(line, "at ") && !strings.Contains(message, line) {
				t.Fatalf("%q was lost", line)
			}
		}
		if len(frames) > mostFrames {
			t.Fatalf("got %d frames", len(frames))
		}
		for _, frame := range frames {
			if _, again := Split("    " + frame.String()); len(again) != 1 || again[0].Line != frame.Line || again[0].Column != frame.Column {
				t.Fatalf("%q reads back as %q", frame, again)
			}
		}
	})
}

const script = "http://localhost/app.js"

type served struct {
	t                    *testing.T
	reference, sourceMap string
}

func (s served) Fetch(_ context.Context, address string) (string, error) {
	if address == script {
		return "//" + mapDirective + s.reference, nil
	}
	if !strings.HasPrefix(address, "http://") || !strings.Contains(address, "localhost") {
		s.t.Errorf("asked for %s", address)
	}
	return s.sourceMap, nil
}

// Whatever source map a page serves, only its own origin is asked, and no library's frame is shown.
func FuzzResolve(f *testing.F) {
	for _, mappings := range []string{"AAAA,CAACA;AACA", "ACAA", "ADAA", "AAAAC", "A", ";", ""} {
		f.Add("app.js.map", `{"version":3,"sources":["src/app.ts"],"names":["a"],"mappings":"`+mappings+`"}`, 1, 1)
	}
	f.Add("//other.test/a.map", "{}", 0, 0)
	f.Add("a.map", `{"version":3,"sections":[{"offset":{"line":0,"column":0}}]}`, 2, 1)
	f.Fuzz(func(t *testing.T, reference, sourceMap string, line, column int) {
		resolver := Resolver{Scripts: served{t, reference, sourceMap}, Root: "/project"}
		frames := []Frame{{File: script, Line: line, Column: column}, {File: "http://localhost/node_modules/a.js", Line: 1, Column: 1}}
		if own := resolver.Resolve(t.Context(), frames, "http://localhost/"); len(own) > 1 {
			t.Fatalf("got %v", own)
		}
	})
}
