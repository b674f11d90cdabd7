package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/browser"
	"agent-browser/internal/command"
	"agent-browser/internal/command/loop"
	"agent-browser/internal/host"
	"agent-browser/internal/host/devserver"
)

const (
	mostWorkers = 64
	mostRepeats = 1000
)

// Test runs flows, in a browser of its own, so that no interactive session is disturbed.
type Test struct {
	Paths           []string `arg:"" optional:"" sep:"none" placeholder:"PATH" help:"Flows, or folders to search (default: this one)."`
	BaseURL         string   `placeholder:"URL" help:"What a /path is relative to."`
	Workers         int      `placeholder:"N" help:"How many at once (default: one for each core, and at least 2)."`
	Shard           string   `placeholder:"I/N" help:"Run only the Ith of N parts."`
	Repeat          int      `placeholder:"N" help:"Run each N times."`
	JUnit           string   `name:"junit" placeholder:"FILE" help:"Write JUnit XML."`
	Report          string   `placeholder:"FILE" help:"Write one HTML file, with a picture of each step."`
	UpdateBaselines bool     `help:"Accept the pictures of screenshot --baseline."`
	Connect         string   `placeholder:"URL" help:"Use a Playwright server's browser."`
	CDPHeader       []string `sep:"none" placeholder:"'NAME: VALUE'" help:"A header for --connect."`
	Headed          bool     `help:"Show the browser's windows."`
	Timeout         int      `placeholder:"MS" help:"The timeout of a line that has none."`
	loop.Serving
	command.Output

	shard, shards int
}

// Check implements the dispatcher's check of usage.
func (t *Test) Check() error {
	_, err := fmt.Sscanf(cmp.Or(t.Shard, "1/1")+"\n", "%d/%d\n", &t.shard, &t.shards)
	switch {
	case err != nil || t.shard < 1 || t.shard > t.shards:
		return fault.New(fault.Usage, "%s is not a shard", text.Quote(t.Shard)).WithHint("as in --shard 1/3")
	case t.Workers < 0 || t.Workers > mostWorkers || t.Repeat < 0 || t.Repeat > mostRepeats || t.Timeout < 0:
		return fault.New(fault.Usage, "--workers must be from 1 to %d, --repeat from 1 to %d, and --timeout above 0", mostWorkers, mostRepeats).WithHint("leave them out for the defaults")
	}
	return nil
}

// RunLocally implements command.Local.
func (t *Test) RunLocally(ctx context.Context, here command.Surroundings) (command.Result, error) {
	here.Settings.BaseURL, here.Settings.Timeout = cmp.Or(t.BaseURL, here.Settings.BaseURL), cmp.Or(t.Timeout, here.Settings.Timeout)
	here.Settings.Headless, here.Settings.UserDataDir = !t.Headed, ""
	flows, firstURL, err := t.loadAll(here)
	if err != nil {
		return nil, err
	}
	runtimeDir, err := here.Project.RuntimeDir()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(runtimeDir, "t")
	if err != nil {
		return nil, fault.File(err, "make a temporary folder")
	}
	defer func() { _ = os.RemoveAll(dir) }()
	options := host.Options{Project: here.Project, Dir: dir, Log: io.Discard, KeepsBrowser: true}
	if t.Connect != "" {
		options.Attach = browser.Attach{Route: browser.ViaServer, Endpoint: t.Connect, Headers: strings.Join(t.CDPHeader, "\n")}
	}
	server, err := t.startServer(ctx, here, firstURL)
	if err != nil {
		return nil, err
	}
	if server != nil {
		defer server.Stop()
		options.ServerLog = server
	}
	host.YieldToBrowser()
	own := host.New(options)
	defer own.Close("")
	here.Runner, here.Settings.Serve = command.Dispatcher{Commands: here.Commands, Host: own}, ""
	summary := t.runAll(ctx, here, flows)
	if server != nil {
		err = server.Died()
	}
	return summary, cmp.Or(ctx.Err(), err, t.writeReports(here, summary), summary.verdict())
}

