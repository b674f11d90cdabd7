package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"agent-browser/internal/report"
)

const slowReactApp = `import { memo, useState } from "react";
import { createRoot } from "react-dom/client";
function sortRows() {
  for (const end = Date.now() + 200; Date.now() < end; );
}
const Row = ({ n }) => <li>Row {n}</li>;
const Fixed = memo(function Footer() { return <p>The end</p> });
function Table() {
  const [sorts, setSorts] = useState(0);
  return <><button onClick={() => { sortRows(); setSorts(sorts + 1) }}>Sort</button>{[1, 2, 3].map((n) => <Row key={n} n={n} />)}<Fixed /></>;
}
createRoot(document.getElementById("app")).render(<Table />);`

const vueApp = `import { createApp, h, ref } from "vue";
const total = ref(0);
const Total = { name: "Total", render: () => h("p", total.value) };
createApp({ name: "Cart", render: () => [h("button", { onClick: () => total.value++ }, "Add"), h(Total), h(Total)] }).mount("#app");`

// bundle builds an app with a source map, and shows it.
func (p *project) bundle(code, mode string) {
	p.write("src/app.jsx", code)
	modules, err := filepath.Abs("../../node_modules")
	built := api.Build(api.BuildOptions{
		AbsWorkingDir: p.dir, EntryPoints: []string{"src/app.jsx"}, Outfile: "app.js", NodePaths: []string{modules}, Bundle: true, Write: true,
		JSX: api.JSXAutomatic, JSXDev: mode == "development", Sourcemap: api.SourceMapLinked, Define: map[string]string{"process.env.NODE_ENV": `"` + mode + `"`},
	})
	if err != nil || len(built.Errors) > 0 {
		p.Fatal(err, built.Errors)
	}
	p.show(`<div id=app></div><script src=app.js></script>`)
}

func (p *project) measure(args ...string) (perf report.Perf, renders string) {
	var answer struct{ Perf report.Perf }
	if err := json.Unmarshal([]byte(p.run(append(args, "--perf", "--json")...)), &answer); err != nil || answer.Perf.NotMeasured != "" {
		p.Fatal(err, answer.Perf.NotMeasured)
	}
	var counts []string
	for _, each := range answer.Perf.Renders {
		counts = append(counts, fmt.Sprint(each.Component, " ", each.Count))
	}
	slices.Sort(counts)
	return answer.Perf, strings.Join(counts, ", ")
}

func TestPerfNamesTheSlowFunctionAndCountsRenders(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"development", "production"} {
		p := newProject(t)
		p.bundle(slowReactApp, mode)
		perf, renders := p.measure("act", "click:text=Sort")
		isSort := func(hot report.Hot) bool {
			return hot.Function == "sortRows" && hot.File == "src/app.jsx" && hot.Line == 3
		}
		if !slices.ContainsFunc(perf.Hottest, isSort) || perf.NextPaint == nil || perf.NextPaint.Event != "click" || perf.Load != nil {
			t.Errorf("%s: got %+v", mode, perf)
		}
		if renders != "Row 3, Table 1" || perf.Development != (mode == "development") {
			t.Errorf("%s: got %s, development %v", mode, renders, perf.Development)
		}
		if _, renders = p.measure("act", "reload"); renders != "Footer 1, Row 3, Table 1" {
			t.Errorf("%s: a load rendered %s", mode, renders)
		}
		p.expect(0, "0", "eval", "Object.getOwnPropertySymbols(window).filter(key => /renders/.test(key.description)).length")
	}
}

func TestPerfCountsVuesRenders(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.bundle(vueApp, "development")
	if perf, renders := p.measure("act", "click:text=Add", "click:text=Add"); renders != "Total 4" || !perf.Development {
		t.Errorf("got %s in %+v", renders, perf)
	}
	if _, renders := p.measure("act", "reload"); renders != "Cart 1, Total 2" {
		t.Errorf("a load rendered %s", renders)
	}
}

func TestPerfOfALoad(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("vendor.js", "//"+strings.Repeat("-", 300_000))
	p.show(`<style>body { display: flow-root; height: 600px }</style><script src=vendor.js></script><div id=banner></div><h1>Welcome to the shop</h1><button onclick="confirm('Sure?')">Ask</button><script>
		new PerformanceObserver(() => banner.style.height = '200px').observe({ type: 'largest-contentful-paint' })</script>`)
	address := strings.TrimSpace(p.run("eval", "location.href"))
	for _, session := range []string{"default", "new"} {
		said := p.run("open", address, "--perf", "-s", session)
		for _, line := range []string{
			`Perf:`, `  First paint: \d+ ms; LCP: \d+ ms, h1 "Welcome to the shop"`, `  Loaded: 30\d kB in \d requests: script 300 kB, document 1 kB.*`,
			`  Layout shift: 0\.\d+`, `    .* moved 2?\d+px down`,
		} {
			if !regexp.MustCompile("(?m)^" + line + "$").MatchString(said) {
				t.Errorf("no line is like %s in:\n%s", line, said)
			}
		}
	}
	// A step that cannot be measured is still done.
	p.expect(0, "Perf: not measured", "act", "click:text=Ask", "--perf")
	p.expect(0, "ok dialog:accept", "act", "dialog:accept", "--perf")
	p.expect(0, "Long tasks:", "act", "hover:h1", "--perf")
}
