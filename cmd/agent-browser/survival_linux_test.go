package main

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
)

const browserProcess = `^\S*(chrom|headless)\S* --disable-field-trial-config`

func TestKilledProcessIsToldAndLeavesNothing(t *testing.T) {
	t.Parallel()
	victims := map[string]struct{ command, told string }{
		"daemon":   {`__daemon`, "the daemon was killed"},
		"driver":   {`run-driver`, "driver stopped"},
		"browser":  {browserProcess, "the browser crashed"},
		"renderer": {`--type=renderer`, "crashed or its process was killed"},
	}
	for name, victim := range victims {
		for _, during := range []bool{false, true} {
			t.Run(fmt.Sprint(name, "/during_a_command=", during), func(t *testing.T) {
				t.Parallel()
				p := newProject(t)
				p.show(greeting)
				processes, dir := p.daemon()
				var waited bytes.Buffer
				waiting := p.command("wait", "--js", `after("waiting")`)
				if waiting.Stdout, waiting.Stderr = &waited, &waited; during {
					if err := waiting.Start(); err != nil {
						t.Fatal(err)
					}
					<-p.site.gate("reached-waiting")
				}
				killed := matching(processes, victim.command)
				for _, each := range killed {
					_ = syscall.Kill(each.pid, syscall.SIGKILL)
				}
				if p.awaitEnd(killed...); len(killed) == 0 {
					t.Fatalf("no %s among %v", name, processes)
				}
				if !during {
					p.expect(3, victim.told, "act", "click:button_0")
				} else if _ = waiting.Wait(); waiting.ProcessState.ExitCode() != 3 || !strings.Contains(waited.String(), victim.told) {
					t.Fatalf("the wait ended with %v: %s", waiting.ProcessState, &waited)
				}
				p.show(greeting)
				p.expect(0, "clicked", "act", "click:button_0")
				later, _ := p.daemon()
				p.run("close")
				p.awaitEnd(append(processes, later...)...)
				if left, _ := filepath.Glob(filepath.Join(dir, "tmp", "*")); len(left) > 0 {
					t.Errorf("left behind: %v", left)
				}
			})
		}
	}
}

func TestOpenAfterALossSaysSo(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.show(greeting)
	processes, _ := p.daemon()
	_ = syscall.Kill(processes[0].pid, syscall.SIGKILL)
	p.awaitEnd(processes...)
	p.expect(0, "default  (lost", "sessions")
	p.expect(0, `Note: session "default" was lost`, "open", p.site.URL+"/page.html")
}

func TestEndlessLoop(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.show(`<button onclick="say('before'); for (;;);">Once</button><button onclick="setInterval(() => { for (;;); })">Again</button>`)
	p.expect(1, "[page_unresponsive]", "act", "click:button_0", "--timeout", "500")
	p.expect(0, `text "before"`, "state")
	p.expect(1, "[page_unresponsive]", "act", "click:button_1", "--timeout", "500")
	p.expect(0, "URL: about:blank", "state")
	p.write("loop.html", `<script>for (;;);</script>`)
	p.expect(1, "[page_unresponsive]", "open", p.site.URL+"/loop.html", "--timeout", "1000")
	p.expect(0, "Hello", "open", "data:text/html,Hello")

	// A loop that begins between commands does not keep open from loading the mended page.
	p.show(`<script>setTimeout(() => after('loop').then(() => { navigator.sendBeacon('/gate/looping'); for (;;); }), 600)</script>`)
	p.site.release("loop")
	<-p.site.gate("reached-looping")
	if output := p.show(greeting); !strings.Contains(output, "did not answer, so its tab was replaced") || !strings.Contains(output, "Hello") {
		t.Error(output)
	}
}

