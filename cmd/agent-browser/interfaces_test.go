package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"agent-browser/internal/frontend/daemon"

	"github.com/pb33f/libopenapi"
	validator "github.com/pb33f/libopenapi-validator"
)

// httpServer is a running `agent-browser server`.
type httpServer struct {
	*project
	url, token string
}

func (p *project) startServer() httpServer {
	server := p.command("server", "--port", "0")
	stdout, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		p.Fatal(err)
	}
	p.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	})
	said := bufio.NewReader(stdout)
	listening, _ := said.ReadString('\n')
	token, _ := said.ReadString('\n')
	return httpServer{p, strings.TrimSpace(strings.TrimPrefix(listening, "Listening on ")), strings.TrimSpace(strings.TrimPrefix(token, "Token: "))}
}

// ask returns the status and the body. Headers are names and values in turn.
func (s httpServer) ask(ctx context.Context, route, body string, headers ...string) (int, string) {
	method, path, _ := strings.Cut(route, " ")
	request, _ := http.NewRequestWithContext(ctx, method, s.url+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+s.token)
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	content, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(content)
}

type toolCall struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

type toolResult struct {
	IsError bool
	Content []struct{ Type, Text, MimeType string }
}

// viaMCP makes the calls with the official TypeScript client.
func (p *project) viaMCP(calls ...toolCall) (tools json.RawMessage, results []toolResult) {
	p.Helper()
	client := p.command()
	client.Path, _ = exec.LookPath("node")
	script, _ := filepath.Abs(filepath.Join("testdata", "mcp-client.mjs"))
	input, _ := json.Marshal(calls)
	var answer struct {
		Tools   json.RawMessage
		Results []toolResult
	}
	client.Args, client.Stdin, client.Stderr = []string{"node", script}, bytes.NewReader(input), os.Stderr
	if output, err := client.Output(); err != nil || json.Unmarshal(output, &answer) != nil {
		p.Fatalf("%v: %s", err, output)
	}
	return answer.Tools, answer.Results
}

func TestOneStoryReadsTheSameThroughEveryInterface(t *testing.T) {
	t.Parallel()
	p, app := newProject(t), exampleApp(true)
	defer app.Close()
	server := p.startServer()
	story := []struct {
		args []string
		body string
	}{
		{[]string{"open", app.URL + "/login"}, `{"url": "` + app.URL + `/login"}`},
		{[]string{"act", "type:input_0:user@example.com", "type:input_1:password123", "click:button_0"}, `{"actions": ["type:input_0:user@example.com", "type:input_1:password123", "click:button_0"]}`},
		{[]string{"wait", "--text", "Welcome back", "--diff"}, `{"text": "Welcome back", "diff": true}`},
		{[]string{"act", "check:checkbox_1"}, `{"actions": ["check:checkbox_1"]}`},
	}
	var printed []string
	var calls []toolCall
	for i, step := range story {
		output, exit := p.try(append(step.args, "-s", "cli")...)
		status, body := server.ask(t.Context(), "POST /sessions/http/"+step.args[0], step.body, "Accept", "text/plain")
		if fails := i == len(story)-1; body != output || fails != (exit == 1) || fails != (status == http.StatusUnprocessableEntity) {
			t.Errorf("the CLI (%d):\n%s\nHTTP (%d):\n%s", exit, output, status, body)
		}
		printed, calls = append(printed, strings.TrimSpace(output)), append(calls, toolCall{step.args[0], []byte(step.body)})
	}
	_, results := p.viaMCP(calls...)
	for i, result := range results {
		if result.Content[0].Text != printed[i] || result.IsError != (i == len(story)-1) {
			t.Errorf("the CLI:\n%s\nMCP:\n%+v", printed[i], result)
		}
	}
	p.expect(0, "column done_at does not exist", "state")
}

