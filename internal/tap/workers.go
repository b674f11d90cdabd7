package tap

import (
	"sync"

	"agent-browser/internal/cdp"
)

const resume = "Runtime.runIfWaitingForDebugger"

// workers starts a new worker once both we and Playwright listen to it. It would run as soon as either let it, and the other would miss its first requests.
type workers struct {
	mu sync.Mutex
	// paused holds them by target.
	paused map[string]*worker
}

type worker struct {
	// session is Playwright's.
	session              string
	driverReady, weReady bool
}

func (w *workers) watch(event cdp.Message) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch event.Method {
	case "Target.attachedToTarget":
		if attached := cdp.Decode[targetEvent](event.Params); attached.TargetInfo.Type == "worker" {
			w.paused[attached.TargetInfo.TargetID] = &worker{session: attached.SessionID}
		}
	case "Target.detachedFromTarget":
		delete(w.paused, cdp.Decode[struct{ TargetID string }](event.Params).TargetID)
	}
}

// markReady has mark change the first paused worker that it accepts, which starts if that leaves nobody to wait for.
func (t *Tap) markReady(mark func(target string, w *worker) bool) (found bool) {
	var start string
	t.workers.mu.Lock()
	for target, w := range t.workers.paused {
		if found = mark(target, w); found {
			if w.driverReady && w.weReady {
				start = w.session
				delete(t.workers.paused, target)
			}
			break
		}
	}
	t.workers.mu.Unlock()
	if start != "" {
		t.conn.Post(start, resume, nil)
	}
	return found
}

// holdsResume says whether it has taken over Playwright's command to start a worker.
func (t *Tap) holdsResume(command cdp.Message) bool {
	return command.Method == resume && t.markReady(func(_ string, w *worker) bool {
		w.driverReady = w.driverReady || w.session == command.SessionID
		return w.session == command.SessionID
	})
}

// Resume lets a worker run as soon as Playwright does too. It returns false for any other target, which the caller must then start.
func (t *Tap) Resume(targetID string) bool {
	return t != nil && t.markReady(func(target string, w *worker) bool {
		w.weReady = w.weReady || target == targetID
		return target == targetID
	})
}
