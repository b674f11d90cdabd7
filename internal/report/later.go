package report

import (
	"context"
	"fmt"
	"slices"
	"time"

	"agent-browser/session"
	"agent-browser/session/recent"
)

const mostTimersNamed = 3

// describeTimers says when each timer fires, and where it was set. Those of one line of code count as one.
func describeTimers(ctx context.Context, s *session.Session, timers []recent.Timer) (described []string) {
	var places []string
	for _, timer := range timers {
		place := ""
		if s.SourceFrames(ctx, &timer.Frames); len(timer.Frames) > 0 {
			place = fmt.Sprintf(" (%s:%d)", timer.Frames[0].File, timer.Frames[0].Line)
		}
		if slices.Contains(places, place) {
			continue
		}
		if places = append(places, place); len(places) <= mostTimersNamed {
			described = append(described, fmt.Sprintf("a timer fires in %.1f s%s", max(time.Until(timer.Due).Seconds(), 0.1), place))
		}
	}
	if more := len(places) - mostTimersNamed; more > 0 {
		described = append(described, fmt.Sprintf("and %d more", more))
	}
	return described
}
