package command

import (
	"cmp"
	"context"

	"agent-browser/internal/base/home"
	"agent-browser/internal/base/terminal"
)

// Local is a command that runs in the caller's process, since it talks to the user or runs other commands.
type Local interface {
	RunLocally(ctx context.Context, here Surroundings) (Result, error)
}

// IgnoresSettings marks a command that runs even when the settings have mistakes.
type IgnoresSettings interface {
	IgnoresSettings()
}

// Refusable is a command that is told when it will not be run, so that no file of its last run is taken for this one's.
type Refusable interface {
	Refused(reason error)
}

// Surroundings are what a Local command is handed.
type Surroundings struct {
	Caller
	Project  home.Project
	Terminal *terminal.Terminal
	// Runner runs the dispatcher's commands in the project's daemon, and RunnerFor those of another project.
	Runner    Runner
	RunnerFor func(home.Project) Runner
	// Commands are those that every interface offers.
	Commands Registry
}

// In is the surroundings of a caller in another folder, with its settings as they are now.
func (s Surroundings) In(dir string) (_ Surroundings, err error) {
	s.Caller, s.Project, err = NewCallerIn(dir)
	s.Runner = s.RunnerFor(s.Project)
	return s, err
}

// Send runs one of the dispatcher's commands, in the caller's session unless one is named, and asks for JSON too.
func (s Surroundings) Send(ctx context.Context, session string, command any) Reply {
	return s.Run(ctx, s.Commands.SpecOf(command), command, session, true)
}

// RunJSON runs a command whose arguments came as JSON. A mistake in them starts no daemon.
func (s Surroundings) RunJSON(ctx context.Context, spec Spec, session string, args []byte, asJSON bool) Reply {
	command, err := spec.Decode(args)
	if err != nil {
		return NewReply(session, nil, err, true)
	}
	return s.Run(ctx, spec, command, session, asJSON)
}

// Run runs one of the Commands.
func (s Surroundings) Run(ctx context.Context, spec Spec, command any, session string, asJSON bool) Reply {
	if local, isLocal := command.(Local); isLocal {
		CommonOf(command).Session = cmp.Or(session, CommonOf(command).Session)
		result, err := local.RunLocally(ctx, s)
		return s.Bound(NewReply(session, result, err, asJSON), command)
	}
	request := s.Request(spec, command)
	request.Session, request.JSON = cmp.Or(session, request.Session), asJSON
	request.OnProgress = s.Terminal.SetStatus
	return s.Runner.Run(ctx, request)
}

// Bound keeps a Local command's reply within the budget, if the command has one.
func (s Surroundings) Bound(reply Reply, command any) Reply {
	size, hasSize := sizeOf(command)
	if !hasSize {
		return reply
	}
	dir, _ := s.Project.RuntimeDir() // bound says so if it cannot write there
	return bound(reply, "", size, s.Settings, dir)
}
