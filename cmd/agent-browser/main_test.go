package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"agent-browser/internal/base/home"
	"agent-browser/internal/browser/install"
)

// suite runs the tests, and then fails them if any process that they started met a data race.
type suite struct{ *testing.M }

// sharedEnv is what every run of the program gets, so that no test touches the user's daemons or settings.
var sharedEnv []string

func (s suite) Run() int {
	cache := home.CacheDirs()[0]
	userCache, _ := os.UserCacheDir()
	scratch, err := os.MkdirTemp("/tmp", "ab")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	sharedEnv = []string{
		home.CacheDirVariable + "=" + cache, home.RuntimeDirVariable + "=" + scratch, "XDG_CONFIG_HOME=" + filepath.Join(scratch, "config"), "XDG_CACHE_HOME=" + userCache,
		"PLAYWRIGHT_BROWSERS_PATH=" + filepath.Join(userCache, "ms-playwright"),
		"GORACE=atexit_sleep_ms=0 log_path=" + filepath.Join(scratch, "race"),
	}
	for _, name := range []string{"AGENT_BROWSER_EXECUTABLE_PATH", "PLAYWRIGHT_BROWSERS_PATH", "SSL_CERT_FILE", "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy"} {
		if value, set := os.LookupEnv(name); set {
			sharedEnv = append(sharedEnv, name+"="+value)
		}
	}
	status := s.M.Run()
	races, _ := filepath.Glob(filepath.Join(scratch, "race.*"))
	for _, path := range races {
		report, _ := os.ReadFile(path)
		fmt.Printf("%s\n", report)
		status = 1
	}
	return status
}

// programs are put on the tests' PATH.
var programs = map[string]func(){"agent-browser": main}

func TestMain(m *testing.M) {
	testscript.Main(suite{m}, programs)
}

const greeting = `<h1>Hello</h1><button onclick="say('clicked')">Go</button>`

// project is a folder in which a Go test runs the program.
type project struct {
	*testing.T
	dir  string
	site *site
	env  []string
}

func newProject(t *testing.T) *project {
	t.Helper()
	p := &project{T: t, dir: t.TempDir()}
	p.write(".git/HEAD", "")
	p.site = newSite(p.dir)
	t.Cleanup(func() {
		p.try("close", "--all")
		p.site.Close()
	})
	return p
}

func (p *project) write(name, content string) {
	p.Helper()
	path := filepath.Join(p.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		p.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		p.Fatal(err)
	}
}

func (p *project) command(args ...string) *exec.Cmd {
	command := exec.Command("agent-browser", args...)
	command.Dir, command.Env = p.dir, slices.Concat([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + p.dir}, sharedEnv, p.env)
	return command
}

// try returns what the program printed, and its exit status.
func (p *project) try(args ...string) (string, int) {
	command := p.command(args...)
	output, _ := command.CombinedOutput()
	return string(output), command.ProcessState.ExitCode()
}

func (p *project) expect(status int, shows string, args ...string) string {
	p.Helper()
	started := time.Now()
	output, got := p.try(args...)
	p.Logf("%6d ms  %.60q", time.Since(started).Milliseconds(), args)
	if got != status || !strings.Contains(output, shows) {
		p.Fatalf("%q: got exit status %d, want %d with %q in:\n%.4000s", args, got, status, shows, output)
	}
	return output
}

func (p *project) run(args ...string) string {
	p.Helper()
	return p.expect(0, "", args...)
}

// show serves a page and opens it.
func (p *project) show(html string, flags ...string) string {
	p.Helper()
	p.write("page.html", html)
	return p.run(append([]string{"open", p.site.URL + "/page.html"}, flags...)...)
}

func browserPath(headed bool) string {
	driver, _ := install.FindDriver()
	path, err := driver.FindBrowser(os.Getenv("AGENT_BROWSER_EXECUTABLE_PATH"), headed)
	if err != nil {
		panic(err)
	}
	return path
}
