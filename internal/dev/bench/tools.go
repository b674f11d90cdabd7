package main

import (
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"agent-browser/internal/browser/install"
)

const peerPackage = "agent-browser@0.41.2"

// tool is one of the two programs, run as an agent would: a process for each command.
type tool struct {
	binary string
	dir    string
	env    []string
}

func (t tool) command(args ...string) *exec.Cmd {
	command := exec.Command(t.binary, args...)
	command.Dir, command.Env = t.dir, append(os.Environ(), t.env...)
	return command
}

// run returns how long the command took, and insists that it printed shows.
func (t tool) run(shows string, args ...string) (time.Duration, string) {
	command := t.command(args...)
	started := time.Now()
	output, err := command.CombinedOutput()
	took := time.Since(started)
	insist(fmt.Sprintf("%s %q", t.binary, args), err, string(output), shows)
	return took, string(output)
}

func insist(what string, err error, output, shows string) {
	if err != nil || !strings.Contains(output, shows) {
		panic(fmt.Sprintf("%s: %v; wanted %q in:\n%.2000s", what, err, shows, output))
	}
}

func (t tool) time(shows string, args ...string) time.Duration {
	took, _ := t.run(shows, args...)
	return took
}

// step is the peer's equal of one of our steps: the commands, then the page and its errors.
func step(commands ...string) []string {
	return append(append([]string{"batch"}, commands...), "snapshot", "errors", "console")
}

type bench struct {
	ours, peer tool
	browser    string
	site       *httptest.Server
	scratch    string
	// stops end the processes that the current row started.
	stops  []func()
	scores []score
}

func newBench(binary string) *bench {
	driver, _ := install.FindDriver()
	browser, err := driver.FindBrowser(os.Getenv("AGENT_BROWSER_EXECUTABLE_PATH"), false)
	check(err)
	scratch, err := os.MkdirTemp("", "bench")
	check(err)
	// Coverage is on only in a repository. The pages that are served from it are ignored, as a build is.
	tool{binary: "git", dir: scratch}.run("", "init")
	check(os.WriteFile(filepath.Join(scratch, ".gitignore"), []byte("kit\n"), 0o600))
	same := "AGENT_BROWSER_EXECUTABLE_PATH=" + browser
	peerEnv := []string{same, "AGENT_BROWSER_NO_VERSION_CHECK=1", "HOME=" + scratch, "XDG_RUNTIME_DIR=" + scratch}
	if os.Geteuid() == 0 {
		peerEnv = append(peerEnv, "AGENT_BROWSER_ARGS=--no-sandbox")
	}
	return &bench{
		ours: tool{binary, scratch, []string{same}}, peer: tool{peerBinary(), scratch, peerEnv},
		browser: filepath.Base(browser), site: httptest.NewServer(pages(scratch)), scratch: scratch,
	}
}

// npmPackage installs a package outside the checkout, once, and returns its folder.
func npmPackage(nameAndVersion string) string {
	cache, err := os.UserCacheDir()
	check(err)
	dir := filepath.Join(cache, "agent-browser-bench", strings.NewReplacer("/", "-", "@", "-").Replace(nameAndVersion))
	installed := filepath.Join(dir, "node_modules", nameAndVersion[:strings.LastIndex(nameAndVersion, "@")])
	if _, err := os.Stat(installed); err != nil {
		check(os.MkdirAll(dir, 0o755))
		tool{binary: "npm", dir: dir}.run("", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund", nameAndVersion)
	}
	return installed
}

// The peer's native binary is called directly, since its Node wrapper would add to its times.
func peerBinary() string {
	name := "agent-browser-" + strings.NewReplacer("amd64", "x64", "windows", "win32").Replace(runtime.GOOS+"-"+runtime.GOARCH)
	found, _ := filepath.Glob(filepath.Join(npmPackage(peerPackage), "bin", name+"*"))
	if len(found) == 0 {
		panic("the peer has no binary named " + name)
	}
	check(os.Chmod(found[0], 0o755))
	return found[0]
}

// write puts a file in the scratch folder, where both tools run.
func (b *bench) write(name, content string) {
	path := filepath.Join(b.scratch, name)
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	check(os.WriteFile(path, []byte(content), 0o600))
}

func (b *bench) closeSessions() {
	for _, stop := range b.stops {
		stop()
	}
	b.stops = nil
	b.ours.run("", "close", "--all")
	b.peer.run("", "close", "--all")
	// The peer's daemon goes on exiting after close has returned.
	time.Sleep(10 * breather)
}

func (b *bench) close() {
	b.site.Close()
	_ = os.RemoveAll(b.scratch)
}
