package daemon

import (
	"slices"

	"agent-browser/internal/base/home"
	"agent-browser/internal/base/terminal"
	"agent-browser/internal/command"
	"agent-browser/internal/command/registry"
	"agent-browser/internal/verify"
)

// Served lists the commands that every interface offers.
var Served = slices.Concat(registry.Dispatched, verify.Specs)

// Surroundings are those of a caller whose commands go to the project's daemon.
func Surroundings(caller command.Caller, project home.Project, term *terminal.Terminal) command.Surroundings {
	runnerFor := func(project home.Project) command.Runner { return Client{Project: project} }
	return command.Surroundings{Caller: caller, Project: project, Terminal: term, Runner: runnerFor(project), RunnerFor: runnerFor, Commands: Served}
}
