package urls

import (
	"slices"
	"strings"
	"testing"

	"agent-browser/internal/base/fault"
)

func FuzzResolve(f *testing.F) {
	for _, seed := range []string{"localhost:3000/a?b#c", "3000", "/path", "example.com", "user:pw@localhost:1", "http://[::1]:80", "./a.html", "javascript:1", "http:"} {
		f.Add(seed)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, written string) {
		address, err := Resolver{Dir: dir, Base: "localhost:1"}.Resolve(written)
		scheme, _, _ := strings.Cut(strings.ToLower(address), ":")
		if err == nil && !slices.Contains(schemes, scheme) || err != nil && fault.From(err).Code.Exit() != fault.ExitUsage {
			t.Fatalf("got %q, %v", address, err)
		}
	})
}
