package flow

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"agent-browser/internal/base/home"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/command"
	"agent-browser/internal/command/direct"
	"agent-browser/internal/command/loop"
	"agent-browser/internal/flow/format"
	"agent-browser/internal/flow/results"
	"agent-browser/internal/host"
)

const mostWorkers = 64

// Suite is flows that have been checked, and can be run.
type Suite struct {
	// AppURL is the first address that a flow asks for.
	AppURL string
	// Found counts the flow files, those of other shards included.
	Found int

	sources     []*source
	sharesLogin bool
}

// Shard is one part of a suite, counted from 1. The zero value is the whole.
type Shard struct{ Index, Count int }

// Load finds the flows at and under the paths, and checks every one. A file that another uses runs only as part of that one, unless a path names it.
func Load(caller command.Caller, paths []string, shard Shard) (*Suite, error) {
	found, err := discover(caller.Dir, paths)
	if err != nil {
		return nil, err
	}
	r := &reader{dir: caller.Dir}
	sources := make([]*source, len(found))
	for i, path := range found {
		sources[i] = r.readFlow(path)
	}
	suite, mistakes := &Suite{Found: len(found)}, r.mistakes
	checked, count := map[*source]bool{}, 0
	for i, s := range sources {
		isNamed := slices.ContainsFunc(paths, func(path string) bool { return home.Resolve(caller.Dir, path) == found[i] })
		if s == nil || s.isUsed && (!isNamed || !standsAlone(s)) {
			continue
		}
		if count++; shard.Count == 0 || (count-1)%shard.Count == shard.Index-1 {
			suite.sources, mistakes = append(suite.sources, s), append(mistakes, suite.check(s, caller.Settings.BaseURL, checked)...)
		}
	}
	if len(mistakes) > 0 {
		return nil, refuse(mistakes)
	}
	return suite, nil
}

// standsAlone is false for a few lines that only make sense inside another flow.
func standsAlone(s *source) bool {
	_, mistakes := load(s, newVariables())
	return len(mistakes) == 0
}

// Len counts the flows that will run.
func (s *Suite) Len() int { return len(s.sources) }

// check lists the mistakes of a flow and of its logins.
func (s *Suite) check(source *source, baseURL string, checked map[*source]bool) []string {
	if checked[source] {
		return nil
	}
	checked[source] = true
	f, mistakes := load(source, newVariables())
	// Once a page is open, a path can be relative to it.
	hasOrigin := len(mistakes) > 0
	for _, l := range f.lines {
		written := ""
		switch typed := l.Command.(type) {
		case *loop.Open:
			written = typed.URL
		case *direct.Fetch:
			written = typed.URL
		}
		if l.login != nil {
			s.sharesLogin = true
			mistakes, hasOrigin = append(mistakes, s.check(l.login, baseURL, checked)...), true
		} else if written != "" && !hasOrigin {
			address, err := urls.Resolver{Dir: l.dir, Base: baseURL}.Resolve(written)
			if err != nil {
				mistakes = append(mistakes, fmt.Sprintf("%s: %v (give --base-url, or set baseURL)", l.place, err))
			}
			s.AppURL, hasOrigin = cmp.Or(s.AppURL, address), err != nil || l.Spec.Name == "open"
		}
	}
	return mistakes
}

// newVariables are those of one run of one flow: the environment's, and $UNIQUE.
func newVariables() variables {
	// It starts with a letter and has no capitals, so that it suits a user name or a slug.
	unique := "u" + strings.ToLower(rand.Text()[:11])
	return func(name string) (string, bool) {
		if value, set := os.LookupEnv(name); set || name != format.Unique {
			return value, set
		}
		return unique, true
	}
}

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
	here   command.Surroundings
	host   *host.Host
	logins logins
	strays *strayExceptions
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
	var workers sync.WaitGroup
	for range min(cmp.Or(r.Workers, min(max(runtime.NumCPU(), 2), mostWorkers)), len(queue)) {
		workers.Go(func() {
			for n := range next {
				result := r.runFlow(ctx, queue[n], n)
				if ctx.Err() != nil {
					return
				}
				telling.Lock()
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
