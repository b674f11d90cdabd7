// Package export writes a @playwright/test spec. Each action and command adds its own statements to it.
// They call the support code in src, which finds targets and waits with the page scripts that a flow uses.
package export

import (
	_ "embed"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/flow/format"
	"agent-browser/internal/page"
)

//go:generate go run agent-browser/internal/dev/bundle readable src/main.ts generated/support.js
//go:embed generated/support.js
var supportBundle string

// DefaultSession is the session of a line that names none.
const DefaultSession = "default"

// ErrNoEqual refuses a line.
var ErrNoEqual = errors.New("Playwright has no equivalent") //nolint:staticcheck // it begins with a name

// Line is a command that can be exported. One that is not is refused with ErrNoEqual.
type Line interface {
	Export(s *Spec) error
}

// Session is one browser context of a spec.
type Session struct {
	Name string
	// Options are properties of a JavaScript object.
	Options []string
	// HasTouch means that it runs on a device with a touch screen.
	HasTouch bool
	// HasPage means that a line has opened something in it.
	HasPage bool
	// Mocks are the patterns that its lines have mocked.
	Mocks []string
}

// Spec is a spec being written.
type Spec struct {
	// FlowDir is where the relative paths of the line being written start, and Dir where the spec's do.
	FlowDir, Dir string
	// BaseURL is empty where Playwright's own is to be used.
	BaseURL string
	// Session is that of the line being written.
	*Session

	sessions   []*Session
	body       []string
	statements []string
}

// NewSession declares a session, under a name that no other has.
func (s *Spec) NewSession(name string, options ...string) *Session {
	unique := name
	for n := 2; slices.ContainsFunc(s.sessions, func(other *Session) bool { return other.Name == unique }); n++ {
		unique = fmt.Sprint(name, " ", n)
	}
	s.sessions = append(s.sessions, &Session{Name: unique, Options: options})
	return s.sessions[len(s.sessions)-1]
}

// Add adds a statement to the line being written. It may use app, page and context.
func (s *Spec) Add(statement string, args ...any) {
	s.statements = append(s.statements, fmt.Sprintf(statement, args...)+";")
}

// Call adds a call to one of app's functions.
func (s *Spec) Call(name string, arguments ...string) {
	s.Add("await app.%s(%s)", name, strings.Join(arguments, ", "))
}

// EndLine makes a step of the statements that have been added. Its timeout is 0 for the default.
func (s *Spec) EndLine(title string, timeoutMS int64) {
	code, options, tools := strings.Join(s.statements, "\n    "), []string{}, []string{}
	for _, tool := range []string{"app", "context", "page"} {
		if strings.Contains(code, tool+".") {
			tools = append(tools, tool)
		}
	}
	if s.Name != DefaultSession {
		options = append(options, "session: "+JS(s.Name))
	}
	if timeoutMS > 0 {
		options = append(options, fmt.Sprint("timeout: ", timeoutMS))
	}
	last := ""
	if len(options) > 0 {
		last = ", { " + strings.Join(options, ", ") + " }"
	}
	s.body, s.statements = append(s.body, fmt.Sprintf("await line(%s, async ({ %s }) => {\n    %s\n  }%s);", JS(title), strings.Join(tools, ", "), code, last)), nil
}

// Close ends a session. Another can start from a login that is kept.
func (s *Spec) Close(session *Session, keepsLogin bool) {
	s.body = append(s.body, fmt.Sprintf("await close(%s%s);", JS(session.Name), map[bool]string{true: ", { keepLogin: true }"}[keepsLogin]))
}

// Use sets options of the session's context. Once that has a page, it refuses any that are new.
func (s *Spec) Use(options ...string) error {
	for _, option := range options {
		if slices.Contains(s.Options, option) {
			continue
		}
		if s.HasPage {
			return errors.New("only a session's first open may set a device, locale, time zone or login")
		}
		s.Options = append(s.Options, option)
	}
	return nil
}

// URL writes an address as an expression. A path is left for the base URL to complete.
func (s *Spec) URL(written string) (expression string, err error) {
	if strings.IndexAny(written, "/?#"+format.VariableStart) != 0 {
		written, err = urls.Resolver{Dir: s.FlowDir}.Resolve(written)
	}
	return JS(written), err
}

// Path makes one of the flow's paths start from the folder in which Playwright is taken to run.
func (s *Spec) Path(written string) string {
	return home.Relative(s.Dir, home.Resolve(s.FlowDir, written))
}

// Render returns the file for a flow with that name. It imports Support from a module, or holds it if none is named.
func (s *Spec) Render(name, supportModule string) string {
	var lines []string
	for _, session := range s.sessions {
		if len(session.Options) > 0 {
			lines = append(lines, fmt.Sprintf("session(%s, { %s });", JS(session.Name), strings.Join(session.Options, ", ")))
		}
	}
	body, imports, use := strings.Join(append(lines, s.body...), "\n  "), "test", `browserName: "chromium"`
	if strings.Contains(body, "...devices[") {
		imports = "devices, test"
	}
	if s.BaseURL != "" {
		use += ", baseURL: " + JS(s.BaseURL)
	}
	head, tail := "// Exported from "+text.OneLine(name)+"\nimport { "+imports+` } from "@playwright/test";`, "\n\n"+supportComment+support()
	if supportModule != "" {
		head, tail = head+"\nimport { support } from "+JS(supportModule)+";", ""
	}
	title := JS(strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)))
	return fmt.Sprintf("%s\n\nconst { flow, variable } = support(test);\ntest.use({ %s });\n\ntest(%s, flow(async ({ session, line, close }) => {\n  %s\n}));%s", head, use, title, body, tail)
}

const supportComment = "// Written by `agent-browser flow export`. It finds targets, waits and judges errors as a flow does, and is not meant to be edited.\n"

// Support is the module that specs share.
func Support() string {
	return "// @ts-nocheck\n/* eslint-disable */\n" + supportComment + "export " + support() + "\n"
}

func support() string {
	scripts := fmt.Sprintf("const pageScripts = {\n  hook: %s,\n  agent: %s,\n  upload: %s,\n};", literal(page.HookScript()), literal(page.AgentScript()), literal(page.WatchUploadFunction()))
	return "function support(test) {\n" + supportBundle + scripts + "\nreturn library.create(test);\n}"
}
