package main

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"agent-browser/internal/command/registry"
	"agent-browser/internal/frontend/argv"
	"agent-browser/internal/frontend/cli"
)

// Every planted secret begins with this, so that a part of one is found too.
const plantedMark = "Zq7x"

// leakyPage repeats what it is given through every channel but its own text.
const leakyPage = `<main><label>Email <input></label><label>Password <input type=password></label><button onclick="leak()">Ship it</button>
<label>API key <input id=key></label><label>Number <input autocomplete=cc-number></label><label>Code <input autocomplete=one-time-code></label>
<label>Private key <textarea></textarea></label><p>database</p></main>
<script>
async function leak() {
	const typed = [...document.querySelectorAll('input, textarea')].slice(1).map(field => (field.setAttribute('value', field.value), field.value))
	const sent = await Promise.all(['X-Api-Key', 'Cookie'].map(async name => (await fetch('/echo?header=' + name)).text()))
	for (const [i, value] of [...typed, ...sent].entries()) {
		console.error('got', value, { value })
		console.log('x'.repeat(1985) + value)
		localStorage['kept' + i] = sessionStorage['kept' + i] = value
		await fetch('/api/save?status=500&body=' + encodeURIComponent(value), { method: 'POST', body: JSON.stringify({ value }), headers: { 'X-Echo': encodeURIComponent(value) } })
		setTimeout(() => { throw new Error(value) })
	}
	const socket = new WebSocket('/socket')
	socket.onopen = () => socket.send(typed.join())
	history.replaceState(null, '', '?last=' + encodeURIComponent(typed[0]))
	alert(typed[0])
}
</script>`

var planting = []string{
	`open $SITE/page.html --auth ada:Zq7x-basic-login`,
	`emulate --header 'X-Api-Key: Zq7x-header-key-91'`,
	`cookies set sid Zq7x8given4cookie2value`,
	`eval 'fetch("/api/login?Set-Cookie=" + encodeURIComponent(["auth=Zq", "7x1server3cookie; HttpOnly; Path=/"].join(""))).then(() => 0)'`,
	`act 'type:label=Password:Zq7x pa"ss&  word' type:#key:Zq7x_live_` + strings.Repeat("k3", 90) + ` type:label=Number:Zq7x424242424242 type:label=Code:Zq7x918273 'type:textarea:Zq7x-private-key-1'`,
	`act 'click:text=Ship it'`,
}

// probes look where the commands' examples do not.
var probes = []string{
	`state --full`, `console --full`, `network --all --full`, `network 5 --full`, `network 7`, `network 8`, `cookies list`, `storage list`, `inspect '#key'`, `inspect main`,
	`eval '[document.cookie, {...localStorage}, key.value, document.body.outerHTML]'`, `eval 'throw new Error(key.value)'`, `fetch '/echo?header=Cookie'`,
	`cdp Network.getCookies`, `cdp Runtime.evaluate '{"expression": "key.value"}'`, `expect --js 'key.value == 1'`, `expect --no-errors`,
	`act 'type:label=Password:Zq7x-second-try' click:text=Absent`, `flow save early.flow`,
}

// tour plants the secrets, and then runs the example of every command, so that a new command is covered as soon as it is listed.
func tour(p *project) (lines [][]string) {
	written := slices.Concat(planting, probes)
	for _, spec := range registry.Dispatched {
		if spec.Name != "open" {
			written = append(written, strings.ReplaceAll(spec.Example, " --reveal", ""))
		}
	}
	for i, line := range written {
		if i >= len(planting) && (strings.HasPrefix(line, "wait") || strings.HasPrefix(line, "expect") || strings.Contains(line, "Absent")) {
			line += " --timeout 1000"
		}
		lines = append(lines, wordsOf(p.T, strings.ReplaceAll(line, "$SITE", p.site.URL)))
	}
	return lines
}

func eachLine(run func(args []string) string) func([][]string) []string {
	return func(lines [][]string) (outputs []string) {
		for _, args := range lines {
			outputs = append(outputs, run(args))
		}
		return outputs
	}
}

var interfaces = map[string]func(*project) func(lines [][]string) (outputs []string){
	"text": func(p *project) func([][]string) []string {
		return eachLine(func(args []string) string { output, _ := p.try(args...); return output })
	},
	"json": func(p *project) func([][]string) []string {
		return eachLine(func(args []string) string { output, _ := p.try(append(args, "--json")...); return output })
	},
	"http": func(p *project) func([][]string) []string {
		server := p.startServer()
		return eachLine(func(args []string) string {
			parsed, err := argv.Parse(cli.Specs(), args)
			if err != nil {
				p.Fatal(args, err)
			}
			body, _ := json.Marshal(parsed.Command)
			_, reply := server.ask(p.Context(), "POST /sessions/default/"+strings.ReplaceAll(parsed.Spec.Name, " ", "/"), string(body))
			return reply
		})
	},
	"mcp": func(p *project) func([][]string) []string {
		return func(lines [][]string) (outputs []string) {
			var calls []toolCall
			for _, args := range lines {
				arguments, _ := json.Marshal(map[string]any{"args": args})
				calls = append(calls, toolCall{"command", arguments})
			}
			_, results := p.viaMCP(calls...)
			for _, result := range results {
				outputs = append(outputs, result.Content[len(result.Content)-1].Text)
			}
			return outputs
		}
	},
}

func (p *project) expectNoSecret(where, content string) {
	p.Helper()
	if found := regexp.MustCompile(`(?s).{0,80}` + plantedMark + `.{0,40}`).FindString(content); found != "" {
		p.Errorf("%s leaks: %s", where, found)
	}
}

// expectNoSecretInFiles passes over the files that are meant to hold logins, and those that the test wrote.
func (p *project) expectNoSecretInFiles(root string) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == "profiles" || path == filepath.Join(root, "tmp")) {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() && entry.Name() != "trace.zip" && entry.Name() != "given.flow" {
			content, _ := os.ReadFile(path)
			p.expectNoSecret(path, string(content))
		}
		return nil
	})
}

func TestNoCommandLeaksASecret(t *testing.T) {
	t.Parallel()
	for name, connect := range interfaces {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.show(leakyPage, "-s", "keeper")
			runtimeDir := filepath.Dir(regexp.MustCompile(`"log":"([^"]+)"`).FindStringSubmatch(p.run("status", "--json"))[1])
			lines := tour(p)
			outputs := connect(p)(lines)
			for i, output := range outputs {
				if p.expectNoSecret(strings.Join(lines[i], " "), output); i < len(planting) && regexp.MustCompile(`Error \[|"ok":false`).MatchString(output) {
					t.Errorf("%q: %s", lines[i], output)
				}
			}
			if all := strings.Join(outputs, "\n"); len(outputs) != len(lines) || strings.Count(all, "got ***") < 5 {
				t.Errorf("the page did not repeat the secrets:\n%s", all)
			}
			p.expectNoSecretInFiles(p.dir)
			p.expectNoSecretInFiles(runtimeDir)
		})
	}
}

func TestNoReportOfAFlowLeaksASecret(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("page.html", leakyPage)
	p.write("given.flow", strings.ReplaceAll(strings.Join(planting, "\n"), "$SITE", p.site.URL))
	p.expectNoSecret("text", p.expect(1, "got ***", "test", "given.flow", "--junit", "junit.xml", "--report", "report.html", "--markdown", "summary.md"))
	p.expectNoSecret("JSON", p.expect(1, "got ***", "test", "given.flow", "--json"))
	p.expectNoSecretInFiles(p.dir)
}
