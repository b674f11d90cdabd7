package loop

import (
	"context"
	"time"

	"agent-browser/internal/command"
	"agent-browser/internal/perf"
	"agent-browser/internal/report"
)

// Measuring is the flag of the commands whose steps can be timed.
type Measuring struct {
	Perf bool `json:"perf,omitempty" help:"Profile the steps, and report what was slow."`
}

func (m Measuring) measure(ctx context.Context, c *command.Call, steps func(context.Context) report.Outcome) report.Outcome {
	if !m.Perf {
		return steps(ctx)
	}
	return perf.Measure(ctx, c.Session(), steps)
}

// extraTime is what measuring may add to a command's duration.
func (m Measuring) extraTime() time.Duration {
	if !m.Perf {
		return 0
	}
	return 2 * perf.Limit
}
