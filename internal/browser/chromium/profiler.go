package chromium

import (
	"cmp"
	"context"
	"errors"

	"agent-browser/internal/browser/cdp"
	"agent-browser/internal/page"
)

const samplingMicroseconds = 500

// Profile is what a tab's main thread did, since the profiler started or the last document came.
type Profile struct {
	Nodes []ProfileNode
	// Samples holds the ID of the node that was running at each moment. TimeDeltas holds the µs since the one before.
	Samples    []int
	TimeDeltas []float64
	// StartTime is in µs since the document's navigation began.
	StartTime float64
	Renders   page.Renders `json:"-"`
}

// ProfileNode is a function, as called from one stack.
type ProfileNode struct {
	ID        int
	Children  []int
	CallFrame struct {
		FunctionName, URL string
		// These count from 0.
		LineNumber, ColumnNumber int
	}
}

// Profiler samples a tab's scripts, and counts the renders of its components.
type Profiler struct {
	target *Target
	script string
}

// StartProfiler goes on through navigations. The result must be stopped.
func (t *Target) StartProfiler(ctx context.Context) (*Profiler, error) {
	added, err := call[struct{ Identifier string }](ctx, t, "Page.addScriptToEvaluateOnNewDocument", object{"source": page.RendersScript(), "runImmediately": true})
	if err != nil {
		return nil, err
	}
	p := &Profiler{t, added.Identifier}
	// The domain stays enabled, since disabling it would also end the collection of coverage.
	err = awaitAll(ctx, t.post("Profiler.enable", nil), t.post("Profiler.setSamplingInterval", object{"interval": samplingMicroseconds}), t.post("Profiler.start", nil))
	if err != nil {
		p.Stop()
		return nil, err
	}
	return p, nil
}

// Stop ends the work at once, also in a page that cannot answer now. The function that it returns waits for the result.
func (p *Profiler) Stop() func(context.Context) (Profile, error) {
	t := p.target
	t.send("Page.removeScriptToEvaluateOnNewDocument", object{"identifier": p.script})
	stopped := t.post("Profiler.stop", nil)
	counted := t.post("Runtime.evaluate", object{"expression": page.StopRendersScript, "returnByValue": true, "silent": true})
	return func(ctx context.Context) (Profile, error) {
		sampled, stopErr := stopped.Wait(ctx)
		renders, countErr := counted.Wait(ctx)
		origin, err := t.navigationStart(ctx)
		profile := cdp.Decode[struct{ Profile Profile }](sampled).Profile
		profile.Renders = cdp.Decode[struct{ Result struct{ Value page.Renders } }](renders).Result.Value
		profile.StartTime -= origin
		return profile, cmp.Or(stopErr, countErr, err)
	}
}

// navigationStart is when the document's clock began, in the profiler's µs.
func (t *Target) navigationStart(ctx context.Context) (float64, error) {
	// The browser lets the request for metrics overtake others, so this one has to be answered first.
	if err := t.do(ctx, "Performance.enable", nil); err != nil {
		return 0, err
	}
	defer t.send("Performance.disable", nil)
	reply, err := call[struct {
		Metrics []struct {
			Name  string
			Value float64
		}
	}](ctx, t, "Performance.getMetrics", nil)
	for _, metric := range reply.Metrics {
		if metric.Name == "NavigationStart" {
			return metric.Value * 1e6, nil
		}
	}
	return 0, cmp.Or(err, errors.New("the browser did not say when the page began to load"))
}
