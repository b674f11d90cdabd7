package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"agent-browser/examples/shipshape"
)

const flowCopies = 20

const taskFlow = `open /login
act type:label=Email:` + shipshape.Email + ` type:label=Password:` + shipshape.Password + ` 'click:role=button[name="Sign In"]'
expect --text 'Welcome back'
act 'type:label=New task:Tag the release' 'click:role=button[name="Add"]'
expect --text 'Tag the release'
act 'check:label=Migrate the database'
expect --value 'label=Migrate the database:true'
`

// Playwright Test leaves Chromium's sandbox off by default, so root needs no flag.
const playwrightConfig = `export default { fullyParallel: true, workers: 2, reporter: 'dot',
	use: { baseURL: %q, launchOptions: { executablePath: process.env.AGENT_BROWSER_EXECUTABLE_PATH } } }`

var flows = []work{{fmt.Sprintf("%d flows against their exports, 2 workers", flowCopies), 2, 5, flowsAndExports}}

func flowsAndExports(b *bench) (ours, peer sample) {
	b.write("flows/0.flow", taskFlow)
	_, export := b.ours.run("@playwright/test", "flow", "export", "flows/0.flow")
	for i := range flowCopies {
		b.write(fmt.Sprintf("flows/%d.flow", i), taskFlow)
		b.write(fmt.Sprintf("exports/%d.spec.mjs", i), export)
	}
	b.write("exports/playwright.config.mjs", fmt.Sprintf(playwrightConfig, b.site.URL))
	runner := npmPackage(pinned("@playwright/test"))
	node := tool{"node", filepath.Join(b.scratch, "exports"), b.ours.env}
	check(os.Symlink(filepath.Join(runner, "..", ".."), filepath.Join(node.dir, "node_modules")))
	passed := fmt.Sprintf("%d passed", flowCopies)
	return func() time.Duration {
			return b.ours.time(passed, "test", "flows", "--workers", "2", "--base-url", b.site.URL)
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
