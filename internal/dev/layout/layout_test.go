// Package layout checks the rules of docs/architecture.md that concern packages.
package layout

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const (
	module    = "agent-browser/"
	mostLines = 3000
)

// A package may import from its own layer and from those before it. A name covers the packages under it.
var layers = [][]string{
	{"internal/base"},
	{"internal/page", "internal/secret", "internal/source", "internal/flow/format", "skills"},
	{"internal/target", "internal/coverage", "internal/profile", "internal/flow/recording"},
	{"internal/browser", "internal/flow/export"},
	{"session", "internal/config"},
	{"state"},
	{"internal/finding"},
	{"internal/report"},
	{"wait"},
	{"actions", "internal/audit", "internal/perf"},
	{"internal/host"},
	{"internal/command", "internal/crawl"},
	{"internal/frontend/argv", "internal/setup"},
	{"internal/flow"},
	{"internal/verify"},
	{"internal/frontend"},
	{"cmd", "examples", "internal/dev", "skills/reference"},
}

// layerOf finds the layer with the longest name that covers a package, or -1.
func layerOf(path string) int {
	found, longest := -1, 0
	for i, names := range layers {
		for _, name := range names {
			if len(name) > longest && strings.HasPrefix(path+"/", module+name+"/") {
				found, longest = i, len(name)
			}
		}
	}
	return found
}

func load(t *testing.T) []*packages.Package {
	all, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports | packages.NeedFiles}, module+"...")
	if err != nil || len(all) == 0 {
		t.Fatal("no packages were found: ", err)
	}
	return all
}

func TestImportsRunOneWay(t *testing.T) {
	for _, p := range load(t) {
		if layerOf(p.PkgPath) < 0 {
			t.Errorf("%s is in no layer", p.PkgPath)
		}
		for imported := range p.Imports {
			if layerOf(imported) > layerOf(p.PkgPath) {
				t.Errorf("%s imports %s, which is in a higher layer", p.PkgPath, imported)
			}
		}
	}
}

func TestNoPackageIsTooLarge(t *testing.T) {
	for _, p := range load(t) {
		lines := 0
		for _, file := range slices.Concat(p.GoFiles, p.IgnoredFiles) {
			source, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			lines += bytes.Count(source, []byte("\n"))
		}
		if lines > mostLines {
			t.Errorf("%s has %d lines; split it by job", p.PkgPath, lines)
		}
	}
}
