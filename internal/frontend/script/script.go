// Package script runs JavaScript under Node, with the commands as methods.
package script

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/terminal"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
)

const (
	largestScript = 4 << 20
	defaultLimit  = 10 * time.Minute
)

// Specs lists the package's commands.
var Specs = command.Registry{
	command.DeclareLocal[Script]("script", "Run JavaScript under Node, with these commands as browser.*", `script -c 'return browser.eval("document.title")'`),
}

// Script runs a file, a saved script or code.
type Script struct {
	Name   string `arg:"" optional:"" placeholder:"FILE|NAME" json:"name,omitempty" help:"A file, or NAME for .agent-browser/scripts/NAME.js."`
	Code   string `short:"c" placeholder:"CODE" json:"-" help:"Run this instead."`
	Params string `placeholder:"JSON" json:"params,omitempty" help:"The script's params object."`
	List   bool   `json:"list,omitempty" help:"List the saved scripts."`
	command.Size
	command.Common

	// OnlySaved refuses a file, for a caller that has no shell.
	OnlySaved bool `kong:"-" json:"-"`
}

// Check implements the dispatcher's check of usage.
func (s *Script) Check() error {
	switch {
	case !s.List && (s.Name == "") == (s.Code == ""):
		return fault.New(fault.Usage, "script takes a file, a name or -c CODE").WithHint("see the saved ones with `agent-browser script --list`")
	case s.Params != "" && !json.Valid([]byte(s.Params)):
		return fault.New(fault.Usage, "--params is not JSON").WithHint(`as in --params '{"pages": 3}'`)
	}
	return nil
}

type saved struct {
	Name string `json:"name"`
	// About is the script's first comment.
	About string `json:"about,omitempty"`
}

type savedList struct {
	Scripts []saved `json:"scripts"`
}

func (l savedList) Text() string {
	var lines []string
	for _, script := range l.Scripts {
		lines = append(lines, text.OneLine(strings.TrimSpace(script.Name+"  "+script.About)))
	}
	return cmp.Or(strings.Join(lines, "\n"), "no scripts in .agent-browser/scripts")
}

func savedDir(project home.Project) string { return filepath.Join(project.DataDir(), "scripts") }

func listSaved(project home.Project) savedList {
	list := savedList{Scripts: []saved{}}
	entries, _ := os.ReadDir(savedDir(project)) // no folder, no scripts
	for _, entry := range entries {
		if name, isScript := strings.CutSuffix(entry.Name(), ".js"); isScript {
			content, _ := files.ReadText(filepath.Join(savedDir(project), entry.Name()), largestScript)
			first, _, _ := strings.Cut(strings.TrimSpace(string(content)), "\n")
			script := saved{Name: name}
			if strings.HasPrefix(first, "//") || strings.HasPrefix(first, "/*") {
				script.About = text.Clip(strings.Trim(first, "/* \r"), 120)
			}
			list.Scripts = append(list.Scripts, script)
		}
	}
	return list
}

func (s *Script) source(here command.Surroundings) (path, code string, err error) {
	if s.Code != "" {
		return filepath.Join(here.Dir, "[-c]"), s.Code, nil
	}
	path = home.Resolve(here.Dir, s.Name)
	if info, err := os.Stat(path); s.OnlySaved || err != nil || info.IsDir() {
		path = filepath.Join(savedDir(here.Project), strings.TrimSuffix(s.Name, ".js")+".js")
		if files.CheckName("script", s.Name) != nil || !files.Exists(path) {
			var names []string
			for _, script := range listSaved(here.Project).Scripts {
				names = append(names, script.Name)
			}
			return "", "", fault.New(fault.NotFound, "there is no script %s", text.Quote(s.Name)).WithHint("%s", text.DidYouMean(s.Name, names, "see `agent-browser script --list`"))
		}
	}
	content, err := files.ReadText(path, largestScript)
	if err != nil {
		return "", "", fault.File(err, "read the script")
	}
	return path, string(content), nil
}

type outcome struct {
	// Output is what the script printed, where that could not be streamed.
	Output string          `json:"output,omitempty"`
	Value  json.RawMessage `json:"value,omitempty"`
}

func (o outcome) Text() string {
	value := string(o.Value)
	_ = json.Unmarshal(o.Value, &value) // a string is printed as it is
	return text.Lines(value)
}

// RunLocally implements command.Local.
func (s *Script) RunLocally(ctx context.Context, here command.Surroundings) (command.Result, error) {
	if s.List {
		return listSaved(here.Project), nil
	}
	path, code, err := s.source(here)
	if err != nil {
		return nil, err
	}
	var output bytes.Buffer
	if s.JSON {
		here.Terminal = terminal.Into(&output)
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(time.Duration(s.Timeout)*time.Millisecond, defaultLimit))
	defer cancel()
	value, err := (&process{here: here, session: s.Session, reveal: s.Reveal}).run(ctx, path, code, json.RawMessage(cmp.Or(s.Params, "{}")))
	return outcome{Output: output.String(), Value: value}, err
}
