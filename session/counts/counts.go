// Package counts collects, for a coverage.Ledger, what the browser counts of a session's code.
package counts

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser/chromium"
	"agent-browser/internal/coverage"
	"agent-browser/internal/source"
)

// A page may throw without end.
const mostThrows = 1000

// Collector is a chromium.Counter. A nil one collects nothing.
type Collector struct {
	// Life ends with the session.
	Life   context.Context
	Ledger *coverage.Ledger
	// ServerOf gives the server of a script.
	ServerOf func(script string) coverage.Server
	// OnOwnScript is called when a page has compiled some of the project's code.
	OnOwnScript func()

	mu sync.Mutex
	// scripts holds, for each target, those that are or may be the project's.
	scripts map[*chromium.Target]map[int]*script
	// working holds a channel for each count that has yet to reach the ledger.
	working map[chan struct{}]bool
}

type script struct {
	chromium.Script
	tied func() *coverage.Script
	// thrown is guarded by Collector.mu.
	thrown []coverage.Position
}

// Parsed implements chromium.Counter.
func (c *Collector) Parsed(t *chromium.Target, parsed chromium.Script) {
	// React replays server components as stubs that are mapped to the server's source.
	isStub := strings.HasPrefix(parsed.URL, "about:") || strings.HasPrefix(parsed.URL, "rsc:")
	if parsed.URL == "" && parsed.SourceMapURL == "" || isStub || source.IsLibrary(parsed.URL) {
		return
	}
	s := &script{Script: parsed, tied: c.Ledger.Script(context.WithoutCancel(c.Life), coverage.Compiled{
		URL: parsed.URL, MapURL: parsed.SourceMapURL, Hash: parsed.Hash, IsInline: parsed.StartLine+parsed.StartColumn > 0, Server: c.ServerOf(parsed.URL),
		Read: func() func(context.Context) (string, error) { return t.ReadScript(parsed.ScriptID) },
	})}
	s.SourceMapURL = ""
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.scripts == nil {
		c.scripts, c.working = map[*chromium.Target]map[int]*script{}, map[chan struct{}]bool{}
	}
	if c.scripts[t.CountedIn()] == nil {
		c.scripts[t.CountedIn()] = map[int]*script{}
	}
	own := c.scripts[t.CountedIn()]
	// A popup that has moved to another process may repeat its opener's ids.
	if own[s.ScriptID] != nil && t != t.CountedIn() {
		return
	}
	own[s.ScriptID] = s
	c.inBackground(func() {
		if s.tied() != nil {
			c.OnOwnScript()
			return
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(own, s.ScriptID)
	})
}

// inBackground is called under the lock.
func (c *Collector) inBackground(work func()) {
	done := make(chan struct{})
	c.working[done] = true
	go func() {
		_ = fault.Catch(func() error { work(); return nil }) // what is not counted has not run
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.working, done)
		close(done)
	}()
}

// Threw implements chromium.Counter.
func (c *Collector) Threw(t *chromium.Target, stack []chromium.Place) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, frame := range stack {
		if s := c.scripts[t.CountedIn()][frame.ScriptID]; s != nil && len(s.thrown) < mostThrows {
			at := coverage.Position{Line: frame.LineNumber - s.StartLine, Column: frame.ColumnNumber}
			if at.Line == 0 {
				at.Column -= s.StartColumn
			}
			s.thrown = append(s.thrown, at)
		}
	}
}

// Left implements chromium.Counter.
func (c *Collector) Left(t *chromium.Target) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.scripts, t)
}

// Leaving implements chromium.Counter.
func (c *Collector) Leaving(t *chromium.Target) <-chan struct{} {
	t = t.CountedIn()
	c.mu.Lock()
	if len(c.scripts[t]) == 0 {
		c.mu.Unlock()
		return nil
	}
	// Tabs that share a process share its counts, so the answer may concern the scripts of others.
	own := c.scripts[t]
	known := slices.AppendSeq([]map[int]*script{own}, maps.Values(c.scripts))
	var answer func() []chromium.Counts
	answered := make(chan struct{})
	thrown := map[*script][]coverage.Position{}
	c.inBackground(func() {
		<-answered
		var period []coverage.Counted
		for _, counted := range answer() {
			if s := c.find(counted, known); s != nil && s.tied() != nil {
				period = append(period, coverage.Counted{Script: s.tied(), Functions: counted.Functions, Stacks: thrown[s]})
			}
		}
		c.Ledger.Count(period)
	})
	c.mu.Unlock()
	t.TakeCounts(func(counts func() []chromium.Counts) {
		c.mu.Lock()
		defer c.mu.Unlock()
		for _, s := range own {
			thrown[s], s.thrown = s.thrown, nil
		}
		answer = counts
		close(answered)
	})
	return answered
}

func (c *Collector) find(counted chromium.Counts, known []map[int]*script) (s *script) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, scripts := range known {
		if other := scripts[counted.ScriptID]; s == nil && other != nil && other.URL == counted.URL {
			s = other
		}
	}
	return s
}

// Collect brings all that has run so far to the ledger. It gives up on a page that does not answer before the context ends.
func (c *Collector) Collect(ctx context.Context) {
	if c == nil {
		return
	}
	c.mu.Lock()
	targets := slices.Collect(maps.Keys(c.scripts))
	c.mu.Unlock()
	for _, t := range targets {
		c.Leaving(t)
	}
	c.await(ctx)
}

func (c *Collector) await(ctx context.Context) {
	c.mu.Lock()
	working := slices.Collect(maps.Keys(c.working))
	c.mu.Unlock()
	for _, done := range working {
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
}

// Files lists the project's files that the session's pages hold now.
func (c *Collector) Files(ctx context.Context) (paths []string) {
	if c == nil {
		return nil
	}
	c.await(ctx)
	var all []*script
	c.mu.Lock()
	for _, scripts := range c.scripts {
		all = slices.AppendSeq(all, maps.Values(scripts))
	}
	c.mu.Unlock()
	for _, s := range all {
		if ctx.Err() == nil && s.tied() != nil {
			paths = append(paths, s.tied().Paths()...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
