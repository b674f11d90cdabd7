package recent

import (
	"slices"
	"strconv"
	"time"

	"agent-browser/internal/page"
	"agent-browser/internal/source"
)

const (
	mostLabels = 200
	// A UI scheduler renders, and may throw, a moment after the work that asked it to.
	linger = 100 * time.Millisecond
)

// LateWork is what is known of the work that steps left behind.
type LateWork struct {
	// labels holds those of the newest steps, by their numbers.
	labels map[int]string
	// cause is the label of the step whose work runs now or, unless ended is zero, ran last.
	cause string
	ended time.Time
	// timers are those that the last settling found, and reported is the last step that a report has covered.
	timers   []Timer
	reported int
}

// Timer is a timer that a step left running.
type Timer struct {
	Due time.Time
	// Frames say where it was set.
	Frames []source.Frame

	step int
}

// BeginStep remembers a step's label.
func (l *LateWork) BeginStep(step int, label string) {
	if l.labels == nil {
		l.labels = map[int]string{}
	}
	l.labels[step] = label
	delete(l.labels, step-mostLabels)
	// A page that navigates or stalls may never say that its late work has ended.
	l.cause = ""
}

// OnNotice takes the number of the step whose work has begun to run, or 0 once it has ended.
func (l *LateWork) OnNotice(text string) {
	if step, _ := strconv.Atoi(text); step != 0 {
		l.cause, l.ended = l.labels[step], time.Time{}
	} else {
		l.ended = time.Now()
	}
}

// Cause is the label of the step whose late work ran last, or "". It also says whether that still runs, and whether it may yet have effects.
func (l *LateWork) Cause() (label string, runs, lingers bool) {
	return l.cause, l.cause != "" && l.ended.IsZero(), time.Since(l.ended) < linger
}

// SetTimers replaces the timers that are known to be running.
func (l *LateWork) SetTimers(running []page.LateTimer) {
	l.timers = nil
	for _, timer := range running {
		_, frames := source.Split(timer.Stack)
		l.timers = append(l.timers, Timer{time.Now().Add(time.Duration(timer.FiresIn) * time.Millisecond), frames, timer.Step})
	}
}

// TakeTimers returns those of the steps since the last report, the soonest first.
func (l *LateWork) TakeTimers(lastStep int) []Timer {
	timers := slices.DeleteFunc(l.timers, func(timer Timer) bool { return timer.step <= l.reported })
	l.timers, l.reported = nil, lastStep
	slices.SortFunc(timers, func(a, b Timer) int { return a.Due.Compare(b.Due) })
	return timers
}
