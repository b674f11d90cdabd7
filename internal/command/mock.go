package command

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"path/filepath"

	"agent-browser/actions"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/session"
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
	Status  int    `placeholder:"N" json:"status,omitempty" help:"Answer with this status (default 200)."`
	Body    string `placeholder:"TEXT" json:"body,omitempty" help:"Answer with this body."`
	File    string `placeholder:"FILE" json:"file,omitempty" help:"Answer with this file."`
	Delay   int    `placeholder:"MS" json:"delay,omitempty" help:"Wait first; alone, the real server then answers."`
	Abort   bool   `json:"abort,omitempty" help:"Fail as a network error."`
	List    bool   `json:"list,omitempty" help:"List the mocks."`
	Clear   bool   `json:"clear,omitempty" help:"Remove the mock with the pattern, or all."`
	Common
}

func (m *Mock) answers() bool { return m.Status != 0 || m.Body != "" || m.File != "" }

// Check implements the dispatcher's check of usage.
func (m *Mock) Check() error {
	defines := m.answers() || m.Abort || m.Delay != 0
	switch {
	case (m.List || m.Clear) && defines || m.List && m.Clear:
		return usage("--list and --clear stand alone").WithHint("as in: agent-browser mock --clear")
	case m.List || m.Clear || m.Pattern == "" && !defines:
		return nil
	case !defines:
		return usage("the mock has no answer").WithHint("add --status, --body, --file, --delay or --abort")
	case m.Body != "" && m.File != "" || m.Abort && m.answers():
		return usage("the mock has two answers").WithHint("give one of --body, --file and --abort")
	case m.Status != 0 && (m.Status < 200 || m.Status > 599):
		return usage("--status must be from 200 to 599").WithHint("as in --status 500")
	case m.Delay < 0 || m.Delay > longestDelay:
		return usage("--delay must be from 0 to %d", longestDelay).WithHint("as in --delay 2000")
	}
	pattern, err := wait.ParseRequestPattern(m.Pattern)
	if err == nil && pattern.Status != "" {
		return usage("a mock's pattern takes no status").WithHint("write --status %s", pattern.Status)
	}
	return err
}

// ContentType is the type that a body is sent with.
func ContentType(file string, body []byte) string {
	if json.Valid(body) && filepath.Ext(file) != ".js" && filepath.Ext(file) != ".txt" {
		return "application/json"
	}
	return cmp.Or(mime.TypeByExtension(filepath.Ext(file)), http.DetectContentType(body))
}

type mockList struct {
	Mocks   []session.Mock `json:"mocks"`
	cleared bool
}

func (l mockList) Text() string {
	if l.cleared && len(l.Mocks) == 0 {
		return "cleared; no mocks are left"
	}
	return listOr("no mocks", l.Mocks, func(mock session.Mock) string {
		answer := fmt.Sprint(mock.Status)
		if mock.Abort {
			answer = "abort"
		} else if mock.Status == 0 {
			answer = "the server's answer"
		}
		if mock.Delay > 0 {
			answer += fmt.Sprintf(" after %d ms", mock.Delay)
		}
		return fmt.Sprintf("%s -> %s (%s)", mock.Pattern, answer, text.Count(mock.Hits, "hit"))
	})
}

// Run implements Command.
func (m *Mock) Run(ctx context.Context, c *Call) (Result, error) {
	ctx, cancel := c.deadline(ctx, actions.StepLimit)
	defer cancel()
	if m.Clear || m.Pattern != "" && !m.List {
		if err := m.apply(ctx, c); err != nil {
			return nil, err
		}
		c.record(m)
	}
	return mockList{append([]session.Mock{}, c.view().Mocks()...), m.Clear}, nil
}

func (m *Mock) apply(ctx context.Context, c *Call) error {
	if m.Clear {
		removed, err := c.view().RemoveMocks(ctx, m.Pattern)
		if err == nil && removed == 0 && m.Pattern != "" {
			return fault.New(fault.NotFound, "no mock has the pattern %s", text.Quote(m.Pattern)).WithHint("see `agent-browser mock --list`")
		}
		return err
	}
	if len(c.view().Mocks()) >= mostMocks {
		return fault.New(fault.LimitExceeded, "the session has %d mocks, which is the limit", mostMocks).WithHint("remove some with --clear")
	}
	pattern, _ := wait.ParseRequestPattern(m.Pattern)
	mock := session.Mock{Pattern: m.Pattern, Method: pattern.Method, URL: pattern.URL, Body: []byte(m.Body), Delay: m.Delay, Abort: m.Abort}
	if m.File != "" {
		var err error
		if mock.Body, err = files.Read(home.Resolve(c.Dir, m.File), largestBody); err != nil {
			return fault.File(err, "read the mock's body")
		}
	}
	if m.answers() {
		mock.Status, mock.Type = cmp.Or(m.Status, http.StatusOK), ContentType(m.File, mock.Body)
	}
	return c.view().AddMock(ctx, mock)
}
