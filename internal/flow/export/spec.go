// Package export writes a @playwright/test spec. Each action and command adds its own statements to it.
package export

import (
	_ "embed"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/flow/format"
)

//go:embed src/helpers.mjs
var helperSource string

// ErrNoEqual refuses a line.
var ErrNoEqual = errors.New("Playwright has no equal of it") //nolint:staticcheck // it begins with a name

// Line is a command that can be exported. One that is not is refused with ErrNoEqual.
type Line interface {
	Export(s *Spec) error
}

// Spec is a spec being written.
type Spec struct {
	// FlowDir is where the flow's relative paths start, and Dir where the spec's do.
	FlowDir, Dir string
	// Timeout is that of the line being written.
	Timeout time.Duration
	// HasTouch means that the flow runs on a device with a touch screen.
	HasTouch bool

	body []string
	// options are those of test.use.
	options []string
	// answers are those that the flow gives to dialogs, in order.
	answers []string
}

// Add adds a statement.
func (s *Spec) Add(statement string, args ...any) {
	s.body = append(s.body, "  "+fmt.Sprintf(statement, args...)+";")
}

// Use sets options of the test's one browser context. After the first statement, it refuses any that are new.
func (s *Spec) Use(options ...string) error {
	for _, option := range options {
		if slices.Contains(s.options, option) {
			continue
		}
		if len(s.body) > 0 {
			return errors.New("a Playwright test has one context, so only the first open may set a device, locale, time zone or login")
		}
		s.options = append(s.options, option)
	}
	return nil
}

// AnswerDialog adds the answer to the next dialog, as an expression.
func (s *Spec) AnswerDialog(answer string) { s.answers = append(s.answers, answer) }

// ForgetResponses marks the start of an open or an act, which is as far as --request looks back.
func (s *Spec) ForgetResponses() {
	if len(s.body) > 0 {
		s.Add("app.responses = []")
	}
}

// Goto loads a page. A path is left for Playwright's baseURL to complete.
func (s *Spec) Goto(written string) (err error) {
	if !strings.HasPrefix(written, "/") && !strings.HasPrefix(written, format.VariableStart) {
		written, err = urls.Resolver{Dir: s.FlowDir}.Resolve(written)
	}
	s.Add("await page.goto(%s)", JS(written))
	return err
}

// Path makes one of the flow's paths start from the folder in which Playwright is taken to run.
func (s *Spec) Path(written string) string {
	return home.Relative(s.Dir, home.Resolve(s.FlowDir, written))
}

// Render returns the whole file, for a flow with that name and those allowed errors.
func (s *Spec) Render(name string, allowed []string) string {
	body := strings.Join(s.body, "\n")
	imports := "expect, test"
	if strings.Contains(strings.Join(s.options, ""), "devices[") {
		imports = "devices, " + imports
	}
	parts := []string{"// Exported from " + text.OneLine(name) + "\nimport { " + imports + ` } from "@playwright/test";`}
	if len(s.options) > 0 {
		parts = append(parts, "test.use({ "+strings.Join(s.options, ", ")+" });")
	}
	parts = append(parts, fmt.Sprintf("test(%s, async ({ page, context }) => {\n  const app = watch(context, %s, [%s]);\n%s\n  await app.expectNoErrors();\n});",
		JS(strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))), List(allowed), strings.Join(s.answers, ", "), body))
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
