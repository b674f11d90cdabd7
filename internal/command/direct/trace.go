package direct

import (
	"context"

	"agent-browser/internal/command"
)

const keptTraces = 20

// TraceStart begins a Playwright trace.
type TraceStart struct {
	command.Common
}

// Run implements the command.
func (*TraceStart) Run(ctx context.Context, c *command.Call) (*command.Message, error) {
	if err := c.Session().Browser.StartTrace(ctx); err != nil {
		return nil, err
	}
	return command.Say("tracing"), nil
}

// TraceStop ends it, and writes it where only the user can read it.
type TraceStop struct {
	Output string `short:"o" placeholder:"FILE" json:"output,omitempty" help:"Default: a dated file in .agent-browser/traces."`
	command.Common
}

type traceFile struct {
	File string `json:"file"`
}

func (t *traceFile) Text() string {
	return t.File + "\nIt holds secrets. View it with `npx playwright show-trace`."
}

// Run implements the command.
func (t *TraceStop) Run(ctx context.Context, c *command.Call) (*traceFile, error) {
	archive, err := c.Session().Browser.StopTrace(ctx)
	if err != nil {
		return nil, err
	}
	path, err := keep(c, archive, t.Output, "traces", ".zip", keptTraces)
	if path == "" {
		return nil, err
	}
	return &traceFile{File: path}, err
}
