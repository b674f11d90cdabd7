package direct

import (
	"cmp"
	"context"

	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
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
	var refused error
	if t.Output != "" {
		path := home.Resolve(c.Dir, t.Output)
		if refused = files.Write(path, archive); refused == nil {
			return &traceFile{File: path}, nil
		}
	}
	// A trace cannot be had again, so it is kept even when the file that was asked for cannot be written.
	dir, err := c.Host.Project.PrivateDir("traces")
	if err != nil {
		return nil, cmp.Or(refused, err)
	}
	path, err := files.WriteDated(dir, ".zip", archive, keptTraces)
	if err != nil {
		return nil, cmp.Or(refused, err)
	}
	return &traceFile{File: path}, refused
}
