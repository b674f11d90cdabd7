package command

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"os"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/internal/config"
	"agent-browser/state"
)

// DefaultSession is the session's name where none is given.
const DefaultSession = "default"

// LargestRequest bounds a request in bytes.
const LargestRequest = 16 << 20

// Caller is what a command must know of whoever runs it, since the daemon has neither their folder nor their variables.
type Caller struct {
	Dir      string          `json:"dir"`
	Settings config.Settings `json:"settings"`
	// Environment is sent only with a command that starts processes.
	Environment []string `json:"environment,omitempty"`
}

// NewCaller describes this process.
func NewCaller() (Caller, home.Project, error) {
	dir, err := os.Getwd()
	if err != nil {
		return Caller{}, home.Project{}, fault.File(err, "read the current folder")
	}
	project := home.FindProject(dir)
	settings, _, err := config.Load(project, dir)
	return Caller{Dir: dir, Settings: settings, Environment: os.Environ()}, project, err
}

// Variable reads one of the caller's variables.
func (c Caller) Variable(name string) string {
	for _, variable := range c.Environment {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// Request is one command on its way to the dispatcher.
type Request struct {
	Caller
	Command string          `json:"command"`
	Session string          `json:"session"`
	Args    json.RawMessage `json:"args"`
	// JSON asks for the reply as JSON too.
	JSON bool `json:"json"`
	// Strict makes every report fail on a new error, as in a flow.
	Strict bool `json:"strict,omitempty"`
}

// Request wraps a parsed command.
func (c Caller) Request(spec Spec, command any) Request {
	args, _ := json.Marshal(command) // commands hold only plain values
	common := CommonOf(command)
	return c.RawRequest(spec, common.Session, args, common.JSON)
}

// RawRequest wraps a command's arguments as JSON.
func (c Caller) RawRequest(spec Spec, session string, args json.RawMessage, asJSON bool) Request {
	session = cmp.Or(session, c.Variable("AGENT_BROWSER_SESSION"), DefaultSession)
	if spec.Needs != NeedsDaemon {
		c.Environment = nil
	}
	return Request{Caller: c, Command: spec.Name, Session: session, Args: args, JSON: asJSON}
}

// Reply is a command's answer, ready to print.
type Reply struct {
	// Text is the result. It is empty for a failure that came without one.
	Text    string          `json:"text,omitempty"`
	JSON    json.RawMessage `json:"json,omitempty"`
	Failure *fault.Error    `json:"failure,omitempty"`
	// FailureShown means that Text already tells of the failure.
	FailureShown bool `json:"failureShown,omitempty"`
	// Warning goes to standard error.
	Warning string `json:"warning,omitempty"`
}

// Runner runs commands: through the daemon, or in this process.
type Runner interface {
	Run(ctx context.Context, request Request) Reply
}

// NewReply renders a result, a failure or both.
func NewReply(session string, result Result, err error, asJSON bool) Reply {
	reply := Reply{Failure: fault.From(err)}
	if result != nil {
		reply.Text = result.Text()
		_, reply.FailureShown = result.(*state.Report)
	}
	if !asJSON {
		return reply
	}
	reply.JSON = encode(struct {
		OK      bool         `json:"ok"`
		Session string       `json:"session,omitempty"`
		Error   *fault.Error `json:"error,omitempty"`
	}{err == nil, session, reply.Failure})
	if fields := encode(result); result != nil && len(fields) > len("{}") {
		reply.JSON = append(append(reply.JSON[:len(reply.JSON)-1], ','), fields[1:]...)
	}
	return reply
}

func encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // results hold only plain values
	return bytes.TrimSpace(out.Bytes())
}

// Whole is the result and the failure as one text.
func (r Reply) Whole() string {
	parts := []string{r.Text}
	if r.Failure != nil && !r.FailureShown {
		parts = append(parts, state.FailureLines(r.Failure)...)
	}
	return strings.TrimSpace(strings.Join(append(parts, r.Warning), "\n"))
}

// Message is the result of a command that has only a line to say.
type Message struct {
	Message string `json:"message"`
}

// Text returns the line.
func (m Message) Text() string { return m.Message }

// listOr writes a line for each item, or says that there are none.
func listOr[T any](none string, items []T, line func(T) string) string {
	if len(items) == 0 {
		return none
	}
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = text.OneLine(line(item))
	}
	return strings.Join(lines, "\n")
}

// Err is the failure as an error, or nil.
func (r Reply) Err() error {
	if r.Failure == nil {
		return nil
	}
	return r.Failure
}
