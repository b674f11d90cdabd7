package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"agent-browser/internal/flow/results"
)

type playwrightReport struct {
	Errors []struct{ Message string }
	Suites []struct {
		File  string
		Specs []struct {
			OK    bool
			Tests []struct {
				Results []struct{ Error struct{ Message string } }
			}
		}
	}
}

// agree PATH… runs each flow, and then its export, and checks that the verdicts are the same.
// A flow whose name starts with pass- or fail- must also have that verdict.
func exportsAgree(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv("AGENT_BROWSER_BASE_URL", ts.Getenv("SITE"))
	_ = ts.Exec("agent-browser", append([]string{"test", "--json"}, args...)...) // some are meant to fail
	var summary results.Summary
	if ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &summary)); len(summary.Flows) == 0 {
		ts.Fatalf("no flow ran")
	}
	flows := map[string]*results.Result{}
	for _, flow := range summary.Flows {
		name := strings.ReplaceAll(flow.File, string(filepath.Separator), "-")
		if strings.HasPrefix(filepath.Base(flow.File), map[bool]string{true: "fail-", false: "pass-"}[flow.OK]) {
			ts.Fatalf("%s has the wrong verdict:\n%s", flow.File, flow.Report)
		}
		flows[name+".spec.mjs"] = flow
		spec := filepath.Join("specs", name+".spec.mjs")
		// Playwright starts a new browser after each failure that it was not told to expect.
		if ts.Check(ts.Exec("agent-browser", "flow", "export", flow.File, "-o", spec)); !flow.OK {
			ts.Check(os.WriteFile(ts.MkAbs(spec), []byte(ts.ReadFile(spec)+"test.fail();\n"), 0o600))
		}
	}
	config := fmt.Sprintf("export default { testDir: 'specs', workers: 2, reporter: [['json', { outputFile: 'playwright.json' }]], use: { launchOptions: { executablePath: %q } } }", ts.Getenv("BROWSER"))
	ts.Check(os.WriteFile(ts.MkAbs("playwright.config.mjs"), []byte(config), 0o600))
	ts.Check(os.Symlink(filepath.Join(ts.Getenv("REPO"), "node_modules"), ts.MkAbs("node_modules")))
	_ = ts.Exec("node", "node_modules/@playwright/test/cli.js", "test")
	var report playwrightReport
	if ts.Check(json.Unmarshal([]byte(ts.ReadFile("playwright.json")), &report)); len(report.Suites) != len(flows) {
		ts.Fatalf("Playwright ran %d of %d specs: %v", len(report.Suites), len(flows), report.Errors)
	}
	var differences []string
	for _, suite := range report.Suites {
		flow, spec := flows[suite.File], suite.Specs[0]
		if ts.Logf("%s: %.200q", flow.File, spec.Tests[0].Results[0].Error.Message); !spec.OK {
			differences = append(differences, fmt.Sprintf("%s differs:\n%sflow, at line %d: %v\nexport: %s", flow.File, ts.ReadFile(flow.File), flow.Line, flow.Error, spec.Tests[0].Results[0].Error.Message))
		}
	}
	if ts.Logf("compared %d flows, of which %d pass", len(flows), summary.Passed); len(differences) > 0 {
		ts.Fatalf("%s", strings.Join(differences, "\n\n"))
	}
}
