// Package httpcache lets a session use the browser's HTTP cache for as long as that cannot hide an edit.
//
// A static server sends no cache headers, and a browser then guesses how long a file stays the same. So the cache is emptied after
// each save, and what it holds is compared with the server. Where that cannot be done, the session goes on without the cache.
package httpcache

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"agent-browser/internal/base/parallel"
	"agent-browser/internal/base/saves"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/browser/chromium"
)

const (
	// To ask the server about more would take longer than the cache saves.
	mostEntries = 200
	// Without a save, a response that was compared this recently is not compared again when a page uses it.
	trustLimit = 2 * time.Second
)

var errChanged = errors.New("the server has another version")

// Guard watches over one session's cache. Its zero value keeps the cache off. It never waits while it holds its lock.
type Guard struct {
	mu      sync.Mutex
	watcher *saves.Watcher
	tabs    []*chromium.Target
	entries map[string]*entry
	// emptied is when the cache was last known to hold nothing.
	emptied time.Time
}

// entry is a response that the browser may use again without asking.
type entry struct {
	Response
	validated bool
	// version is what the server had when the browser got the response.
	version func() (string, error)
	// compared is guarded by Guard.mu.
	compared time.Time
}

// Start turns the cache on in the tabs that are admitted later. It stays off without a watcher.
func (g *Guard) Start(watcher *saves.Watcher) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.watcher, g.entries, g.emptied = watcher, map[string]*entry{}, time.Now()
}

// Admit lets a new tab use the cache, if the session still does.
func (g *Guard) Admit(tab *chromium.Target) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.watcher != nil {
		g.tabs = append(slices.DeleteFunc(g.tabs, (*chromium.Target).IsDetached), tab)
		tab.UseCache(true)
	}
}

// Stop turns the cache off for the rest of the session.
func (g *Guard) Stop() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.stop()
}

func (g *Guard) stop() {
	for _, tab := range g.tabs {
		tab.UseCache(false)
	}
	g.watcher, g.tabs, g.entries = nil, nil, nil
}

// Note takes the response to a GET. For one from the cache it may return isOld, which asks the server.
func (g *Guard) Note(response Response) (isOld func(context.Context) bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	known := g.entries[response.URL]
	switch {
	case g.watcher == nil:
	case !urls.IsLocal(response.URL):
		if response.IsTop {
			g.stop()
		}
	case !response.isReusable():
	case response.Cached && known != nil:
		watcher, compared := g.watcher, known.compared
		return func(ctx context.Context) bool {
			if time.Since(compared) < trustLimit && len(watcher.Since(compared)) == 0 {
				return false
			}
			err := g.compare(ctx, known)
			if err != nil {
				g.Stop()
			}
			return errors.Is(err, errChanged)
		}
	case !response.isComparable() || len(g.entries) == mostEntries:
		g.stop()
	default:
		g.add(response)
	}
	return nil
}

func (g *Guard) add(response Response) {
	added := &entry{Response: response, validated: response.hasValidator(), compared: time.Now()}
	added.version = sync.OnceValues(added.firstVersion)
	g.entries[response.URL] = added
	go func() {
		if _, err := added.version(); err != nil {
			g.Stop()
		}
	}()
}

func (g *Guard) compare(ctx context.Context, e *entry) error {
	asked := time.Now()
	held, err := e.version()
	if err != nil {
		return err
	}
	served, _, err := e.ask(ctx)
	if err != nil {
		return err
	} else if served != held {
		return errChanged
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	e.compared = asked
	return nil
}

// EmptyAfterSaves empties the cache if a file of the project has been saved since it was last empty.
func (g *Guard) EmptyAfterSaves(ctx context.Context, saved []saves.Save) {
	g.mu.Lock()
	emptied := g.emptied
	g.mu.Unlock()
	if len(saved) > 0 && saved[len(saved)-1].At.After(emptied) {
		g.Empty(ctx)
	}
}

// EmptyUnlessCurrent compares all that the cache holds with the server, which may have been rebuilt or replaced without a save.
func (g *Guard) EmptyUnlessCurrent(ctx context.Context) {
	g.mu.Lock()
	entries := slices.Collect(maps.Values(g.entries))
	g.mu.Unlock()
	if errors.Join(parallel.Each(entries, func(_ int, e *entry) error { return g.compare(ctx, e) })...) != nil {
		g.Empty(ctx)
	}
}

// Empty makes the browser forget every response.
func (g *Guard) Empty(ctx context.Context) {
	g.mu.Lock()
	tabs := slices.DeleteFunc(slices.Clone(g.tabs), (*chromium.Target).IsDetached)
	clear(g.entries)
	g.emptied = time.Now()
	for _, tab := range tabs {
		tab.UseCache(false)
		tab.UseCache(true)
	}
	g.mu.Unlock()
	if len(tabs) == 0 || tabs[0].ClearCache(ctx) != nil {
		g.Stop()
	}
}
