package flow

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"agent-browser/internal/command"
	"agent-browser/internal/flow/results"
	"agent-browser/internal/host"
)

const mostWorkers = 64

// Options say how a suite is run.
type Options struct {
	// Workers is how many flows run at once, and Repeat how often each does. Zero is the default.
	Workers, Repeat int
	UpdateBaselines bool
	Evidence        results.Evidence
	// OnResult, if set, is told of each flow as it ends, one at a time.
	OnResult func(*results.Result)
}

// runner is one run of a suite.
type runner struct {
	Options
	here    command.Surroundings
	host    *host.Host
	logins  logins
	outages outages
	strays  *strayExceptions
	// videoFolder is made for the first of the videos.
	videoFolder func() (string, error)
	videos      atomic.Int64
}

// Run runs the flows. Its error is the context's, and flows that an interrupt cut short are left out of the summary.
func (s *Suite) Run(ctx context.Context, stage *Stage, options Options) (*results.Summary, error) {
	r := &runner{Options: options, here: stage.Surroundings, host: stage.Host, strays: &stage.strays}
	r.videoFolder = sync.OnceValues(func() (string, error) { return newVideoFolder(stage.Project) })
	defer r.handOverLogin(stage)
	return r.runAll(ctx, slices.Repeat(s.sources, max(options.Repeat, 1))), ctx.Err()
}

func (r *runner) runAll(ctx context.Context, queue []*source) *results.Summary {
	started := time.Now()
	done := make([]*results.Result, len(queue))
	next := make(chan int, len(queue))
	for n := range queue {
		next <- n
	}
	close(next)
	var telling sync.Mutex
	toldCauses := map[string]bool{}
	var workers sync.WaitGroup
	for range min(cmp.Or(r.Workers, min(max(runtime.NumCPU(), 2), mostWorkers)), len(queue)) {
		workers.Go(func() {
			for n := range next {
				result := r.runFlow(ctx, queue[n], n)
				if ctx.Err() != nil {
					return
				}
				telling.Lock()
				if result.Cause != "" {
					result.Repeats, toldCauses[result.Cause] = toldCauses[result.Cause], true
				}
				if done[n] = result; r.OnResult != nil {
					r.OnResult(result)
				}
				telling.Unlock()
			}
		})
	}
	workers.Wait()
	summary := &results.Summary{Flows: []*results.Result{}, Millis: time.Since(started).Milliseconds()}
	for _, result := range done {
		if result != nil {
			summary.Add(result)
		}
	}
	return summary
}

// runFlow runs the nth flow of the queue. A login that is also named as a flow has its one run count for both.
func (r *runner) runFlow(ctx context.Context, s *source, n int) *results.Result {
	if s.isUsedOnce && r.Repeat <= 1 {
		return r.login(ctx, s).result
	}
	return r.newRun(s, fmt.Sprint("flow", n)).perform(ctx)
}
