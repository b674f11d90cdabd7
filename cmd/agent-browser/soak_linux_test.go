//go:build soak

package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// ownMB is the memory of the daemon and the driver.
func (p *project) ownMB(when string) int {
	processes, _ := p.daemon()
	daemon := p.residentMB(processes[0].pid)
	driver := p.residentMB(processes[slices.IndexFunc(processes, func(each process) bool { return strings.Contains(each.command, "run-driver") })].pid)
	p.Logf("%s: daemon %d MB, driver %d MB", when, daemon, driver)
	return daemon + driver
}

func TestSoakFlood(t *testing.T) {
	p := newProject(t)
	p.show(`<button>Flood</button><script>$('button').onclick = async () => {
		const letters = n => n.toString(26).replace(/\d/g, digit => 'qrstuvwxyz'[digit])
		for (let batch = 0; batch < 300; batch++) await Promise.all(Array.from({ length: 100 }, (_, i) => {
			console.error(letters(batch * 100 + i) + ' failed', { batch })
			return fetch('/api/' + letters(batch * 100 + i) + '?status=' + (i ? 200 : 500))
		}))
		say('flood over') }</script>`)
	p.ownMB("at rest")
	p.run("act", "click:button_0", "--no-state")
	report := p.run("wait", "--text", "flood over", "--timeout", "300000")
	if !regexp.MustCompile(`… \d+ more were not kept`).MatchString(report) || len(report) > 8100 {
		t.Errorf("the report does not count what it dropped, or is too long:\n%s", report)
	}
	if used := p.ownMB("after 30,000 errors and 30,000 requests"); used >= 300 {
		t.Errorf("daemon and driver hold %d MB", used)
	}
}

func TestSoakHugePages(t *testing.T) {
	p := newProject(t)
	p.show(`<button onclick="$('#end').textContent = 'Exported'">Export</button><table>` + strings.Repeat(`<tr><td><a href=#>Order</a><td>Open<td><button>Delete</button>`, 20000) + `</table><p id=end></p>`)
	p.expect(0, "Export", "state")
	p.expect(0, `+ text "Exported"`, "act", "click:button_0")
	p.ownMB("20,000 rows")
	p.show(`<script>let at = document.body
		for (let i = 0; i < 2000; i++) at = at.appendChild(Object.assign(document.createElement('div'), { role: i % 2 ? 'article' : null, textContent: 'Level ' + i }))
		at.innerHTML = '<button onclick="say(\'reached\')">Deepest</button>'</script>`)
	p.expect(0, "Level 0", "state")
	p.expect(0, "reached", "act", "click:text=Deepest")
}

const counter = `<p id=count>0</p><ul></ul><button>Add</button><script>$('button').onclick = () => {
	$('ul').innerHTML = '<li>Item ' + ++$('#count').textContent + ' <button>Remove</button>'
	console.log('added'); fetch('/api/add', { method: 'POST' }) }</script>`

func TestSoakLongSession(t *testing.T) {
	p := newProject(t)
	p.show(counter)
	var early int
	for step := 1; step <= 5000; step++ {
		if output, status := p.try("act", "click:button_0"); status != 0 || !strings.Contains(output, fmt.Sprintf(`"Item %d"`, step)) {
			t.Fatalf("step %d: exit status %d: %s", step, status, output)
		}
		if step == 2500 {
			early = p.ownMB("after 2,500 steps")
		}
	}
	if late := p.ownMB("after 5,000 steps"); late > early+25 {
		t.Errorf("memory grew from %d MB to %d MB", early, late)
	}
}

func TestSoakManySessions(t *testing.T) {
	p := newProject(t)
	p.write("page.html", `<input aria-label=Name><button onclick="localStorage.names = (localStorage.names ?? '') + $('input').value; $('p').textContent = localStorage.names + '.'">Add</button><p></p>`)
	var all sync.WaitGroup
	for n := range 20 {
		all.Go(func() {
			name := fmt.Sprint("s", n, "x")
			output, status := p.try("open", p.site.URL+"/page.html", "-s", name)
			for step := 1; step <= 25 && status == 0; step++ {
				if output, status = p.try("act", "-s", name, "type:input_0:"+name, "click:button_0"); !strings.Contains(output, `"`+strings.Repeat(name, step)+`."`) {
					status = -1
				}
			}
			if status != 0 {
				t.Errorf("%s: exit status %d: %s", name, status, output)
			}
		})
	}
	all.Wait()
	p.ownMB("20 sessions")
}

func (p *project) residentMB(pid int) int {
	statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	pages, _ := strconv.Atoi(strings.Fields(string(statm))[1])
	return pages * os.Getpagesize() >> 20
}

// Chrome's shortest alarm is half a minute.
func TestSoakExtensionWakesAfterItsWorkerStops(t *testing.T) {
	p := newProject(t)
	p.env = []string{"XDG_CONFIG_HOME=" + filepath.Join(p.dir, "config")}
	p.run("extension", "install")
	u := p.startUserBrowser("--load-extension=" + filepath.Join(p.dir, "config", "agent-browser", "extension"))
	p.eventually("the extension connects", func() bool { return strings.Contains(p.run("extension", "status"), "Connected: yes") })
	response, err := http.Get("http://127.0.0.1:" + u.port + "/json/close/" + u.targets("service_worker")[0].ID)
	if err != nil {
		t.Fatal(err)
	}
	_ = response.Body.Close()
	p.eventually("the worker stops", func() bool { return len(u.targets("service_worker")) == 0 })
	p.run("extension", "authorize")
	p.show(greeting, "--extension")
}
