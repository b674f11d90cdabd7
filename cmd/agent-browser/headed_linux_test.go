package main

import (
	"bufio"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"agent-browser/examples/shipshape"
)

// useDisplay gives the project an X server of its own.
func (p *project) useDisplay() {
	p.Helper()
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp")
	said, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		p.Skip("no Xvfb:", err)
	}
	p.Cleanup(func() {
		p.try("close", "--all")
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	})
	number, _ := bufio.NewReader(said).ReadString('\n')
	p.env = append(p.env, "DISPLAY=:"+strings.TrimSpace(number))
}

// A full Chromium, unlike the headless shell, gives a frame of another site a process of its own.
func TestHeadedKeepsTheLoginAndReachesOtherProcesses(t *testing.T) {
	t.Parallel()
	p, app := newProject(t), exampleApp(false)
	defer app.Close()
	p.useDisplay()
	p.run("open", app.URL+"/login")
	p.run("act", "type:input_0:"+shipshape.Email, "type:input_1:"+shipshape.Password, "click:button_0")
	if output := p.expect(0, "Welcome back", "open", "/", "--headed"); !strings.Contains(output, "Note: started a new browser") {
		t.Error(output)
	}
	p.expect(0, "(headed, 1280x720", "sessions")
	p.expect(0, "128 checks passed", "act", "click:text=Run checks")

	p.write("inner.html", `<input aria-label=Card><button onclick="fetch('/api/pay?status=402&delay=100&body=declined').then(() => say('tried ' + $('input').value)); missing()">Pay</button>`)
	p.show(`<div style="height:900px"></div><iframe></iframe><script>$('iframe').src = location.origin.replace('127.0.0.1', 'localhost') + '/inner.html'</script>`)
	output := p.run("act", "type:input_0:4242", "click:button_0")
	for _, wanted := range []string{`text "tried 4242"`, "missing is not defined", "402 GET", "declined"} {
		if !strings.Contains(output, wanted) {
			t.Errorf("no %q in:\n%s", wanted, output)
		}
	}
}

func TestCaptureSavesWhatThePersonLoggedInTo(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.useDisplay()
	p.write("login.html", `<script>document.cookie = 'person=logged-in; max-age=600'; location = '/home.html'</script>`)
	p.write("home.html", `<h1>Home</h1>`)
	p.run("profile", "capture", "person", "--url", p.site.URL+"/login.html", "--until-url", "/home")
	p.run("open", p.site.URL+"/home.html", "--profile", "person")
	p.expect(0, "logged-in", "cookies", "list", "--reveal")
}