func TestHTTP(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	server := p.startServer()
	p.show(`<button onclick="after('clicked')">Go</button>`)
	for _, c := range []struct {
		route, body, shows string
		status             int
		headers            []string
	}{
		{"GET /sessions", "", `"name":"default"`, 200, nil},
		{"POST /sessions/default/tab/list", "", `"tabs":[{"id":1`, 200, nil},
		{"GET /sessions", "", "token", 401, []string{"Authorization", "Bearer guess"}},
		{"GET /sessions", "", "foreign", 403, []string{"Origin", "http://localhost:3000"}},
		{"GET /openapi.json", "", "foreign", 403, []string{"Host", "rebound.example"}},
		{"POST /sessions/other/state", "", "no_session", 404, nil},
		{"POST /sessions/default/script", "{}", "is not a command", 404, nil},
		{"POST /sessions/default/act", `{"action": []}`, `did you mean \"actions\"`, 400, nil},
		{"POST /sessions/..%2Fx/state", "", "not a valid session name", 400, nil},
	} {
		if status, body := server.ask(t.Context(), c.route, c.body, c.headers...); status != c.status || !strings.Contains(body, c.shows) {
			t.Errorf("%s %v: got %d %s", c.route, c.headers, status, body)
		}
	}

	dropped, drop := context.WithCancel(t.Context())
	go func() {
		<-p.site.gate("reached-clicked")
		drop()
	}()
	server.ask(dropped, "POST /sessions/default/act", `{"actions": ["click:button_0", "wait:600000"]}`)
	p.run("state")

	_, content := server.ask(t.Context(), "GET /openapi.json", "", "Authorization", "")
	document, err := libopenapi.NewDocument([]byte(content))
	if err != nil || document.GetVersion() != "3.1.0" {
		t.Fatal(err, content)
	}
	checker, failures := validator.NewValidator(document)
	if len(failures) > 0 {
		t.Fatal(failures)
	}
	if valid, problems := checker.ValidateDocument(); !valid {
		t.Errorf("the document is not valid: %+v", problems[0])
	}
	for _, spec := range daemon.Served {
		if !strings.Contains(content, `"operationId":"`+strings.ReplaceAll(spec.Name, " ", "_")+`"`) {
			t.Errorf("the document lacks %s", spec.Name)
		}
	}
}

func TestMCP(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write(".agent-browser/scripts/greet.js", `console.log("hello", params.name); return browser.eval("innerWidth")`)
	p.write("elsewhere.js", `return 1`)
	p.show(`<div style="height:3000px">Tall</div>`)
	tools, results := p.viaMCP(
		toolCall{"screenshot", []byte(`{"fullPage": true}`)},
		toolCall{"script", []byte(`{"name": "greet", "params": {"name": "Ada"}}`)},
		toolCall{"command", []byte(`{"args": ["tab", "list"]}`)},
		toolCall{"command", []byte(`{"args": ["mock", "--help"]}`)},
		toolCall{"script", []byte(`{"name": "elsewhere.js"}`)},
		toolCall{"state", []byte(`{"session": "absent"}`)},
		toolCall{"act", []byte(`{"actions": ["clik:button_0"]}`)},
	)
	var listed []struct {
		Name        string
		Annotations map[string]any
	}
	if _ = json.Unmarshal(tools, &listed); len(listed) > 12 || len(tools) >= 10000 {
		t.Errorf("%d tools take %d characters", len(listed), len(tools))
	}
	for _, tool := range listed {
		reads := slices.Contains([]string{"state", "find", "inspect", "network"}, tool.Name)
		if hints := tool.Annotations; hints["readOnlyHint"] != reads || !reads && (hints["destructiveHint"] != false || hints["openWorldHint"] != false) {
			t.Errorf("%s has the annotations %v", tool.Name, hints)
		}
	}
	for _, spec := range daemon.Served {
		if !strings.Contains(string(tools), spec.Name) {
			t.Errorf("no tool tells of %s", spec.Name)
		}
	}
	if pictures := results[0].Content; len(pictures) != 3 || pictures[0].MimeType != "image/png" || pictures[1].Type != "image" || !strings.Contains(pictures[2].Text, "2 tiles") {
		t.Errorf("got %+v", pictures)
	}
	for i, shows := range []string{"hello Ada\n1280", "page.html (current)", "--abort", "[not_found]", "[no_session]", `did you mean "click"`} {
		if result := results[i+1]; !strings.Contains(result.Content[0].Text, shows) || result.IsError != (i >= 3) {
			t.Errorf("wanted %q, got %+v", shows, result)
		}
	}
}

func TestMCPTakesTheProjectFromRoots(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.show(greeting)
	p.write("app/.keep", "")
	for start, written := range map[string]string{t.TempDir(): "shot.png", filepath.Join(p.dir, "app"): "app/shot.png"} {
		p.env = []string{"START_IN=" + start}
		_, results := p.viaMCP(toolCall{"screenshot", []byte(`{"output": "shot.png"}`)})
		if got := results[0].Content[0].Text; got != filepath.Join(p.dir, written) {
			t.Errorf("started in %s: %s", start, got)
		}
	}
}

// The race detector, which suite consults, is this test's main check.
func TestCommandsOfOneSessionMayOverlap(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	server := p.startServer()
	p.show(`<button onclick="document.body.prepend(this.cloneNode(true))">More</button>` + strings.Repeat(`<li>Row <a href=#>Open</a>`, 300))
	var all sync.WaitGroup
	for range 6 {
		for command, body := range map[string]string{"state": `{"full": true}`, "act": `{"actions": ["click:button >> nth=0"]}`, "find": `{"text": "Row"}`} {
			all.Go(func() {
				if status, reply := server.ask(t.Context(), "POST /sessions/default/"+command, body); status != http.StatusOK {
					t.Errorf("%s: %d %.500s", command, status, reply)
				}
			})
		}
	}
	all.Wait()
	p.expect(0, "7", "eval", "document.querySelectorAll('button').length")
}
