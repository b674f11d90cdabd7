package environment

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser/intercept"
	"agent-browser/internal/command"
	"agent-browser/internal/flow/export"
	"agent-browser/wait"
)

const (
	largestBody  = 32 << 20
	longestDelay = 600_000
	mostMocks    = 200
)

// Mock answers requests in the server's place.
type Mock struct {
	Pattern string `arg:"" optional:"" placeholder:"PATTERN" json:"pattern,omitempty" help:"Such as 'POST /api/items' or '/api/*'."`
	Status  int    `placeholder:"N" json:"status,omitempty" help:"Respond with this status (default 200)."`
	Body    string `placeholder:"TEXT" json:"body,omitempty" help:"Respond with this body."`
	File    string `placeholder:"FILE" json:"file,omitempty" help:"Respond with this file."`
	Type    string `placeholder:"TYPE" json:"type,omitempty" help:"The response's content type (default: guessed from the body)."`
	Match   string `placeholder:"TEXT" json:"match,omitempty" help:"Only requests whose body holds this, such as a GraphQL operation's name."`
	Delay   int    `placeholder:"MS" json:"delay,omitempty" help:"Delay the response; used alone, it delays the real one."`
	Abort   bool   `json:"abort,omitempty" help:"Fail as a network error."`
	List    bool   `json:"list,omitempty" help:"List the mocks."`
	Clear   bool   `json:"clear,omitempty" help:"Remove the mock with the pattern, or all."`
	command.Common
}

func (m *Mock) answers() bool { return m.Status != 0 || m.Body != "" || m.File != "" || m.Type != "" }

// Check finds bad usage.
func (m *Mock) Check() error {
	defines := m.answers() || m.Abort || m.Delay != 0
	switch {
	case (m.List || m.Clear) && defines || m.List && m.Clear:
		return command.Usage("--list and --clear take no other mock flags").WithHint("as in: agent-browser mock --clear")
	case m.Match != "" && (m.Pattern == "" || m.List):
		return command.Usage("--match needs a pattern").WithHint("as in: agent-browser mock 'POST /graphql' --match SaveNote --status 500")
	case m.List || m.Clear || m.Pattern == "" && !defines:
		return nil
	case !defines:
		return command.Usage("the mock has no response").WithHint("add --status, --body, --file, --delay or --abort")
	case m.Body != "" && m.File != "" || m.Abort && m.answers():
		return command.Usage("the mock has two responses").WithHint("give one of --body, --file and --abort")
	case m.Status != 0 && (m.Status < 200 || m.Status > 599):
		return command.Usage("--status must be from 200 to 599").WithHint("as in --status 500")
	case m.Type != "" && !isContentType(m.Type):
		return command.Usage("%s is not a content type", text.Quote(text.Clip(m.Type, 60))).WithHint("as in --type text/csv")
	case m.Delay < 0 || m.Delay > longestDelay:
		return command.Usage("--delay must be from 0 to %d", longestDelay).WithHint("as in --delay 2000")
	}
	pattern, err := wait.ParseRequestPattern(m.Pattern)
	if err == nil && pattern.Status != "" {
		return command.Usage("a mock's pattern takes no status").WithHint("write --status %s", pattern.Status)
	}
	return err
}

func isContentType(written string) bool {
	kind, _, err := mime.ParseMediaType(written)
	return err == nil && strings.Contains(kind, "/") && !strings.ContainsFunc(written, unicode.IsControl)
}

// contentType is the type that a body is sent with.
func contentType(file string, body []byte) string {
	if json.Valid(body) && filepath.Ext(file) != ".js" && filepath.Ext(file) != ".txt" {
		return "application/json"
	}
	if intercept.IsEventStream(body) {
		return intercept.EventStream
	}
	return cmp.Or(mime.TypeByExtension(filepath.Ext(file)), http.DetectContentType(body))
}

type mockList struct {
	Mocks   []intercept.Mock `json:"mocks"`
	Cleared bool             `json:"-"`
}

func (l *mockList) Text() string {
	if l.Cleared && len(l.Mocks) == 0 {
		return "cleared; no mocks are left"
	}
	return command.ListOr("no mocks", l.Mocks, func(mock intercept.Mock) string {
		answer := fmt.Sprint(mock.Status)
		if mock.Abort {
			answer = "abort"
		} else if mock.Status == 0 {
			answer = "the server's answer"
		}
		if mock.Delay > 0 {
			answer += fmt.Sprintf(" after %d ms", mock.Delay)
		}
		if mock.Match != "" {
			mock.Pattern += " with " + text.Quote(mock.Match)
		}
		return fmt.Sprintf("%s -> %s (%s)", mock.Pattern, answer, text.Count(mock.Hits, "hit"))
	})
}

