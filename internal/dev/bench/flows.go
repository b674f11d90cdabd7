package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

const flowCopies = 20

// taskFlow finds and reads a message in Mailpit.
const taskFlow = `open /
expect --text 'Weekly digest'
act 'type:role=textbox[name="Search"]:invoice' press:Enter
expect --text 'of 1'
act 'click:css="a.message"'
act 'click:role=tab[name="Headers"]'
expect --text Return-Path
`

// Playwright Test leaves Chromium's sandbox off by default, so root needs no flag.
const playwrightConfig = `export default { fullyParallel: true, workers: 2, reporter: 'dot',
	use: { baseURL: %q, launchOptions: { executablePath: process.env.AGENT_BROWSER_EXECUTABLE_PATH } } }`

var flows = []work{{fmt.Sprintf("%d flows on Mailpit against their exports, 2 workers", flowCopies), goal{
	least: 3, aim: 4, why: "Each flow loads the app in a new browser context under both runners. The CPU times leave out most of the browser.",
}, 1, flowsAndExports}}

func flowsAndExports(b *bench) (ours, peer sample) {
	base := b.startApp("mailpit").URL
	b.write("flows/0.flow", taskFlow)
	_, export := b.ours.run("@playwright/test", "flow", "export", "flows/0.flow")
	for i := range flowCopies {
		b.write(fmt.Sprintf("flows/%d.flow", i), taskFlow)
		b.write(fmt.Sprintf("exports/%d.spec.mjs", i), export)
	}
	b.write("exports/playwright.config.mjs", fmt.Sprintf(playwrightConfig, base))
	runner := npmPackage(pinned("@playwright/test"))
	node := tool{"node", filepath.Join(b.scratch, "exports"), b.ours.env}
	check(os.Symlink(filepath.Join(runner, "..", ".."), filepath.Join(node.dir, "node_modules")))
	passed := fmt.Sprintf("%d passed", flowCopies)
	return func() time.Duration {
			return b.ours.time(passed, "test", "flows", "--workers", "2", "--base-url", base)
		}, func() time.Duration {
			return node.time(passed, filepath.Join(runner, "cli.js"), "test")
		}
}

// pinned adds the version that the checkout's tests use.
func pinned(name string) string {
	content, err := os.ReadFile("package.json")
	check(err)
	var manifest struct{ DevDependencies map[string]string }
	check(json.Unmarshal(content, &manifest))
	return name + "@" + manifest.DevDependencies[name]
}
