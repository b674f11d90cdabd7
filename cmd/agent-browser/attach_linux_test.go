package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"agent-browser/examples/shipshape"
	"agent-browser/internal/browser/install"
)

// userBrowser is a person's own Chromium: one tab logged in, one asking a question, and one in an endless loop.
type userBrowser struct {
	*project
	dataDir, port string
	urls          []string
	process       *exec.Cmd
}

// Whatever disturbs one of the user's tabs makes it reach a gate.
const userTabScript = `<script>const tell = why => navigator.sendBeacon('/gate/' + why)
	onpagehide = () => tell('left'); matchMedia('(prefers-color-scheme: dark)').onchange = () => tell('colour')</script>`

func (p *project) startUserBrowser(flags ...string) *userBrowser {
	p.Helper()
	p.useDisplay()
	p.write("mail.html", userTabScript+`<title>Inbox</title><h1>Private mail</h1><button onclick="say('read')">Read</button>
		<script>document.cookie = 'mail_session=the-users-secret'; after('mail')</script>`)
	p.write("asks.html", userTabScript+`<script>onload = () => { after('asks'); confirm('Discard the draft?'); tell('answered') }</script>`)
	p.write("busy.html", `<script>onload = () => { after('busy'); setTimeout(() => { for (;;) { const call = new XMLHttpRequest(); call.open('GET', '/gate/never', false); call.send() } }) }</script>`)
	u := &userBrowser{project: p, dataDir: filepath.Join(p.dir, "chrome")}
	// The front tab comes first, since only that one can show a dialog.
	for _, name := range []string{"asks", "mail", "busy"} {
		u.urls = append(u.urls, strings.Replace(p.site.URL, "127.0.0.1", name+".localhost", 1)+"/"+name+".html")
	}
	u.process = p.command()
	u.process.Path, u.process.SysProcAttr = browserPath(true), &syscall.SysProcAttr{Setpgid: true}
	u.process.Args = slices.Concat([]string{u.process.Path, "--user-data-dir=" + u.dataDir, "--remote-debugging-port=0", "--no-sandbox", "--no-first-run", "--disable-gpu",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--password-store=basic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE *localhost"}, flags, u.urls)
	if err := u.process.Start(); err != nil {
		p.Fatal(err)
	}
	p.Cleanup(func() {
		p.try("close", "--all")
		processes := family(u.process.Process.Pid)
		_ = syscall.Kill(-u.process.Process.Pid, syscall.SIGKILL)
		_ = u.process.Wait()
		p.awaitEnd(processes...)
	})
	for _, name := range []string{"mail", "asks", "busy"} {
		<-p.site.gate("reached-" + name)
	}
	active, _ := os.ReadFile(filepath.Join(u.dataDir, "DevToolsActivePort"))
	u.port = strings.Fields(string(active))[0]
	return u
}

type listedTarget struct{ ID, Type, URL string }

func (u *userBrowser) targets(kind string) []listedTarget {
	var all []listedTarget
	response, err := http.Get("http://127.0.0.1:" + u.port + "/json/list")
	if err != nil {
		u.Fatal("the browser has gone:", err)
	}
	defer func() { _ = response.Body.Close() }()
	_ = json.NewDecoder(response.Body).Decode(&all)
	return slices.DeleteFunc(all, func(target listedTarget) bool { return target.Type != kind })
}

func (u *userBrowser) expectUndisturbed(alsoNot ...string) {
	u.Helper()
	u.eventually("only the user's tabs are left", func() bool {
		tabs := u.targets("page")
		return len(tabs) == len(u.urls) && !slices.ContainsFunc(tabs, func(tab listedTarget) bool { return !slices.Contains(u.urls, tab.URL) })
	})
	for _, why := range append(alsoNot, "left", "colour") {
		select {
		case <-u.site.gate("reached-" + why):
			u.Error("one of the user's tabs was disturbed:", why)
		default:
		}
	}
}

// loginStory must read the same over every way to a browser.
func (p *project) loginStory(route ...string) {
	p.Helper()
	app := exampleApp(true)
	defer app.Close()
	p.expect(0, `ref=button_0 button "Sign In"`, append([]string{"open", app.URL + "/login"}, route...)...)
	p.expect(0, "Requests: POST /api/login 200", "act", "type:input_0:"+shipshape.Email, "type:input_1:"+shipshape.Password, "click:button_0")
	p.expect(0, "at showTask (static/tasks.js:13:", "act", "type:input_0:Tag it", "press:Enter")
	p.expect(1, `Network: 500 PATCH /api/tasks/2 {"error":"column done_at does not exist"}`, "act", "check:checkbox_1")
	p.expect(0, "shot.png", "screenshot", "-o", "shot.png")
	p.expect(0, "Migrate the database", "fetch", "/api/tasks")
	p.write("inner.html", `<button onclick="say('paid')">Pay</button>`)
	p.show(`<button onclick="window.open('inner.html')">Pop</button><button onclick="say(confirm('Sure?'))">Ask</button><input type=file onchange="files[0].text().then(say)">
		<iframe></iframe><script>$('iframe').src = location.origin.replace('127.0.0.1', 'localhost') + '/inner.html'</script>`)
	p.write("note.txt", "uploaded words")
	output := p.run("act", "click:text=Pay", "click:text=Ask", "dialog:accept", "upload:input_0:note.txt")
	if !regexp.MustCompile(`(?s)text "paid".*text "true".*text "uploaded words"`).MatchString(output) {
		p.Fatal(output)
	}
	p.expect(0, "2 /inner.html (current)", "act", "click:text=Pop")
}

func (u *userBrowser) guestStory(route ...string) {
	u.Helper()
	// Chromium itself raises a window at a mouse press, and then drops the dialog of the window that was in front. So this part has no click.
	u.show(`<input><button>Next</button>`, route...)
	u.expect(0, `value="hello"`, "act", "type:input_0:hello", "hover:button_0", "press:Tab")
	u.run("screenshot")
	u.run("close")
	u.expectUndisturbed("answered")

	if route[0] == "--extension" {
		u.run("extension", "authorize")
	}
	u.loginStory(route...)
	u.run("act", "resize:500:400")
	u.run("emulate", "--color-scheme", "dark")
	u.run("profile", "save", "guest")
	for _, args := range [][]string{{"cookies", "--reveal"}, {"profile", "show", "guest", "--reveal"}, {"tab", "list"}, {"network", "--all"}} {
		if output := u.run(args...); strings.Contains(output, "mail") || args[0] == "cookies" && !strings.Contains(output, "shipshape_session") {
			u.Errorf("%q shows the user's own, or not ours:\n%s", args, output)
		}
	}
	u.expect(0, "cleared 1 cookie", "cookies", "clear")
	u.expect(1, "[unsupported]", "cdp", "Network.clearBrowserCookies")
	u.expect(1, "[unsupported]", "cookies", "set", "a", "b", "--url", u.urls[1])
	u.expect(1, "[unsupported]", "emulate", "--geolocation", "1,2")
	u.expect(1, "[unsupported]", "open", "/page.html", "--profile", "guest")

	// Once our own tabs are gone, nothing falls back to the user's.
	u.run("tab", "close")
	u.run("tab", "close")
	u.expect(3, "last tab was closed", "state")
	listed := u.run("tab", "list", "--all")
	idOf := func(page string) string {
		return regexp.MustCompile(`(?m)^(u\w+) \S+/` + page).FindStringSubmatch(listed)[1]
	}
	u.expect(1, "does not answer", "tab", "switch", idOf("busy"))
	u.expect(0, "Private mail", "tab", "switch", idOf("mail"))
	u.expect(0, `text "read"`, "act", "click:button_0")
	u.expect(0, "the-users-secret", "cookies", "--reveal")
	u.run("close")
	u.expectUndisturbed()
}

func TestGuestOverADebuggingPort(t *testing.T) {
	t.Parallel()
	u := newProject(t).startUserBrowser()
	u.guestStory("--cdp", u.port)
	u.loginStory("--chrome", "--user-data-dir", u.dataDir)
	u.expect(0, "attached by --chrome", "status")
	u.run("close")
	u.expectUndisturbed()
	u.expect(3, "chrome://inspect/#remote-debugging", "open", "about:blank", "--chrome")
	u.expect(3, "chrome://inspect/#remote-debugging", "open", "about:blank", "--cdp", freePort())
}

// Chrome holds the handshake while it asks its user, and asks again for each connection.
func TestApprovalIsAskedForOnce(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	var mu sync.Mutex
	dials := 0
	answered := make(chan struct{})
	chrome := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/devtools/browser" || r.Header.Get("X-Team") != "blue" {
			http.NotFound(w, r)
			return
		}
		mu.Lock()
		dials++
		mu.Unlock()
		<-answered
		w.WriteHeader(http.StatusForbidden)
	}))
	defer chrome.Close()
	opening := p.command("open", "about:blank", "--cdp", chrome.URL, "--cdp-header", "X-Team: blue")
	stderr, _ := opening.StderrPipe()
	if err := opening.Start(); err != nil {
		t.Fatal(err)
	}
	said := bufio.NewReader(stderr)
	notice, _ := said.ReadString('\n')
	close(answered)
	rest, _ := io.ReadAll(said)
	_ = opening.Wait()
	mu.Lock()
	defer mu.Unlock()
	if !strings.Contains(notice, "waiting for the user's approval") || !strings.Contains(string(rest), "choose Allow") || dials != 1 {
		t.Errorf("after %d dials: %s%s", dials, notice, rest)
	}
}