// Run implements the command.
func (m *Mock) Run(ctx context.Context, c *command.Call) (*mockList, error) {
	if !m.Clear && (m.Pattern == "" || m.List) {
		c.OnlyRead()
	} else if err := m.apply(ctx, c); err != nil {
		return nil, err
	}
	return &mockList{c.Session().Browser.Requests.Mocks(), m.Clear}, nil
}

func (m *Mock) apply(ctx context.Context, c *command.Call) error {
	requests := &c.Session().Browser.Requests
	if m.Clear {
		removed, err := requests.RemoveMocks(ctx, m.Pattern, m.Match)
		if err == nil && removed == 0 && m.Pattern != "" {
			return fault.New(fault.NotFound, "no mock has the pattern %s", text.Quote(m.Pattern)).WithHint("see `agent-browser mock --list`")
		}
		return err
	}
	if len(requests.Mocks()) >= mostMocks {
		return fault.New(fault.LimitExceeded, "the session has %d mocks, which is the limit", mostMocks).WithHint("remove some with --clear")
	}
	pattern, _ := wait.ParseRequestPattern(m.Pattern)
	mock := intercept.Mock{Pattern: m.Pattern, Match: m.Match, Method: pattern.Method, URL: pattern.URL, Body: []byte(m.Body), Delay: m.Delay, Abort: m.Abort}
	if m.File != "" {
		var err error
		if mock.Body, err = files.Read(home.Resolve(c.Dir, m.File), largestBody); err != nil {
			return fault.File(err, "read the mock's body")
		}
	}
	if m.answers() {
		mock.Status, mock.Type, mock.TypeIsGuess = cmp.Or(m.Status, http.StatusOK), cmp.Or(m.Type, contentType(m.File, mock.Body)), m.Type == ""
	}
	// A page that a dialog has frozen cannot be told to send us its requests.
	if err := c.Session().CheckNoDialog(); err != nil {
		return err
	}
	return requests.AddMock(ctx, mock)
}

// Export implements export.Line.
func (m *Mock) Export(s *export.Spec) error {
	if m.Clear && m.Pattern == "" {
		s.Add("await context.unrouteAll()")
		return nil
	}
	pattern, err := wait.ParseRequestPattern(m.Pattern)
	if err != nil || m.List || m.Clear && m.Match != "" {
		return export.ErrNoEqual
	}
	urls := "new RegExp(" + export.JS(pattern.URL.String()) + ")"
	if _, err := os.Stat(home.Resolve(s.FlowDir, m.File)); err != nil && m.File != "" {
		return err
	}
	if m.Clear && !slices.Contains(s.Mocks, urls) {
		return errors.New("no earlier mock has that pattern")
	}
	if s.Mocks = append(s.Mocks, urls); m.Clear {
		s.Add("await context.unroute(%s)", urls)
		return nil
	}
	var handler []string
	if pattern.Method != "" {
		handler = append(handler, fmt.Sprintf("if (route.request().method() !== %s) return route.fallback()", export.JS(pattern.Method)))
	}
	if m.Match != "" {
		handler = append(handler, fmt.Sprintf("if (!route.request().postData()?.includes(%s)) return route.fallback()", export.JS(m.Match)))
	}
	if m.Delay > 0 {
		handler = append(handler, fmt.Sprintf("await new Promise((done) => setTimeout(done, %d))", m.Delay))
	}
	const marked = "app.mocked.add(route.request());\n      "
	switch status := cmp.Or(m.Status, 200); {
	case m.Abort:
		handler = append(handler, marked+"await route.abort()")
	case m.File != "" && m.Type == "":
		handler = append(handler, fmt.Sprintf(marked+"await route.fulfill({ status: %d, path: %s })", status, export.JS(s.Path(m.File))))
	case m.File != "":
		handler = append(handler, fmt.Sprintf(marked+"await route.fulfill({ status: %d, contentType: %s, path: %s })", status, export.JS(m.Type), export.JS(s.Path(m.File))))
	case m.answers():
		kind, body := cmp.Or(m.Type, contentType("", []byte(m.Body))), []byte(m.Body)
		if kind == intercept.EventStream {
			body = intercept.AsEvents(body)
		}
		handler = append(handler, fmt.Sprintf(marked+"await route.fulfill({ status: %d, contentType: %s, body: %s })", status, export.JS(kind), export.JS(string(body))))
	default:
		handler = append(handler, "await route.fallback()")
	}
	s.Add("await context.route(%s, async (route) => {\n      %s;\n    })", urls, strings.Join(handler, ";\n      "))
	return nil
}
