package command

import (
	"cmp"
	"context"
	"time"

	"agent-browser/actions"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/flow/recording"
	"agent-browser/internal/host"
	"agent-browser/internal/report"
	"agent-browser/internal/secret"
	"agent-browser/internal/target"
	"agent-browser/session"
	"agent-browser/state"
)

// Call is what a handler is given: the caller, and the session if the command needs one.
type Call struct {
	Caller
	Host *host.Host
	// SessionName is the one that the caller gave, and Slot is that session.
	SessionName string
	Slot        *host.Slot
	// Timeout is the caller's, or 0. Limit is that, or else the command's own.
	Timeout, Limit time.Duration
	// Report starts from the command's flags, and a Reporter may add to it.
	Report report.Options
	// Dispatcher runs other commands, for one that is built from them. Secrets gathers those of the sessions that they use.
	Dispatcher Runner
	Secrets    secret.Masker
	// Progress says how far a long command has got. It must not wait.
	Progress func(status string)

	commands  Registry
	spec      Spec
	size      Size
	concealed []Concealed
	// argumentSecrets are masked from now on, wherever the page repeats them.
	argumentSecrets []string
	// steps, unless it is nil, is recorded in place of the command.
	steps    []recording.Word
	onlyRead bool
}

// View is the session as the caller knows it, or nil before its browser has started.
func (c *Call) View() *state.View {
	if c.Slot == nil {
		return nil
	}
	return c.Slot.View()
}

// Session is the session's browser context.
func (c *Call) Session() *session.Session { return c.View().Session }

// RequestOf wraps another command, which the same caller is to run.
func (c *Call) RequestOf(command any) Request { return c.Request(c.commands.SpecOf(command), command) }

// Paths completes the caller's URLs.
func (c *Call) Paths() urls.Resolver {
	paths := urls.Resolver{Dir: c.Dir, Base: c.Settings.BaseURL}
	if view := c.View(); view != nil {
		paths.Current = view.Session.LastURL()
	}
	if urls.Origin(paths.Current) == "" {
		paths.Current = cmp.Or(c.InFlow.Origin, paths.Current)
	}
	return paths
}

// Runner runs steps in the session.
func (c *Call) Runner() actions.Runner {
	return actions.Runner{Session: c.Session(), View: c.View(), Paths: c.Paths(), Limit: c.Timeout}
}

// Start holds the caller's settings for a new browser context.
func (c *Call) Start() host.Start {
	limit := c.Timeout
	if limit == 0 {
		limit = host.LoginLimit
	}
	return host.Start{IdleLimit: time.Duration(c.Settings.IdleTimeout) * time.Millisecond, Limit: max(limit, leastReadLimit)}
}

// Locate finds a target as it is now, without waiting for it.
func (c *Call) Locate(ctx context.Context, written string, includeHidden bool) (*state.Match, error) {
	wanted, err := target.Parse(written)
	if err != nil {
		return nil, err
	}
	defer c.View().EndStep()
	match, err := c.View().Locate(ctx, wanted, includeHidden)
	if err != nil {
		return nil, err
	}
	return &match, nil
}

// Turn runs work when no other command is using the session. Only a command with NeedsTurns calls it.
func (c *Call) Turn(ctx context.Context, work func(*state.View) error) error {
	return c.Slot.StartedTurn(ctx, c.patience(), func() error { return work(c.View()) })
}
