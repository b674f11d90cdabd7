package command

import (
	"cmp"
	"context"

	"agent-browser/internal/base/home"
	"agent-browser/internal/frontend/terminal"
)

// Local is a command that runs in the caller's process, since it talks to the user or runs other commands.
type Local interface {
	RunLocally(ctx context.Context, here Surroundings) (Result, error)
}

// Surroundings are what a Local command is handed.
type Surroundings struct {
	Caller
	Project  home.Project
	Terminal *terminal.Terminal
	// Runner runs commands in the project's daemon.
	Runner Runner
}

// Send runs one of the dispatcher's commands in a session, and asks for JSON too.
func (s Surroundings) Send(ctx context.Context, session, name string, command any) Reply {
	spec, _ := Lookup(name)
	request := s.Request(spec, command)
	request.Session, request.JSON = cmp.Or(session, request.Session), true
	return s.Runner.Run(ctx, request)
}

// RunJSON runs a command whose arguments came as JSON. A mistake in them starts no daemon.
func (s Surroundings) RunJSON(ctx context.Context, spec Spec, session string, args []byte, asJSON bool) Reply {
	command, err := spec.Decode(args)
	if err != nil {
		return NewReply(session, nil, err, true)
	}
	request := s.Request(spec, command)
	request.Session, request.JSON = cmp.Or(session, request.Session), asJSON
	return s.Runner.Run(ctx, request)
}

// Bound keeps a Local command's reply within the budget, if the command has one.
func (s Surroundings) Bound(reply Reply, command any) Reply {
	sized, ok := command.(hasSize)
	if !ok || sized.size().Full {
		return reply
	}
	dir, _ := s.Project.RuntimeDir() // Bound says so if it cannot write there
	return Bound(reply, "", cmp.Or(sized.size().MaxChars, s.Settings.MaxChars), dir)
}

// IgnoresSettings marks a command that runs even when the settings have mistakes.
type IgnoresSettings interface {
	IgnoresSettings()
}

// IgnoresSettings implements the interface of that name.
func (*Close) IgnoresSettings() {}

// Output is the one shared flag of a Local command.
type Output struct {
	JSON bool `json:"-" help:"Print one JSON object."`
}

func (o *Output) common() *Common { return &Common{JSON: o.JSON} }
