package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"agent-browser/internal/config"
	"agent-browser/internal/dev/npm"
)

const importingTest = `import { browser, defineBrowserConfig } from "PACKAGE";
const width = await browser.eval(() => innerWidth);
const { state } = await browser.act("click:text=Go", { diff: false });
const { tabs } = await browser.tab.list();
const code = await browser.act("click:text=Absent", { timeout: 100 }).catch((error) => error.code);
console.log(width, state?.elements?.[0]?.name, tabs[0].id, code, defineBrowserConfig({ ignoreErrors: [/x/], headless: true }).headless);
export function mistakes() {
  // @ts-expect-error
  defineBrowserConfig({ viewportWidth: "wide" });
  // @ts-expect-error
  browser.open("/", { hedless: true });
  // @ts-expect-error
  browser.fetch();
  // @ts-expect-error
  return tabs[0].absent;
}
`

// exec runs another program in the project, which must print something and end with that status.
func (p *project) exec(status int, shows, program string, args ...string) {
	p.Helper()
	command := exec.Command(program, args...)
	command.Dir, command.Env = p.dir, p.command().Env
	if output, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != status || !strings.Contains(string(output), shows) {
		p.Fatalf("%s %q: got %v, want %d with %q in:\n%s", program, args, command.ProcessState, status, shows, output)
	}
}

func TestTheNpmPackagesRunTheLoop(t *testing.T) {
	t.Parallel()
	p, packed := newProject(t), t.TempDir()
	binary, _ := exec.LookPath("agent-browser")
	release := npm.Release{Version: "0123456-dirty", Binaries: map[string]string{"linux/" + runtime.GOARCH: binary}, Source: "../.."}
	if err := release.Pack(packed); err != nil {
		t.Fatal(err)
	}
	p.write("package.json", "{}")
	p.write("page.html", greeting)
	p.write("agent.browser.config.ts", `import { defineBrowserConfig } from "`+config.PackageName+`"; export default defineBrowserConfig({ viewportWidth: 777 })`)
	p.expect(0, "777", "config")
	tarballs, _ := filepath.Glob(filepath.Join(packed, "*.tgz"))
	p.exec(0, "added 2 packages", "npm", append([]string{"install", "--offline", "--no-audit", "--ignore-scripts"}, tarballs...)...)

	installed := filepath.Join(p.dir, "node_modules", ".bin", "agent-browser")
	runLoop := func(start string) {
		if content, _ := os.ReadFile(installed); !bytes.HasPrefix(content, []byte(start)) {
			t.Fatalf("the command starts with %.20q", content)
		}
		p.exec(0, `button "Go"`, installed, "open", p.site.URL+"/page.html")
		p.exec(0, `text "clicked"`, installed, "act", "click:button_0")
		p.exec(2, "[usage]", installed, "act", "clik:button_0")
	}
	runLoop("#!/usr/bin/env node")
	p.exec(0, "", "npm", "rebuild", "--offline")
	runLoop("\x7fELF")

	p.write("loop.mjs", strings.Replace(importingTest, "PACKAGE", config.PackageName, 1))
	p.exec(0, "777 Go 1 not_found true", "node", "loop.mjs")
	tsc, _ := filepath.Abs("../../node_modules/.bin/tsc")
	p.exec(0, "", tsc, "--noEmit", "--strict", "--checkJs", "--module", "nodenext", "loop.mjs")
}
