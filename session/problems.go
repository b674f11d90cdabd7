package session

import (
	"context"
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/files"
	"agent-browser/internal/stack"
	"agent-browser/session/journal"
)

const (
	sourceMapLimit = 3 * time.Second
	largestScript  = 64 << 20
)

// Problems lists the unreported errors, and the earlier ones of the current document.
// With take, they count as reported from now on.
func (s *Session) Problems(ctx context.Context, take bool) (problems []journal.Problem, dropped int) {
	ctx, cancel := context.WithTimeout(ctx, lookupLimit)
	defer cancel()
	_ = s.await(ctx, func() bool { return s.lookups == 0 }) // late evidence is left out
	s.mu.Lock()
	defer s.mu.Unlock()
	document := ""
	if s.current != nil {
		document = s.current.main().loader
	}
	return s.journal.Problems(document, take)
}

// SourceFrames maps a stack to the app's own source. Calls must not overlap.
func (t *Tab) SourceFrames(ctx context.Context, stacks ...*[]stack.Frame) {
	ctx, cancel := context.WithTimeout(ctx, sourceMapLimit)
	defer cancel()
	at := t.Location()
	if t.stacksOf != at.Document || t.stacks == nil {
		t.stacks, t.stacksOf = &stack.Resolver{Scripts: t, Root: t.session.Options().Root}, at.Document
	}
	for _, frames := range stacks {
		*frames = t.stacks.Resolve(ctx, *frames, at.URL)
	}
}

// Fetch returns a script or a source map of the app.
func (t *Tab) Fetch(ctx context.Context, address string) (string, error) {
	at := t.Location()
	parsed, err := url.Parse(address)
	if err != nil {
		return "", err
	}
	if parsed.Scheme == "file" {
		return t.readScript(parsed, at.URL)
	}
	// An inline script is named after its page, and asking for a page again could do something.
	isScript := strings.Contains(parsed.Path[strings.LastIndex(parsed.Path, "/")+1:], ".") && !strings.HasSuffix(parsed.Path, ".html") && !strings.HasSuffix(parsed.Path, ".php")
	if !isScript || OriginOf(address) == "" || OriginOf(address) != OriginOf(at.URL) && !IsLoopback(parsed.Hostname()) {
		return "", errors.New("not a script of the app")
	}
	return race(ctx, t.session, nil, func() (string, error) {
		response, err := t.session.lease.context.Request().Get(address, playwright.APIRequestContextGetOptions{
			Timeout: millisLeft(ctx), MaxRedirects: new(0), FailOnStatusCode: new(true), IgnoreHttpsErrors: new(IsLoopback(parsed.Hostname())),
		})
		if err != nil {
			return "", err
		}
		defer func() { _ = response.Dispose() }()
		return response.Text()
	})
}

// readScript reads from disk only within the project, or beside a page that is itself a file.
func (t *Tab) readScript(address *url.URL, pageURL string) (string, error) {
	path := filepath.Clean(filepath.FromSlash(address.Path))
	root := t.session.Options().Root
	inProject := root != "" && strings.HasPrefix(path, root+string(filepath.Separator))
	if !slices.Contains([]string{".js", ".mjs", ".map"}, filepath.Ext(path)) || !inProject && !strings.HasPrefix(pageURL, "file:") {
		return "", errors.New("not a script of the app")
	}
	data, err := files.Read(path, largestScript)
	return string(data), err
}
