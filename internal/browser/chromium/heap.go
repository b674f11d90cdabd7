package chromium

import (
	"context"
	"sync"

	"agent-browser/internal/page"
)

const (
	// mostHeapGrowth is in bytes. To free less would take longer than it saves.
	mostHeapGrowth = 40 << 20
	// pauseGroup holds the objects that are released when a pause ends.
	pauseGroup = "backtrace"
)

// countedHeap is the memory of a tab that counts its code. V8 then keeps every document that has run, and Chromium walks all
// of that memory several times at each navigation. Only a stop of the counting lets them go, and that takes the counters out of all
// compiled code. So it is done between two documents.
type countedHeap struct {
	mu sync.Mutex
	// floor is its size when the old documents were last freed.
	floor float64
	// pauser is the script that will pause the next document, if there is one.
	pauser string
}

func (t *Target) heapSize(ctx context.Context) (float64, error) {
	usage, err := call[struct{ UsedSize, EmbedderHeapUsedSize float64 }](ctx, t, "Runtime.getHeapUsage", nil)
	return usage.UsedSize + usage.EmbedderHeapUsedSize, err
}

// weighHeap has the next document paused, if there is enough to free.
func (t *Target) weighHeap() {
	if !t.heap.mu.TryLock() {
		return
	}
	defer t.heap.mu.Unlock()
	ctx := context.Background()
	if size, err := t.heapSize(ctx); err != nil || size < t.heap.floor+mostHeapGrowth || t.heap.pauser != "" {
		return
	}
	added, _ := call[struct{ Identifier string }](ctx, t, "Page.addScriptToEvaluateOnNewDocument", object{"source": page.ArrivingScript, "worldName": page.World})
	t.heap.pauser = added.Identifier
}

// freeOldDocuments runs while a new document is paused. It needs the id of any object.
func (t *Target) freeOldDocuments(objectID string) {
	ctx, cancel := context.WithTimeout(context.Background(), leavingLimit)
	defer cancel()
	// Another tab may share the heap, and would lose its counters. So would this document if the browser held our commands back until after the pause.
	tabs := t.browser.targets(func(other *Target) bool { return other.Kind == Tab && other.context == t.context })
	if _, err := t.heapSize(ctx); err != nil || len(tabs) > 1 {
		return
	}
	t.heap.mu.Lock()
	defer t.heap.mu.Unlock()
	t.removeScript(t.heap.pauser)
	t.setUp("Profiler.stopPreciseCoverage", nil, nil)
	// This collects all garbage first. HeapProfiler.collectGarbage would wait for the pause to end.
	t.send("Runtime.queryObjects", object{"prototypeObjectId": objectID, "objectGroup": pauseGroup})
	t.setUp("Profiler.startPreciseCoverage", blockCounts, nil)
	t.heap.floor, _ = t.heapSize(context.Background())
	t.heap.pauser = ""
}
