package command

import (
	"context"

	"agent-browser/internal/home"
	"agent-browser/internal/terminal"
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
	// Specs lists every command, the Local ones included.
	Specs []Spec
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
