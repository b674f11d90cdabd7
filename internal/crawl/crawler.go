package crawl

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/crawl/baseline"
	"agent-browser/internal/crawl/frontier"
	"agent-browser/internal/page"
)

// A worker mostly waits for its page, so there are more of them than cores.
var mostWorkers = min(runtime.NumCPU()+1, 8)

// crawler hands out pages to workers.
type crawler struct {
	Flags
	call *command.Call
	// baseline is nil unless the pages are compared with one.
	baseline *baseline.File
	login    *login

	mu       sync.Mutex
	changed  *sync.Cond
	frontier *frontier.Frontier
	// visits has an entry for each page that has been handed out.
	visits []*visit
	// admitted counts the visits whose links the frontier has. They go in order, so that two crawls sample the same pages.
	admitted int
	// pressed counts the visits that have been handed out to have their controls pressed.
	pressed int
	busy    int
	// redo holds the tasks of workers that had to stop.
	redo []task
	// alone is the only worker that may go on, once the app has been seen to replace its tokens.
	alone *worker
	// shared holds the controls that stand on many pages, and have been pressed on one.
	shared map[string]bool
	// compiles means that the app's server builds a page when it is first asked for, which takes long.
	compiles bool
	failure  error
}

// visit is what was learnt of one page.
type visit struct {
	*frontier.Page
	done bool
	// ended is where it led, and isOwn says that no other visit stands for that page.
	ended  string
	isOwn  bool
	status int
	// reached means that the app answered with a page, which could be read.
	reached  bool
	skipped  string
	links    []page.Link
	files    []string
	nodes    []baseline.Node
	problems []Problem
	// unjudged are the controls whose writes were blocked, or that were left alone.
	unjudged []Control
	presses  int
}

type task struct {
	*visit
	presses bool
}

func newCrawler(c *command.Call, flags Flags, start string) *crawler {
	cr := &crawler{Flags: flags, call: c, frontier: frontier.New(start, cmp.Or(flags.MaxPages, defaultPages)), shared: map[string]bool{}}
	cr.changed = sync.NewCond(&cr.mu)
	return cr
}

func (cr *crawler) locked(work func()) {
	cr.mu.Lock()
	defer cr.mu.Unlock()
	work()
	cr.changed.Broadcast()
}

func (cr *crawler) run(ctx context.Context) (err error) {
	if cr.login, err = copyLogin(ctx, cr.call); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { cr.locked(func() { cr.failure = cmp.Or(cr.failure, ctx.Err()) }) })()
	var workers sync.WaitGroup
	for n := range mostWorkers {
		w := newWorker(cr)
		if n == 0 && cr.login.rotates {
			cr.alone = w
		}
		workers.Go(func() {
			defer w.close(ctx)
			err := fault.Catch(func() error { return cr.work(ctx, w) })
			cr.locked(func() { cr.failure = cmp.Or(cr.failure, err) })
		})
	}
	workers.Wait()
	return cr.failure
}

func (cr *crawler) work(ctx context.Context, w *worker) error {
	for {
		next, ok := cr.take(w)
		if !ok {
			return nil
		}
		found := *next.visit
		if err := w.perform(ctx, &found, next.presses); err != nil {
			return err
		}
		rotated := cr.login.follow(ctx, w)
		cr.locked(func() {
			if cr.busy--; rotated && cr.alone == nil {
				cr.alone = w
			}
			// What a worker saw with tokens that another had used up says nothing of the app.
			if cr.alone != nil && cr.alone != w {
				cr.redo = append(cr.redo, next)
				return
			}
			cr.finish(next, found)
		})
	}
}

// take waits for a task. Controls are pressed only once no page is left to visit, since a press may change what the browser has stored.
func (cr *crawler) take(w *worker) (next task, ok bool) {
	cr.mu.Lock()
	defer cr.mu.Unlock()
	for ; cr.failure == nil && (cr.alone == nil || cr.alone == w); cr.changed.Wait() {
		for cr.pressed < cr.admitted && (!cr.visits[cr.pressed].reached || !cr.visits[cr.pressed].isOwn) {
			cr.pressed++
		}
		switch {
		case len(cr.redo) > 0:
			next, cr.redo = cr.redo[0], cr.redo[1:]
		case len(cr.visits) < len(cr.frontier.Pages):
			next.visit = &visit{Page: cr.frontier.Pages[len(cr.visits)]}
			cr.visits = append(cr.visits, next.visit)
		case cr.Click && cr.pressed < cr.admitted:
			next, cr.pressed = task{cr.visits[cr.pressed], true}, cr.pressed+1
		case cr.busy == 0:
			return next, false
		default:
			continue
		}
		cr.busy++
		cr.call.Progress(fmt.Sprintf("visited %d of %s", cr.admitted, text.Count(len(cr.frontier.Pages), "page")))
		return next, true
	}
	return next, false
}

// finish is called under the lock.
func (cr *crawler) finish(done task, found visit) {
	found.done = true
	*done.visit = found
	if done.presses {
		cr.follow(done.visit)
	}
	for ; cr.admitted < len(cr.visits) && cr.visits[cr.admitted].done; cr.admitted++ {
		v := cr.visits[cr.admitted]
		v.isOwn = !v.reached || cr.frontier.Claim(v.Page, v.ended)
		cr.follow(v)
	}
}

func (cr *crawler) follow(v *visit) {
	for _, link := range v.links {
		cr.frontier.Add(v.Page, link)
	}
	v.links = nil
}