// loadAll checks every flow before any runs. It also returns where the app is.
func (t *Test) loadAll(here command.Surroundings) (flows []flow, firstURL string, err error) {
	paths, err := discover(here.Dir, t.Paths)
	if err != nil {
		return nil, "", err
	}
	var mistakes []string
	for i, path := range paths {
		if i%t.shards != t.shard-1 {
			continue
		}
		f, found := load(path, here.Dir, os.LookupEnv)
		if mistakes = append(mistakes, found...); len(found) > 0 {
			continue
		}
		address, err := urls.Resolver{Dir: f.dir, Base: here.Settings.BaseURL}.Resolve(f.lines[0].Command.(*loop.Open).URL)
		if err != nil {
			mistakes = append(mistakes, fmt.Sprintf("%s:%d: %v (give --base-url, or set baseURL)", f.name, f.lines[0].Number, err))
		}
		flows, firstURL = append(flows, f), cmp.Or(firstURL, address)
	}
	switch {
	case len(mistakes) > 0:
		return nil, "", refuse(mistakes)
	case len(paths) == 0:
		return nil, "", fault.New(fault.TestFailed, "no flow was found").WithHint("write one with `agent-browser flow save FILE`")
	}
	return flows, firstURL, nil
}

func (t *Test) startServer(ctx context.Context, here command.Surroundings, address string) (*devserver.Server, error) {
	options := t.ServerOptions(here.Caller, here.Project.Root, address)
	if options.Command == "" || address == "" {
		return nil, nil
	}
	defer here.Terminal.Progress("starting the dev server")()
	ctx, cancel := context.WithTimeout(ctx, max(loop.ServeLimit, time.Duration(t.Timeout)*time.Millisecond))
	defer cancel()
	return devserver.Start(ctx, options)
}

type summary struct {
	Passed int       `json:"passed"`
	Failed int       `json:"failed"`
	Millis int64     `json:"ms"`
	Flows  []*result `json:"flows"`
}

func (s *summary) Text() string { return fmt.Sprintf("%d passed, %d failed", s.Passed, s.Failed) }

func (s *summary) verdict() error {
	if s.Failed == 0 {
		return nil
	}
	return fault.New(fault.TestFailed, "%s failed", text.Count(s.Failed, "flow")).WithHint("see the report at each failed line; an expected error is let through by `%s TEXT`", allowError)
}

func (t *Test) runAll(ctx context.Context, here command.Surroundings, flows []flow) *summary {
	started := time.Now()
	all := &summary{Flows: []*result{}}
	total := len(flows) * max(t.Repeat, 1)
	results := make([]*result, total)
	defer here.Terminal.Progress("running " + text.Count(total, "flow"))()
	var mu sync.Mutex
	var workers sync.WaitGroup
	next := 0
	for range min(cmp.Or(t.Workers, min(max(runtime.NumCPU(), 2), mostWorkers)), total) {
		workers.Go(func() {
			mu.Lock()
			defer mu.Unlock()
			for next < total && ctx.Err() == nil {
				n := next
				next++
				mu.Unlock()
				run := &run{test: t, here: here, flow: flows[n%len(flows)], session: fmt.Sprint("flow", n)}
				done := run.perform(ctx)
				if mu.Lock(); ctx.Err() == nil {
					results[n] = done
					all.count(done, here, t.JSON, total)
				}
			}
		})
	}
	workers.Wait()
	for _, done := range results {
		if done != nil {
			all.Flows = append(all.Flows, done)
		}
	}
	all.Millis = time.Since(started).Milliseconds()
	return all
}

func (s *summary) count(done *result, here command.Surroundings, quiet bool, total int) {
	if done.OK {
		s.Passed++
	} else {
		s.Failed++
	}
	here.Terminal.SetStatus(fmt.Sprintf("%s, %d to go", s.Text(), total-s.Passed-s.Failed))
	if !quiet {
		_ = here.Terminal.Print(done.lines()...) // the summary's own write tells of a broken output
	}
}

func (t *Test) writeReports(here command.Surroundings, all *summary) error {
	var failures []error
	for path, render := range map[string]func(*summary) ([]byte, error){t.JUnit: junit, t.Report: htmlReport} {
		if path == "" {
			continue
		}
		content, err := render(all)
		if err == nil {
			err = files.Write(home.Resolve(here.Dir, path), content)
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}
