package driver

import (
	"context"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/fault"
)

// IsTracing says whether a trace is being recorded.
func (c *Context) IsTracing() (tracing bool) {
	c.locked(func() { tracing = c.tracing })
	return tracing
}

// StartTrace begins a Playwright trace.
func (c *Context) StartTrace(ctx context.Context) error {
	if c.IsTracing() {
		return fault.New(fault.Usage, "a trace is already being recorded").WithHint("end it with `agent-browser trace stop`")
	}
	err := c.do(ctx, func() error {
		return c.lease.Playwright.Tracing().Start(playwright.TracingStartOptions{Screenshots: new(true), Snapshots: new(true)})
	})
	c.locked(func() { c.tracing = err == nil })
	return err
}

// StopTrace ends the trace, and returns it as a zip archive.
func (c *Context) StopTrace(ctx context.Context) ([]byte, error) {
	if !c.IsTracing() {
		return nil, fault.New(fault.NotFound, "no trace is being recorded").WithHint("begin one with `agent-browser trace start`")
	}
	c.locked(func() { c.tracing = false })
	return c.readThroughFile(ctx, func(path string) error { return c.lease.Playwright.Tracing().Stop(path) })
}
