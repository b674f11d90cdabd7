package command

import (
	"cmp"
	"context"
	"strings"
	"time"

	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
)

const (
	traceLimit = 2 * time.Minute
	keptTraces = 20
)

// TraceStart begins a Playwright trace.
type TraceStart struct {
	Common
}

// Run implements Command.
func (*TraceStart) Run(ctx context.Context, c *Call) (Result, error) {
	ctx, cancel := c.deadline(ctx, callLimit)
	defer cancel()
	if err := c.view().StartTrace(ctx); err != nil {
		return nil, err
	}
	return Message{"tracing"}, nil
}

// TraceStop ends it, and writes it where only the user can read it.
type TraceStop struct {
	Output string `short:"o" placeholder:"FILE" json:"output,omitempty" help:"Default: a dated file in .agent-browser/traces."`
	Common
}

type traceFile struct {
	File string `json:"file"`
	Note string `json:"note,omitempty"`
}

func (t traceFile) Text() string {
	return strings.TrimSpace(t.File + "\nIt holds secrets. View it with `npx playwright show-trace`.\n" + t.Note)
}

// Run implements Command.
func (t *TraceStop) Run(ctx context.Context, c *Call) (Result, error) {
	ctx, cancel := c.deadline(ctx, traceLimit)
	defer cancel()
	archive, err := c.view().StopTrace(ctx)
	if err != nil {
		return nil, err
	}
	var refused error
	if t.Output != "" {
		path := home.Resolve(c.Dir, t.Output)
		if refused = files.Write(path, archive); refused == nil {
			return traceFile{File: path}, nil
		}
	}
	// A trace cannot be had again, so it is kept even when the file that was asked for cannot be written.
	dir, err := c.project().PrivateDir("traces")
	if err != nil {
		return nil, cmp.Or(refused, err)
	}
	path, err := files.WriteDated(dir, ".zip", archive, keptTraces)
	if err != nil {
		return nil, cmp.Or(refused, err)
	}
	return traceFile{File: path}, refused
}
