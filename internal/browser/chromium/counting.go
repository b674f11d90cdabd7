package chromium

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"strconv"
	"time"

	"agent-browser/internal/browser/cdp"
	"agent-browser/internal/coverage"
	"agent-browser/internal/page"
)

// A page that is too busy to give its counts must still be able to leave.
const leavingLimit = time.Second

var blockCounts = object{"callCount": true, "detailed": true}

// Counter follows the code that a browser context runs. Its methods must not wait for the browser.
type Counter interface {
	Parsed(t *Target, script Script)
	// Threw gets the stack of an uncaught exception.
	Threw(t *Target, stack []Place)
	// Leaving says that the target's document, and with it its counts, may be about to go. It is held back until the channel, unless that is nil, is closed.
	Leaving(t *Target) <-chan struct{}
	// Left says that its scripts have gone.
	Left(t *Target)
}

// Place is a frame of a stack.
type Place struct {
	ScriptID                 int `json:"scriptId,string"`
	LineNumber, ColumnNumber int
}

// Counts are those of one script.
type Counts struct {
	ScriptID  int `json:"scriptId,string"`
	URL       string
	Functions []coverage.Function
}

// Count has a context's first tab, and all of its later targets, count the code that they compile from now on, until life ends.
func (t *Target) Count(ctx, life context.Context, counter Counter) error {
	t.browser.counters.Store(t.context, counter)
	context.AfterFunc(life, func() { t.browser.counters.Delete(t.context) })
	t.startCounting()
	// A navigation would overtake the commands that are still on their way.
	return t.do(ctx, "Profiler.enable", nil)
}

func (t *Target) counter() Counter {
	if counter, ok := t.browser.counters.Load(t.context); ok {
		return counter.(Counter)
	}
	return nil
}

// CountedIn is the target that has this one's counts. Counters belong to a process, so a popup that started or stopped them would wipe its opener's.
func (t *Target) CountedIn() *Target { return cmp.Or(t.opener, t) }

func (t *Target) startCounting() {
	if t.counter() == nil || t.counting.Swap(true) {
		return
	}
	if t.opener == nil {
		t.setUp("Profiler.enable", nil, nil)
		t.setUp("Profiler.startPreciseCoverage", blockCounts, nil)
	}
	// The debugger names the scripts, and keeps code that was compiled without counters from being used again.
	t.setUp("Debugger.enable", nil, nil)
	// Only our own scripts may pause the page.
	t.setUp("Debugger.setBlackboxPatterns", object{"patterns": []string{"^(?!" + regexp.QuoteMeta(page.ScriptURL) + ")"}, "skipAnonymous": true}, nil)
	if t.Kind == Tab {
		t.setUp("Page.addScriptToEvaluateOnNewDocument", object{"source": page.LeavingScript(), "worldName": page.World}, nil)
	}
}

// onCountedEvent passes on what concerns the counter. Others may need the event too.
func (t *Target) onCountedEvent(m cdp.Message) {
	if !t.counting.Load() {
		return
	}
	if m.Method == "Debugger.paused" {
		go t.usePause(cdp.Decode[pause](m.Params))
	}
	counter := t.counter()
	switch {
	case counter == nil:
	case m.Method == "Debugger.scriptParsed":
		script := cdp.Decode[Script](m.Params)
		t.live.Store(script.ScriptID, script)
		counter.Parsed(t, script)
	case m.Method == "Runtime.exceptionThrown":
		counter.Threw(t, cdp.Decode[struct {
			ExceptionDetails struct{ StackTrace struct{ CallFrames []Place } }
		}](m.Params).ExceptionDetails.StackTrace.CallFrames)
	case m.Method == "Page.loadEventFired" && t.Kind == Tab && t.opener == nil:
		go t.weighHeap()
	case m.Method == "Runtime.executionContextsCleared":
		t.live.Clear()
		counter.Left(t)
	}
}

type pause struct {
	CallFrames []struct {
		FunctionName string
		This         RemoteObject
	}
}

func (t *Target) usePause(paused pause) {
	defer t.send("Debugger.resume", nil)
	if len(paused.CallFrames) > 0 && paused.CallFrames[0].FunctionName == page.ArrivingFunction {
		t.freeOldDocuments(paused.CallFrames[0].This.ObjectID)
	} else {
		t.leaving(context.Background())
	}
}

// leaving lets the counter ask for the counts. Once a navigation has begun, the browser passes no more commands to the old document.
func (t *Target) leaving(ctx context.Context) {
	counter := t.counter()
	if counter == nil {
		return
	}
	var asked []<-chan struct{}
	for _, inner := range t.browser.targets(func(other *Target) bool { return other == t || other.tab == t && other.Kind != ServiceWorker }) {
		if answered := counter.Leaving(inner); answered != nil {
			asked = append(asked, answered)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, leavingLimit)
	defer cancel()
	for _, answered := range asked {
		select {
		case <-answered:
		case <-ctx.Done():
		}
	}
}

// TakeCounts asks for what has run in the target's process since the last call. Then must not wait, and gets nothing from a target that has gone.
func (t *Target) TakeCounts(then func(counts func() []Counts)) {
	t.browser.conn.Send(t.session, "Profiler.takePreciseCoverage", cdp.Params(nil), func(m cdp.Message) {
		result, _ := m.Outcome()
		result = append(json.RawMessage{}, result...)
		then(func() []Counts { return cdp.Decode[struct{ Result []Counts }](result).Result })
	})
}

// ReadScript asks for a script's text, and returns a function that waits for it.
func (t *Target) ReadScript(id int) func(context.Context) (string, error) {
	pending := t.post("Debugger.getScriptSource", object{"scriptId": strconv.Itoa(id)})
	return func(ctx context.Context) (string, error) {
		result, err := pending.Wait(ctx)
		return cdp.Decode[struct{ ScriptSource string }](result).ScriptSource, err
	}
}
