package command

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"strings"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/home"
	"agent-browser/internal/config"
	"agent-browser/internal/host"
	"agent-browser/internal/profile"
)

// LargestRequest bounds a request in bytes.
const LargestRequest = 16 << 20

// Caller is what a command must know of whoever runs it, since the daemon has neither their folder nor their variables.
type Caller struct {
	Dir      string          `json:"dir"`
	Settings config.Settings `json:"settings"`
	// Environment is sent only with a command that starts processes.
	Environment []string `json:"environment,omitempty"`
	// InFlow is set by test, which runs the dispatcher in its own process.
	InFlow InFlow `json:"-"`
}

// InFlow is what a flow asks of a command beyond its arguments.
type InFlow struct {
	// StartsOnly has open make the browser context and load nothing, for the lines that come before it.
	StartsOnly bool
	// Login is what that context starts from, and Origin what a /path is relative to until a page is open.
	Login  *profile.Login
	Origin string
	// Secrets are the values of the flow's variables, which are masked even where the page shows them.
	Secrets []string
	// Ends marks the check that follows a session's last line.
	Ends bool
}

// NewCaller describes this process.
func NewCaller() (Caller, home.Project, error) {
	dir, err := os.Getwd()
	if err != nil {
		return Caller{}, home.Project{}, fault.File(err, "read the current folder")
	}
	return NewCallerIn(dir)
}

// NewCallerIn describes this process as if it ran in a folder.
func NewCallerIn(dir string) (Caller, home.Project, error) {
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
	// OnProgress, if set, is told how far a long command has got.
	OnProgress func(status string) `json:"-"`
}

// Request wraps a parsed command.
func (c Caller) Request(spec Spec, command any) Request {
	args, _ := json.Marshal(command) // commands hold only plain values
	common := CommonOf(command)
	return c.RawRequest(spec, common.Session, args, common.JSON)
}

// RawRequest wraps a command's arguments as JSON.
func (c Caller) RawRequest(spec Spec, session string, args json.RawMessage, asJSON bool) Request {
	session = cmp.Or(session, c.Variable("AGENT_BROWSER_SESSION"), host.DefaultSession)
	if spec.Needs != NeedsDaemon {
		c.Environment = nil
	}
	return Request{Caller: c, Command: spec.Name, Session: session, Args: args, JSON: asJSON}
}

// Timeout is the command's --timeout, or else the setting, or 0.
func (r Request) Timeout() time.Duration {
	var common Common
	_ = json.Unmarshal(r.Args, &common) // the dispatcher names any mistake
	return time.Duration(cmp.Or(max(common.Timeout, 0), r.Settings.Timeout)) * time.Millisecond
}

// Runner runs commands: through the daemon, or in this process.
type Runner interface {
	Run(ctx context.Context, request Request) Reply
}
