package source

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"agent-browser/internal/page"
)

func TestABuildErrorGivesItsMessageAndAPlaceThatOpens(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{"web/src/cart.js": {Data: []byte("let total\r\ntotal = ;\r\n")}}); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(root, "web/src/cart.js")
	for _, c := range []struct {
		said page.BuildError
		want string
	}{
		{page.BuildError{Message: "./src/cart.js:2:9\n\x1b[31mError\x1b[0m: No value\n> 2 | total = ;\n    |         ^\nParsing failed"}, "No value at web/src/cart.js:2:9"},
		{page.BuildError{Message: "ERROR in ./src/cart.js 2:8\nModule parse failed: No value"}, "Module parse failed: No value at web/src/cart.js:2:8"},
		{page.BuildError{Message: "./src/cart.js\nModule build failed (from ./node_modules/loader/index.js):\nError:   x No value\n   ,-[" + file + ":2:1]\n 2 | total = ;\n   :   ^"}, "No value at web/src/cart.js:2"},
		{page.BuildError{Message: "File: ./src/cart.js:1:1\n  × No value\n   ╭─[2:9]\n 2 │ total = ;\n   ·   ─\nImport traces:\n ./src/main.js"}, "No value at web/src/cart.js:2"},
		{page.BuildError{Message: "File: ./src/cart.js:1:1\n  × No value\n 7 │ compiled();\n   ·   ─"}, "No value at web/src/cart.js"},
		{page.BuildError{Message: "No value\r\n", File: file + ":1:9", Frame: "2  |  total = ;\n   |   ^"}, "No value at web/src/cart.js:2"},
		{page.BuildError{Message: "Cannot find \"./other.js:3\"", File: file}, `Cannot find "./other.js:3" at web/src/cart.js`},
		{page.BuildError{}, "the build failed at "},
	} {
		got := (&Resolver{Root: root}).ExplainBuild(c.said)
		if got.Message+" at "+got.File != c.want {
			t.Errorf("%q gives %q", c.said, *got)
		}
	}
}

// Whatever a rebuild does to a bundle, a line is carried to its own copy or to none.
func TestALineFollowsItsCodeIntoARebuiltBundle(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var loaded []string
		for module := range 6 {
			loaded = append(loaded, fmt.Sprint("module ", module), fmt.Sprint("function f", module, "() {"), "throw error", "}")
		}
		edited, added := 4*random.IntN(6), 1+random.IntN(5)
		served := slices.Concat(loaded[:edited+1], slices.Repeat([]string{"edited"}, added), loaded[edited+2:])
		s := shiftBetween(strings.Join(loaded, "\n"), strings.Join(served, "\n"))
		for line := range loaded {
			want := line
			if line > edited {
				want += added - 1
			}
			got, isSure := s.apply(line)
			if isUntouched := line/4 != edited/4; isSure && (got != want || line == edited+1) || !isSure && isUntouched {
				t.Fatalf("seed %d: line %d goes to %d (%v), not %d", seed, line, got, isSure, want)
			}
		}
	}
}