func TestGuestThroughTheExtension(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.env = []string{"XDG_CONFIG_HOME=" + filepath.Join(p.dir, "config")}
	folder := filepath.Join(p.dir, "config", "agent-browser", "extension")
	p.expect(3, "[not_installed]", "open", "about:blank", "--extension")
	p.expect(0, folder, "extension", "install")
	// What Chrome loads first is an older release's, which must reload itself.
	manifest, _ := os.ReadFile(filepath.Join(folder, "manifest.json"))
	p.write("config/agent-browser/extension/manifest.json", regexp.MustCompile(`("version_name": ")\w+`).ReplaceAllString(string(manifest), "${1}older"))
	// Chrome turns off an unpacked extension as it reloads, unless developer mode is on.
	p.write("chrome/Default/Preferences", `{"extensions":{"ui":{"developer_mode":true}}}`)
	p.write("manager/manifest.json", `{"manifest_version": 3, "name": "Passwords", "version": "1",
		"content_scripts": [{"matches": ["http://*/*"], "js": ["fill.js"]}], "web_accessible_resources": [{"matches": ["http://*/*"], "resources": ["menu.html"]}]}`)
	p.write("manager/fill.js", `addEventListener('focusin', ({ target }) => target.id == 'managed' &&
		document.body.append(Object.assign(document.createElement('iframe'), { src: chrome.runtime.getURL('menu.html') })))`)
	p.write("manager/menu.html", "Saved logins")
	u := p.startUserBrowser("--load-extension=" + folder + "," + filepath.Join(p.dir, "manager"))
	p.eventually("the extension starts", func() bool { return len(u.targets("service_worker")) > 0 })
	first := u.targets("service_worker")

	p.expect(3, "[not_authorized]", "open", "about:blank", "--extension")
	p.run("extension", "authorize")
	u.guestStory("--extension")
	if slices.Equal(first, u.targets("service_worker")) {
		t.Error("the extension did not reload")
	}
	p.expect(3, "[not_authorized]", "open", "about:blank", "--extension")
	p.eventually("a connection, and no grant", func() bool { return strings.Contains(p.run("extension", "status"), "Connected: yes\nAuthorized: no") })

	p.env = append(p.env, "AGENT_BROWSER_KEEP_EXTENSION_GRANT=true")
	p.run("extension", "authorize")
	p.show(`<input id=managed>`, "--extension")
	p.expect(3, "such as a password manager", "act", "click:input_0", "wait:text=never")
	p.expect(3, "such as a password manager", "state")
	p.show(greeting)
	p.expect(0, `text "clicked"`, "act", "click:button_0")
	p.run("close")
	p.show(greeting, "--extension")
	p.run("extension", "revoke")
	p.expect(3, "[session_lost]", "wait", "--text", "never")
	u.expectUndisturbed()
}

