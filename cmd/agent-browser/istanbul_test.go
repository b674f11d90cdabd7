package main

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
)

const instrument = `
const instrumenter = require("istanbul-lib-instrument").createInstrumenter({ coverageGlobalScope: "window", coverageGlobalScopeFunc: false });
process.stdout.write(instrumenter.instrumentSync(require("fs").readFileSync(process.argv[1], "utf8"), "branches.js"));`

// linesOfIstanbul says of each line on which a statement starts whether the first of them ran.
const linesOfIstanbul = `() => {
	const { statementMap, s } = __coverage__["branches.js"], lines = {};
	for (const [id, { start }] of Object.entries(statementMap)) lines[start.line] ??= s[id] > 0 ? "1" : "0";
	return lines;
}`

// Istanbul counts by rewriting the code, and so shares nothing with our reading of the browser's counters and of source maps.
func TestCoverageAgreesWithIstanbul(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("src/branches.js", repoFile(t, "cmd/agent-browser/testdata/branches.js"))
	instrumented, err := exec.Command("node", "-e", instrument, "testdata/branches.js").Output()
	if err != nil {
		t.Fatal(err)
	}
	p.write(".istanbul/branches.js", string(instrumented))
	p.show(`<script src=".istanbul/branches.js"></script>`)
	p.run("wait", "--text", "done")
	var counted struct{ Value map[string]string }
	if err := json.Unmarshal([]byte(p.run("eval", linesOfIstanbul, "--json")), &counted); err != nil || len(counted.Value) < 50 {
		t.Fatal("Istanbul counted too few lines: ", counted, err)
	}

	for name, minify := range map[string]bool{"bundled": false, "minified": true} {
		api.Build(api.BuildOptions{
			AbsWorkingDir: p.dir, EntryPoints: []string{"src/branches.js"}, Outfile: ".out/" + name + ".js", Write: true,
			Bundle: true, Sourcemap: api.SourceMapLinked, MinifyWhitespace: minify, MinifyIdentifiers: minify, TreeShaking: api.TreeShakingFalse,
		})
	}
	p.write(".gitignore", ".*/\n")
	if err := cmp.Or(os.Remove(filepath.Join(p.dir, ".git/HEAD")), exec.Command("git", "init", "-q", p.dir).Run()); err != nil {
		t.Fatal(err)
	}
	for _, script := range []string{"src/branches.js", ".out/bundled.js", ".out/minified.js"} {
		p.write("page.html", `<script src="`+script+`"></script>`)
		p.write("run.flow", "open /page.html\nwait --text done\n")
		p.run("test", "--base-url", p.site.URL, "--lcov", "lcov.info")
		written, _ := os.ReadFile(filepath.Join(p.dir, "lcov.info"))
		ours := map[string]string{}
		for _, entry := range regexp.MustCompile(`DA:(\d+),(\d)`).FindAllStringSubmatch(string(written), -1) {
			ours[entry[1]] = entry[2]
		}
		for line, ran := range counted.Value {
			if ours[line] != ran {
				t.Errorf("%s, line %s: we say %q, and Istanbul %s", script, line, ours[line], ran)
			}
		}
	}
}
