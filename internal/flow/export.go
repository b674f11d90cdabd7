package flow

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"agent-browser/actions"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/flow/format"
)

//go:embed src/helpers.mjs
var helperSource string

// Export prints a flow as a spec.
type Export struct {
	File    string `arg:"" placeholder:"FILE" help:"The flow."`
	BaseURL string `placeholder:"URL" help:"Write this into the spec (default: the baseURL setting, else Playwright's own)."`
	command.Output
}

type exported struct {
	Spec string `json:"spec"`
}

func (e exported) Text() string { return e.Spec }

// spec is a spec being written.
type spec struct {
	flow flow
	// dir is where the spec's relative paths start.
	dir  string
	body []string
	// context holds the options of test.use.
	context []string
	// answers are those that the flow gives to dialogs, in order.
	answers []string
	timeout int
}

// RunLocally implements command.Local.
func (e *Export) RunLocally(_ context.Context, here command.Surroundings) (command.Result, error) {
	f, mistakes := load(home.Resolve(here.Dir, e.File), here.Dir, func(name string) (string, bool) { return format.VariableStart + name + format.VariableEnd, true })
	s := &spec{flow: f, dir: here.Dir}
	if base := cmp.Or(e.BaseURL, here.Settings.BaseURL); base != "" {
		address, err := actions.Runner{Dir: here.Dir}.ResolveURL(base)
		if err != nil {
			return nil, err
		}
		s.context = append(s.context, "baseURL: "+js(address))
	}
	for _, l := range f.lines {
		s.timeout = command.CommonOf(l.Command).Timeout
		if err := s.command(l.Command); err != nil {
			mistakes = append(mistakes, fmt.Sprintf("%s:%d: %s cannot be exported: %v", f.name, l.Number, l.Spec.Name, err))
		}
	}
	if len(mistakes) > 0 {
		return nil, fault.New(fault.Usage, "%s has %s", f.name, text.Count(len(mistakes), "line")+" that cannot be exported").WithDetails(mistakes...).WithHint("change or remove them")
	}
	return exported{s.render(slices.Concat(f.allowed, here.Settings.IgnoreErrors))}, nil
}

// js writes text as a JavaScript expression, with its variables read from the environment.
func js(s string) string {
	var terms []string
	for s != "" || len(terms) == 0 {
		literal, rest, _ := strings.Cut(s, format.VariableStart)
		name, rest, isVariable := strings.Cut(rest, format.VariableEnd)
		if s = rest; literal != "" || !isVariable {
			var quoted strings.Builder
			encoder := json.NewEncoder(&quoted)
			encoder.SetEscapeHTML(false)
			_ = encoder.Encode(literal) // a string always encodes
			terms = append(terms, strings.TrimSpace(quoted.String()))
		}
		if isVariable {
			terms = append(terms, "variable("+js(name)+")")
		}
	}
	return strings.Join(terms, " + ")
}

func jsList(items []string) string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = js(item)
	}
	return "[" + strings.Join(written, ", ") + "]"
}

func (s *spec) add(statement string, args ...any) {
	s.body = append(s.body, "  "+fmt.Sprintf(statement, args...)+";")
}

// path starts from the folder in which the export was made, which is where Playwright is taken to run.
func (s *spec) path(written string) string {
	path := home.Resolve(s.flow.dir, written)
	if relative, err := filepath.Rel(s.dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

var errNoEqual = errors.New("Playwright has no equal of it") //nolint:staticcheck // it begins with a name

func (s *spec) render(allowed []string) string {
	body := strings.Join(s.body, "\n")
	imports := "expect, test"
	if strings.Contains(strings.Join(s.context, ""), "devices[") {
		imports = "devices, " + imports
	}
	parts := []string{"// Exported from " + text.OneLine(s.flow.name) + "\nimport { " + imports + ` } from "@playwright/test";`}
	if len(s.context) > 0 {
		parts = append(parts, "test.use({ "+strings.Join(s.context, ", ")+" });")
	}
	parts = append(parts, fmt.Sprintf("test(%s, async ({ page, context }) => {\n  const app = watch(context, %s, [%s]);\n%s\n  await app.expectNoErrors();\n});",
		js(strings.TrimSuffix(filepath.Base(s.flow.name), filepath.Ext(s.flow.name))), jsList(allowed), strings.Join(s.answers, ", "), body))
	// Only the helpers that the spec uses go into it.
	used := strings.Join(parts, "\n")
	for _, helper := range strings.Split(helperSource, "\nexport ")[1:] {
		declaration, _, _ := strings.Cut(helper, "(")
		if words := strings.Fields(declaration); strings.Contains(used, words[len(words)-1]+"(") {
			parts = append(parts, strings.TrimSpace(helper))
		}
	}
	return strings.Join(parts, "\n\n")
}