func TestPlaywrightServer(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	driver, _ := install.FindDriver()
	server := exec.Command(driver.Node, filepath.Join(driver.Dir, "package", "cli.js"), "run-server", "--host", "127.0.0.1", "--unsafe")
	said, _ := server.StdoutPipe()
	if _, err := server.StdinPipe(); err != nil || server.Start() != nil {
		t.Fatal("cannot start the server")
	}
	defer func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	}()
	listening, _ := bufio.NewReader(said).ReadString('\n')
	route := []string{"--connect", strings.TrimSpace(strings.TrimPrefix(listening, "Listening on ")), "--cdp-header", fmt.Sprintf(`x-playwright-launch-options: {"executablePath":%q}`, browserPath(false))}
	p.loginStory(route...)
	p.run("close")
	p.write("remote.flow", "open "+p.site.URL+"/inner.html\nact click:text=Pay\nexpect --text paid\n")
	p.expect(0, "1 passed, 0 failed", append([]string{"test"}, route...)...)
	p.expect(3, "run-server", "open", "about:blank", "--connect", "ws://127.0.0.1:"+freePort())
}

// The service itself cannot be reached from a test, so this is a stand-in for its documented API, in front of a real Chromium.
func TestCloudBrowserIsAlwaysStopped(t *testing.T) {
	t.Parallel()
	u := newProject(t).startUserBrowser()
	var mu sync.Mutex
	var calls []string
	cdpURL := "http://127.0.0.1:" + u.port
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		if r.Header.Get("X-Browser-Use-API-Key") != "right-key" {
			http.Error(w, "bad key", http.StatusUnauthorized)
			return
		}
		calls = append(calls, fmt.Sprintf("%s %s %s", r.Method, r.URL.Path, body))
		_ = json.NewEncoder(w).Encode(map[string]string{"id": "b1", "cdpUrl": cdpURL})
	}))
	defer service.Close()
	const staging = "data:text/html,<h1>Staging</h1>"
	u.expect(2, "BROWSER_USE_API_KEY", "open", staging, "--cloud")
	u.env = append(u.env, "BROWSER_USE_API_URL="+service.URL, "BROWSER_USE_API_KEY=wrong-key")
	u.expect(3, "401 Unauthorized", "open", staging, "--cloud")
	u.env = append(u.env, "BROWSER_USE_API_KEY=right-key")
	u.expect(2, "cannot reach this machine", "open", "localhost:3000", "--cloud")
	u.expect(0, "Staging", "open", staging, "--cloud", "--cloud-country", "DE", "--cloud-profile", "p7")
	u.run("close")
	mu.Lock()
	cdpURL = "http://127.0.0.1:" + freePort() + "/secret-path"
	mu.Unlock()
	if output := u.expect(3, "cannot attach", "open", staging, "--cloud"); strings.Contains(output, "secret-path") {
		t.Error(output)
	}
	const stop = `PATCH /browsers/b1 {"action":"stop"}`
	want := []string{`POST /browsers {"profileId":"p7","proxyCountryCode":"de","timeout":60}`, stop, `POST /browsers {"proxyCountryCode":null,"timeout":60}`, stop}
	mu.Lock()
	defer mu.Unlock()
	if !slices.Equal(calls, want) {
		t.Errorf("the service saw %q", calls)
	}
}

func TestTheRecipesRun(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("me.png", "a picture")
	p.env = append(p.env, "XDG_CONFIG_HOME="+p.dir)
	if err := os.Symlink(p.startUserBrowser().dataDir, filepath.Join(p.dir, "google-chrome")); err != nil {
		t.Fatal(err)
	}
	p.follow("skills/agent-browser/references/recipes.md", false)
}
