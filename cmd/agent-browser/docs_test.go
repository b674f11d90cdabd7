package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"agent-browser/internal/flow/format"
	"agent-browser/internal/frontend/argv"
	"agent-browser/internal/frontend/cli"
)

var (
	fencedBlock   = regexp.MustCompile("(?ms)^```(sh|output)\n(.*?)^```")
	inlineCommand = regexp.MustCompile("`agent-browser ([a-z][^`]*)`")
)

func repoFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("../..", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// follow types each line of a page's sh blocks into a shell. An output block holds lines that the last one must have printed.
func (p *project) follow(page string, bugs bool) {
	pages := http.NewServeMux()
	pages.Handle("/", exampleHandler(bugs))
	pages.HandleFunc("/avatar", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><label>Picture <input type=file></label>`)
	})
	app := httptest.NewServer(pages)
	defer app.Close()
	sh, err := exec.LookPath("sh")
	if err != nil {
		p.Fatal(err)
	}
	last := ""
	for _, block := range fencedBlock.FindAllStringSubmatch(repoFile(p.T, page), -1) {
		for line := range strings.Lines(block[2]) {
			if block[1] == "output" {
				if !strings.Contains(last, line) {
					p.Errorf("%s shows %q, which is not in:\n%s", page, line, last)
				}
				continue
			}
			shell := p.command()
			shell.Path, shell.Args = sh, []string{"sh", "-c", strings.ReplaceAll(line, "localhost:3000", app.URL)}
			output, err := shell.CombinedOutput()
			if last = string(output); (err != nil) != strings.Contains(line, "# exits 1") || shell.ProcessState.ExitCode() > 1 {
				p.Fatalf("%s: %s%v\n%s", page, line, err, output)
			}
		}
	}
	if last == "" {
		p.Fatalf("%s ran nothing", page)
	}
}

func TestTheSkillRuns(t *testing.T) {
	t.Parallel()
	newProject(t).follow("skills/agent-browser/SKILL.md", false)
}

func TestTheWalkThroughRuns(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	if err := os.CopyFS(filepath.Join(p.dir, "examples"), os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	p.follow("examples/README.md", true)
	app := exampleApp(false)
	defer app.Close()
	p.env = append(p.env, "PASSWORD=password123")
	p.expect(0, "2 passed, 0 failed", "test", "examples/flows", "--base-url", app.URL)
}

func TestTheReferencesExamplesParse(t *testing.T) {
	examples := inlineCommand.FindAllStringSubmatch(repoFile(t, "skills/agent-browser/references/commands.md"), -1)
	if len(examples) < len(cli.Specs()) {
		t.Fatalf("%d examples for %d commands", len(examples), len(cli.Specs()))
	}
	for _, example := range examples {
		if _, err := argv.Parse(cli.Specs(), wordsOf(t, example[1])); err != nil {
			t.Errorf("%s: %v", example[1], err)
		}
	}
}

// wordsOf splits a command line as a flow's line is split.
func wordsOf(t *testing.T, line string) (args []string) {
	t.Helper()
	lines, err := format.Parse([]byte(line))
	if err != nil {
		t.Fatal(err)
	}
	for _, word := range lines[0].Words {
		args = append(args, word.Expand(os.Getenv))
	}
	return args
}
