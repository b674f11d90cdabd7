package session

import (
	"context"
	"os"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/fault"
)

// StartTrace begins a Playwright trace.
func (s *Session) StartTrace(ctx context.Context) error {
	if s.tracing {
		return fault.New(fault.Usage, "a trace is already being recorded").WithHint("end it with `agent-browser trace stop`")
	}
	s.wakeDriver(ctx)
	err := s.do(ctx, func() error {
		return s.lease.context.Tracing().Start(playwright.TracingStartOptions{Screenshots: new(true), Snapshots: new(true)})
	})
	s.tracing = err == nil
	return err
}

// StopTrace ends the trace, and returns it as a zip archive.
func (s *Session) StopTrace(ctx context.Context) ([]byte, error) {
	if !s.tracing {
		return nil, fault.New(fault.NotFound, "no trace is being recorded").WithHint("begin one with `agent-browser trace start`")
	}
	s.tracing = false
	return race(ctx, s, nil, func() (archive []byte, err error) {
		err = withTempFile(s.tempDir, nil, func(path string) error {
			if err := s.lease.context.Tracing().Stop(path); err != nil {
				return err
			}
			archive, err = os.ReadFile(path)
			return err
		})
		return archive, err
	})
}
