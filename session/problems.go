package session

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/files"
	"agent-browser/internal/base/text"
	"agent-browser/internal/secret"
	"agent-browser/internal/source"
	"agent-browser/session/journal"
)

const (
	sourceMapLimit = 3 * time.Second
	largestScript  = 64 << 20
)

// Problems lists the unreported errors, and the earlier ones of the current document.
// With take, they count as reported from now on.
func (s *Session) Problems(ctx context.Context, take bool) (problems []journal.Problem, dropped int) {
	s.AwaitEvidence(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	document := ""
	if s.current != nil {
		document = s.current.main().loader
	}
	return s.journal.Problems(document, take)
}

// AwaitEvidence waits a moment for the bodies and logged objects that are being read.
func (s *Session) AwaitEvidence(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, lookupLimit)
	defer cancel()
	_ = s.await(ctx, func() bool { return s.lookups == 0 }) // late evidence is left out
}

// SourceFrames maps stacks to the app's own source. Calls must not overlap.
func (s *Session) SourceFrames(ctx context.Context, mask *secret.Masker, stacks ...*[]source.Frame) {
	ctx, cancel := context.WithTimeout(ctx, sourceMapLimit)
	defer cancel()
	t, err := s.Current()
	for _, frames := range stacks {
		if err != nil {
			*frames = nil
			continue
		}
		at := t.Location()
		if t.stacksOf != at.Document || t.stacks == nil {
			t.stacks, t.stacksOf = &source.Resolver{Scripts: t, Root: s.Options().Root}, at.Document
		}
		*frames = t.stacks.Resolve(ctx, *frames, at.URL)
		for i := range *frames {
			(*frames)[i].File = text.Clip(mask.Text((*frames)[i].File), 200)
		}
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
	response, err := t.session.HTTP(ctx, HTTPRequest{Method: http.MethodGet, URL: address, NoRedirects: true})
	if err == nil && response.Status != http.StatusOK {
		return "", errors.New(http.StatusText(response.Status))
	}
	return string(response.Body), err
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