func TestSilentAndLateServers(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.show(greeting)
	p.expect(1, "[timeout]: "+p.site.URL+"/gate/never did not answer", "open", p.site.URL+"/gate/never", "--timeout", "500")
	p.expect(0, "Hello", "state")

	address := "127.0.0.1:" + freePort()
	var output bytes.Buffer
	opening := p.command("open", address+"/page.html")
	opening.Stdout = &output
	if err := opening.Start(); err != nil {
		t.Fatal(err)
	}
	p.eventually("a refused try", func() bool { return strings.Contains(p.run("sessions"), address) })
	listener, err := net.Listen("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	go func() { _ = http.Serve(listener, p.site.Config.Handler) }()
	if err := opening.Wait(); err != nil || !strings.Contains(output.String(), "Hello") || !strings.Contains(output.String(), "Errors: none\n") {
		t.Errorf("%v: %s", err, &output)
	}
}

func TestSixteenFirstCommandsShareOneDaemon(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("page.html", greeting)
	var all sync.WaitGroup
	for i := range 16 {
		all.Go(func() {
			if output, status := p.try("open", p.site.URL+"/page.html", "-s", fmt.Sprint("s", i%8)); status != 0 || !strings.Contains(output, "Hello") {
				t.Errorf("exit status %d: %s", status, output)
			}
		})
	}
	all.Wait()
	p.expect(0, "8 sessions", "status")
}

func TestInterruptedCommandIsCancelled(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.show(`<button onclick="after('clicked')">Go</button><button onclick="say('too late')">Later</button>`)
	p.site.release("clicked")
	acting := p.command("act", "click:button_0", "wait:600000", "click:button_1")
	if err := acting.Start(); err != nil {
		t.Fatal(err)
	}
	<-p.site.gate("reached-clicked")
	p.expect(0, "Hello", "open", "data:text/html,Hello", "-s", "other")
	_ = acting.Process.Signal(os.Interrupt)
	_ = acting.Wait()
	if output := p.run("state"); strings.Contains(output, "too late") {
		t.Error(output)
	}
}

func TestProjectsNeverMeet(t *testing.T) {
	t.Parallel()
	one, other := newProject(t), newProject(t)
	other.dir = filepath.Join(other.dir, strings.Repeat("a very long folder name/", 20))
	other.write("agent.browser.config.json", "{}")
	one.show(greeting)
	other.expect(3, "[no_session]", "state")
	other.expect(0, "Other", "open", "data:text/html,Other")
	other.run("close", "--all")
	one.write("deep/inside/file", "")
	one.dir = filepath.Join(one.dir, "deep", "inside")
	one.expect(0, "Hello", "state")
}

func TestIdleSessionEndsAndSaysSo(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.show(greeting)
	processes, _ := p.daemon()
	p.env = []string{"AGENT_BROWSER_IDLE_TIMEOUT=200"}
	p.run("open", "about:blank", "-s", "idle")
	p.run("close")
	p.awaitEnd(processes...)
	p.expect(3, "it was idle for 200ms", "state", "-s", "idle")
}

func TestUpgradeUnderARunningDaemon(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.show(greeting)
	old := p.command("state")
	binary, err := os.ReadFile(old.Path)
	if err != nil {
		t.Fatal(err)
	}
	buildID, err := exec.Command("go", "tool", "buildid", old.Path).Output()
	if err != nil {
		t.Fatal(err)
	}
	binary[bytes.Index(binary, bytes.TrimSpace(buildID))] ^= 1
	old.Path = filepath.Join(t.TempDir(), "agent-browser")
	// Another test's fork would hold a file that we write open, and it could then not be run.
	copying := exec.Command("sh", "-c", `cat >"$0" && chmod +x "$0"`, old.Path)
	if copying.Stdin = bytes.NewReader(binary); copying.Run() != nil {
		t.Fatal("cannot copy the program")
	}
	if output, err := old.CombinedOutput(); err != nil || !strings.Contains(string(output), "Hello") || !strings.Contains(string(output), "another build") {
		t.Errorf("%v: %s", err, output)
	}
}

func TestRuntimeFilesArePrivateAndNoPortIsOpen(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.show(greeting)
	processes, dir := p.daemon()
	for _, path := range []string{dir, filepath.Dir(dir), filepath.Join(dir, "daemon.sock"), filepath.Join(dir, "daemon.log")} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v", path, info, err)
		}
	}
	tcp, _ := os.ReadFile("/proc/net/tcp")
	tcp6, _ := os.ReadFile("/proc/net/tcp6")
	for _, each := range processes {
		descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", each.pid))
		for _, descriptor := range descriptors {
			target, _ := os.Readlink(descriptor)
			inode, isSocket := strings.CutPrefix(strings.TrimSuffix(target, "]"), "socket:[")
			if isSocket && regexp.MustCompile(`:0000 0A .* `+inode+` `).Match(append(tcp, tcp6...)) {
				t.Errorf("%s listens on a TCP port", each.command)
			}
		}
	}
}

func TestUnfriendlyMachines(t *testing.T) {
	t.Parallel()
	t.Run("sockets forbidden", func(t *testing.T) {
		p := newProject(t)
		sandboxed := p.command()
		sandboxed.Path, _ = exec.LookPath("without-sockets")
		sandboxed.Args = []string{"without-sockets", "agent-browser", "open", "about:blank"}
		if output, _ := sandboxed.CombinedOutput(); sandboxed.ProcessState.ExitCode() != 3 || !strings.Contains(string(output), "a sandbox may forbid Unix sockets") {
			t.Errorf("%s", output)
		}
	})
	t.Run("no display", func(t *testing.T) {
		p := newProject(t)
		p.show(greeting)
		p.expect(3, "there is no display", "open", "/page.html", "--headed")
		p.env = []string{"DISPLAY=:9876"}
		p.expect(3, "there is no display", "open", "/page.html", "--headed")
		p.expect(0, "Hello", "state")
	})
	t.Run("read-only home, and no setup", func(t *testing.T) {
		p := newProject(t)
		p.env = []string{"HOME=/proc/none", "XDG_CACHE_HOME=", "XDG_CONFIG_HOME=", "AGENT_BROWSER_CACHE_DIR="}
		if output := p.show(greeting); !strings.Contains(output, "Hello") {
			t.Error(output)
		}
	})
	t.Run("runtime path too long", func(t *testing.T) {
		p := newProject(t)
		p.env = []string{"AGENT_BROWSER_RUNTIME_DIR=" + filepath.Join(p.dir, strings.Repeat("x", 100))}
		p.expect(3, "its path is too long", "open", "about:blank")
	})
	t.Run("full disk", func(t *testing.T) {
		p := newProject(t)
		full, err := os.MkdirTemp("/tmp", "full")
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = os.Remove(full) }()
		if err := syscall.Mount("tmpfs", full, "tmpfs", 0, "size=4k"); err != nil {
			t.Skip("cannot mount a small disk:", err)
		}
		defer func() { _ = syscall.Unmount(full, syscall.MNT_DETACH) }()
		kept := filepath.Join(full, "shot.png")
		if err := os.WriteFile(kept, []byte("earlier"), 0o600); err != nil {
			t.Fatal(err)
		}
		p.show(greeting)
		p.expect(1, "the disk is full", "screenshot", "-o", kept)
		if content, _ := os.ReadFile(kept); string(content) != "earlier" {
			t.Errorf("the earlier file now holds %q", content)
		}
		p.run("close")
		p.env = []string{"AGENT_BROWSER_RUNTIME_DIR=" + full}
		if output, status := p.try("open", "about:blank"); status != 0 && !strings.Contains(output, "the disk is full") {
			t.Errorf("exit status %d: %s", status, output)
		}
	})
}
