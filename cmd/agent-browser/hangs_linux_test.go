package main

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func matching(processes []process, pattern string) []process {
	return slices.DeleteFunc(slices.Clone(processes), func(each process) bool { return !regexp.MustCompile(pattern).MatchString(each.command) })
}

// begin starts a command, and returns what waits for its output and its exit status.
func (p *project) begin(args ...string) (started *exec.Cmd, outcome func() (string, int)) {
	var output bytes.Buffer
	started = p.command(args...)
	if started.Stdout, started.Stderr = &output, &output; started.Start() != nil {
		p.Fatal("cannot start ", args)
	}
	return started, func() (string, int) {
		_ = started.Wait()
		return output.String(), started.ProcessState.ExitCode()
	}
}

func TestAFrozenProcessIsNamedAndLosesNothing(t *testing.T) {
	t.Parallel()
	for name, pattern := range map[string]string{"daemon": `__daemon`, "browser": browserProcess} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.show(greeting)
			p.run("act", "click:button_0")
			processes, _ := p.daemon()
			frozen := matching(processes, pattern)[0].pid
			_ = syscall.Kill(frozen, syscall.SIGSTOP)
			defer func() { _ = syscall.Kill(frozen, syscall.SIGCONT) }()
			p.expect(3, "the "+name, "state", "--timeout", "500")
			_ = syscall.Kill(frozen, syscall.SIGCONT)
			p.expect(0, `text "clicked"`, "state")

			_ = syscall.Kill(frozen, syscall.SIGSTOP)
			if name == "daemon" {
				p.expect(3, "does not answer", "close", "--all", "--timeout", "500")
				_ = syscall.Kill(frozen, syscall.SIGCONT)
			}
			p.run("close", "--all")
			p.awaitEnd(processes...)
		})
	}
}

func TestTimeoutBoundsTheWaitForATurn(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.show(greeting)
	_, outcome := p.begin("eval", "after('held').then(() => 'done')", "--timeout", "60000")
	<-p.site.gate("reached-held")
	p.expect(1, "[timeout]", "state", "--timeout", "200")
	p.site.release("held")
	if output, status := outcome(); status != 0 || !strings.Contains(output, "done") {
		t.Errorf("exit status %d: %s", status, output)
	}
}

func TestADaemonEndsWhenItsFolderIsDeleted(t *testing.T) {
	t.Parallel()
	p, port := newProject(t), freePort()
	p.write("server.js", devServer)
	p.run("open", "127.0.0.1:"+port, "--serve", "node server.js "+port)
	old, dir := p.daemon()
	// The browser is still writing there.
	p.eventually("the folder's removal", func() bool { return os.RemoveAll(dir) == nil })
	p.show(greeting)
	p.awaitEnd(old...)
	p.expect(0, "Hello", "state")
}

func TestAKilledScriptLeavesNoNode(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.show(greeting)
	script, outcome := p.begin("script", "-c", `await fetch("`+p.site.URL+`/release/running"); for (;;);`, "--timeout", "600000")
	<-p.site.gate("running")
	processes := family(script.Process.Pid)
	if _ = script.Process.Kill(); len(processes) < 2 {
		t.Errorf("no Node among %v", processes)
	}
	p.awaitEnd(processes...)
	outcome()
}

func TestAWaitGoesOnThroughARestart(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.show(greeting)
	_, outcome := p.begin("wait", "--js", `(fetch("/release/waiting"), document.body.innerText.includes("clicked"))`, "--timeout", "60000")
	<-p.site.gate("waiting")
	p.run("restart")
	p.run("act", "click:text=Go")
	if output, status := outcome(); status != 0 {
		t.Errorf("exit status %d: %s", status, output)
	}
}

func TestServeWaitsForItsOwnServerToEnd(t *testing.T) {
	t.Parallel()
	p, port := newProject(t), freePort()
	p.write("server.js", devServer+`
		process.on('SIGTERM', () => fetch('`+p.site.URL+`/gate/ending').finally(() => process.exit()))`)
	p.show(greeting, "-s", "keeper")
	open := []string{"open", "127.0.0.1:" + port, "--serve", "node server.js " + port}
	p.run(open...)
	_, closed := p.begin("close")
	<-p.site.gate("reached-ending")
	_, opened := p.begin(append(open, "-s", "second")...)
	p.eventually("the second open", func() bool { return strings.Contains(p.run("sessions"), "second") })
	p.site.release("ending")
	closed()
	if output, status := opened(); status != 0 || !strings.Contains(output, "Boom") {
		t.Errorf("exit status %d: %s", status, output)
	}
}
