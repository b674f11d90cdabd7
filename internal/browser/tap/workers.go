package tap

import (
	"slices"
	"sync"

	"agent-browser/internal/browser/cdp"
)

const resume = "Runtime.runIfWaitingForDebugger"

// workers starts a new worker once both we and Playwright listen to it. It would run as soon as either let it, and the other would miss its first requests.
type workers struct {
	mu     sync.Mutex
	paused []*worker
}

type worker struct {
	// session is Playwright's.
	target, session string
	// oneReady means that either we or Playwright have let it run.
	oneReady bool
}

func (w *workers) watch(event cdp.Message) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch event.Method {
	case "Target.attachedToTarget":
		if attached := cdp.Decode[targetEvent](event.Params); attached.TargetInfo.Type == "worker" {
			w.paused = append(w.paused, &worker{target: attached.TargetInfo.TargetID, session: attached.SessionID})
		}
	case "Target.detachedFromTarget":
		gone := cdp.Decode[targetEvent](event.Params).SessionID
		w.paused = slices.DeleteFunc(w.paused, func(each *worker) bool { return each.session == gone })
	}
}

// markReady notes that one side lets a paused worker run, and starts it if the other has already.
func (t *Tap) markReady(is func(*worker) bool) (found bool) {
	w := &t.workers
	w.mu.Lock()
	at := slices.IndexFunc(w.paused, is)
	start := ""
	switch {
	case at < 0:
	case w.paused[at].oneReady:
		start = w.paused[at].session
		w.paused = slices.Delete(w.paused, at, at+1)
	default:
		w.paused[at].oneReady = true
	}
	w.mu.Unlock()
	if start != "" {
		t.conn.Post(start, resume, nil)
	}
	return at >= 0
}

// holdsResume says whether it has taken over Playwright's command to start a worker.
func (t *Tap) holdsResume(command cdp.Message) bool {
	return command.Method == resume && t.markReady(func(w *worker) bool { return w.session == command.SessionID })
}

// Resume lets a worker run as soon as Playwright does too. It returns false for any other target, which the caller must then start.
func (t *Tap) Resume(targetID string) bool {
	return t != nil && t.markReady(func(w *worker) bool { return w.target == targetID })
}
