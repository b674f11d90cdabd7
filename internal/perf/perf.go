// Package perf measures a command's steps: how soon the page painted, what kept it busy, what moved, and what rendered.
package perf

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser/chromium"
	"agent-browser/internal/finding"
	"agent-browser/internal/page"
	"agent-browser/internal/report"
	"agent-browser/internal/source"
	"agent-browser/session"
	"agent-browser/wait"
)

const (
	// Limit is the time for each of starting and ending a measurement.
	Limit          = 10 * time.Second
	mostComponents = 8
)

// Measure runs steps in real time and with an empty HTTP cache. They run also where they cannot be measured, and the outcome then says why.
func Measure(ctx context.Context, s *session.Session, steps func(context.Context) report.Outcome) report.Outcome {
	m := &measurement{session: s, lastRequest: s.LastRequestID()}
	err := m.begin(ctx)
	outcome := steps(wait.InRealTime(ctx))
	if err == nil {
		outcome.Perf, err = m.end(ctx)
	}
	if err != nil {
		outcome.Perf = &report.Perf{NotMeasured: fault.From(err).Message}
	}
	return outcome
}

type measurement struct {
	session      *session.Session
	tab          *session.Tab
	lastRequest  int
	stopProfiler func(context.Context) (chromium.Profile, error)
}

func (m *measurement) timer(ctx context.Context) (*session.Document, *page.TimingCalls, error) {
	top, err := m.tab.Document(ctx)
	if err == nil {
		// The first call gives a blank page its agent.
		err = top.NextChange(ctx, 0)
	}
	if err != nil {
		return nil, nil, err
	}
	return top, top.TimingCalls(), top.Load(ctx, "audit", page.AuditScript())
}

func (m *measurement) begin(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, Limit)
	defer cancel()
	if m.tab, err = m.session.Current(); err != nil {
		return err
	}
	_, timer, err := m.timer(ctx)
	if err != nil {
		return err
	}
	m.session.Cache.Empty(ctx)
	// Starting the profiler is a long task itself, so the timing begins after it.
	if m.stopProfiler, err = m.tab.StartProfiler(ctx); err != nil {
		return err
	}
	if err = timer.BeginTiming(ctx); err != nil {
		_, _ = m.stopProfiler(ctx) // the first failure is the one to tell
	}
	return err
}

func (m *measurement) end(ctx context.Context) (*report.Perf, error) {
	ctx, cancel := context.WithTimeout(ctx, Limit)
	defer cancel()
	var timing page.Timing
	top, timer, err := m.timer(ctx)
	if err == nil {
		timing, err = timer.EndTiming(ctx)
	}
	profile, stopErr := m.stopProfiler(ctx)
	if err = cmp.Or(err, stopErr); err != nil {
		return nil, err
	}
	if current, _ := m.session.Current(); current != m.tab {
		return nil, fault.New(fault.Usage, "the steps ended in another tab")
	}
	dev, _ := m.tab.DevServer()
	perf := &report.Perf{Development: profile.Renders.IsDevelopment || dev.Document != "", Renders: m.ownComponents(ctx, profile.Renders.Components)}
	perf.LongTasks, perf.Hottest = longTasks(profile, timing.LongTasks, func(frames ...*[]source.Frame) { m.session.SourceFrames(ctx, frames...) })
	if timing.HadInput {
		perf.NextPaint = &report.NextPaint{Event: timing.SlowestInput, Millis: millis(timing.NextPaint)}
	}
	if timing.IsLoad {
		perf.Load = &report.Load{FirstPaint: millis(timing.FirstPaint), LargestPaint: millis(timing.LargestPaint), Bytes: m.bytesByType()}
		if timing.Largest != nil {
			perf.Load.Largest = finding.Name(*timing.Largest) + placeOf(ctx, top, *timing.Largest)
		}
	}
	if perf.ShiftScore = math.Round(timing.ShiftScore*1000) / 1000; perf.ShiftScore > 0 {
		for _, shift := range timing.Shifts {
			perf.Shifts = append(perf.Shifts, finding.Name(shift.Element)+" moved "+distance(shift.By)+placeOf(ctx, top, shift.Element))
		}
	}
	return perf, nil
}

func millis(exact float64) int { return int(math.Round(exact)) }

func placeOf(ctx context.Context, d *session.Document, element page.Named) string {
	if place := finding.SourceOf(ctx, session.Element{Document: d, ID: element.ID}); place != "" {
		return " (" + place + ")"
	}
	return ""
}

func distance(by page.Point) string {
	pixels, back, forth := by.Y, "up", "down"
	if math.Abs(by.X) > math.Abs(by.Y) {
		pixels, back, forth = by.X, "left", "right"
	}
	if pixels < 0 {
		return fmt.Sprintf("%.0fpx %s", -pixels, back)
	}
	return fmt.Sprintf("%.0fpx %s", pixels, forth)
}

// bytesByType counts what the tab's document has loaded, the most first.
func (m *measurement) bytesByType() []report.Transfer {
	byType, document := map[string]report.Transfer{}, m.tab.Location().Document
	for _, request := range m.session.RequestsSince(m.lastRequest) {
		if kind := strings.ToLower(request.Type); request.Document == document && request.Bytes > 0 {
			byType[kind] = report.Transfer{Type: kind, Requests: byType[kind].Requests + 1, Bytes: byType[kind].Bytes + request.Bytes}
		}
	}
	return slices.SortedFunc(maps.Values(byType), func(a, b report.Transfer) int { return cmp.Or(b.Bytes-a.Bytes, strings.Compare(a.Type, b.Type)) })
}

// ownComponents leaves out those that a library renders inside its own. A framework that tells no places leaves them all.
func (m *measurement) ownComponents(ctx context.Context, all []page.Rendered) (own []report.Renders) {
	tellsPlaces := slices.ContainsFunc(all, func(c page.Rendered) bool { return c.File+c.Stack != "" })
	for _, component := range all {
		var used []source.Frame
		// The first frame is React's own, and the second made the element.
		if _, frames := source.Split(component.Stack); len(frames) > 1 {
			used = frames[1:2]
			m.session.SourceFrames(ctx, &used)
		}
		if !tellsPlaces || len(used) > 0 || component.File != "" && !source.IsLibrary(component.File) {
			own = append(own, report.Renders{Component: text.Clip(component.Name, 60), Count: component.Count})
		}
		if len(own) == mostComponents {
			break
		}
	}
	return own
}
