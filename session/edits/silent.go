package edits

import (
	"context"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/files"
	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/source"
	"agent-browser/session/hmr"
)

const (
	// An answer that takes longer than this was held back.
	promptAnswer = 100 * time.Millisecond
	// No command's timeout is longer.
	longestBuild = time.Hour
)

var angularChunk = lazy.Regexp(`["']\.?/([\w.-]+\.js)["']`)

// ExpectBuild asks a dev server that announces no builds whether it is building some saved files.
// It returns the time until which to wait for the server's message, which is zero if none is to come.
func (p Page) ExpectBuild(ctx context.Context, saved []string) time.Time {
	if p.Dev.Kind == hmr.Angular {
		if !p.servesOlder(ctx, saved) {
			return time.Time{}
		}
		return time.Now().Add(longestBuild)
	}
	// Rsbuild and Parcel answer no request during a build.
	asked := time.Now()
	_, _ = p.Ask(ctx, http.MethodHead, p.Dev.Bundle) // any answer will do
	if time.Since(asked) < promptAnswer {
		return time.Time{}
	}
	return time.Now().Add(hmr.SecondBuild)
}

// servesOlder says whether the source map of a script or a style sheet, as Angular now serves it, holds other text than a saved file.
func (p Page) servesOlder(ctx context.Context, saved []string) bool {
	var queue []string
	enqueue := func(address string) {
		if urls.IsLocal(address) && !source.IsLibrary(address) && !slices.Contains(queue, address) {
			queue = append(queue, address)
		}
	}
	for _, request := range p.Loads() {
		if (request.Type == "Script" || request.Type == "Stylesheet") && !strings.Contains(request.URL, "/@ng/") {
			enqueue(request.URL)
		}
	}
	resolver := source.Resolver{Scripts: p.Scripts, Root: p.Root}
	for i := 0; i < len(queue) && len(saved) > 0; i++ {
		body, _ := p.Ask(ctx, http.MethodGet, queue[i]) // no body, no map
		originals, _ := resolver.Originals(ctx, queue[i], source.Directive(string(body)))
		for _, original := range originals {
			if at := slices.Index(saved, original.Path); at >= 0 && original.Content != nil {
				if now, err := files.ReadText(filepath.Join(p.Root, original.Path), source.LargestScript); err == nil && differs(*original.Content, now) {
					return true
				}
				saved = slices.Delete(saved, at, at+1)
			}
		}
		// The next step may load a lazy route.
		base, _ := url.Parse(queue[i])
		for _, chunk := range angularChunk().FindAllSubmatch(body, -1) {
			enqueue(base.ResolveReference(&url.URL{Path: string(chunk[1])}).String())
		}
	}
	return false
}
