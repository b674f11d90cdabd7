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
	"agent-browser/internal/base/urls"
	"agent-browser/internal/browser/driver"
	"agent-browser/internal/source"
)

const (
	sourceMapLimit = 3 * time.Second
	largestScript  = 64 << 20
)

// SourceFrames maps stacks to the app's own source. Calls must not overlap.
func (s *Session) SourceFrames(ctx context.Context, stacks ...*[]source.Frame) {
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
			t.stacks, t.stacksOf = &source.Resolver{Scripts: appScripts{t}, Root: s.Browser.Options().Root}, at.Document
		}
		*frames = t.stacks.Resolve(ctx, *frames, at.URL)
		for i := range *frames {
			(*frames)[i].File = text.Clip((*frames)[i].File, 200)
		}
	}
}

// appScripts fetches the scripts and source maps of the app in a tab.
type appScripts struct{ *Tab }

func (t appScripts) Fetch(ctx context.Context, address string) (string, error) {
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
	if !isScript || urls.Origin(address) == "" || urls.Origin(address) != urls.Origin(at.URL) && !urls.IsLoopback(parsed.Hostname()) {
		return "", errors.New("not a script of the app")
	}
	response, err := t.session.Browser.HTTP(ctx, driver.HTTPRequest{Method: http.MethodGet, URL: address, NoRedirects: true})
	if err == nil && response.Status != http.StatusOK {
		return "", errors.New(http.StatusText(response.Status))
	}
	return string(response.Body), err
}

// readScript reads from disk only within the project, or beside a page that is itself a file.
func (t appScripts) readScript(address *url.URL, pageURL string) (string, error) {
	path := filepath.Clean(filepath.FromSlash(address.Path))
	root := t.session.Browser.Options().Root
	inProject := root != "" && strings.HasPrefix(path, root+string(filepath.Separator))
	if !slices.Contains([]string{".js", ".mjs", ".map"}, filepath.Ext(path)) || !inProject && !strings.HasPrefix(pageURL, "file:") {
		return "", errors.New("not a script of the app")
	}
	data, err := files.Read(path, largestScript)
	return string(data), err
}
