package source

import (
	"context"
	"fmt"
	"net/url"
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
			if _, again := Split("    " + frame.String()); frame.Column > 0 && (len(again) != 1 || again[0].Line != frame.Line || again[0].Column != frame.Column) {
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

func (s served) MapOf(context.Context, string) string { return s.reference }

func (s served) Fetch(_ context.Context, address string) (string, error) {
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

func TestEachFormOfSourceMapGivesTheSourceOrNothing(t *testing.T) {
	const plain = `{"sources":["src/cart.ts"],"mappings":"AAwCA,KACE;A"}`
	for _, c := range []struct{ reference, sourceMap, at, want string }{
		{"app.js.map", plain, "1:1", "[at src/cart.ts:41:1]"},
		{"app.js.map", ")]}'\n" + plain, "1:9", "[at src/cart.ts:42:3]"},
		{"data:application/json," + url.PathEscape(plain), "", "1:1", "[at src/cart.ts:41:1]"},
		{"app.js.map", plain, "2:1", "[]"},
		{"app.js.map", plain, "3:1", "[]"},
		{"app.js.map", `{"sourceRoot":"web","sources":["a b.ts"],"mappings":"AAAA"}`, "1:1", "[at web/a b.ts:1:1]"},
		{"app.js.map", `{"sources":["lib.ts"],"ignoreList":[0],"mappings":"AAAA"}`, "1:1", "[]"},
		{"app.js.map", `{"sections":[{"offset":{"line":0,"column":0},"map":{}},{"offset":{"line":0,"column":20},"map":` + plain + `}]}`, "1:21", "[at src/cart.ts:41:1]"},
		{"app.js.map", `{"sources":["/project/app/page.tsx"],"mappings":"AAAA"}`, "1:1", "[at app/page.tsx:1:1]"},
		{"app.js.map", `{"sources":[],"mappings":"AAAA"}`, "1:1", "[at app.js:1:1]"},
	} {
		_, frames := Split("    at " + script + ":" + c.at)
		resolver := Resolver{Scripts: served{t, c.reference, c.sourceMap}, Root: "/project"}
		if got := fmt.Sprint(resolver.Resolve(t.Context(), frames, "http://localhost/")); got != c.want {
			t.Errorf("%s at %s: got %s", c.sourceMap, c.at, got)
		}
	}
}
