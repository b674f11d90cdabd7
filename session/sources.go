package session

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"agent-browser/internal/base/text"
	"agent-browser/internal/source"
	"agent-browser/session/journal"
)

const sourceMapLimit = 3 * time.Second

// sources is what a tab knows of where its code came from. It belongs to whoever has the session's turn.
type sources struct {
	document string
	built    time.Time
	resolver *source.Resolver
	// mapped keeps each stack as it was first mapped, by its first frame, since after an edit the maps are those of other code.
	mapped map[*source.Frame][]source.Frame
}

func (t *Tab) currentSources() *sources {
	dev, _ := t.DevServer()
	document, built := t.Location().Document, dev.Spoke
	if t.sources.document != document || len(t.sources.mapped) > journal.MostMessages || t.sources.mapped == nil {
		t.sources = sources{document: document, mapped: map[*source.Frame][]source.Frame{}}
	}
	// A hot update may give a script new content under its old name.
	if t.sources.resolver == nil || !t.sources.built.Equal(built) {
		scripts := &appScripts{Tab: t}
		t.sources.resolver, t.sources.built = &source.Resolver{Scripts: scripts, Root: t.session.Browser.Options().Root, Rebuilt: scripts.rebuilt}, built
	}
	return &t.sources
}

// SourceFrames maps stacks to the app's own source. Calls must not overlap.
func (s *Session) SourceFrames(ctx context.Context, stacks ...*[]source.Frame) {
	ctx, cancel := context.WithTimeout(ctx, sourceMapLimit)
	defer cancel()
	t, err := s.Current()
	for _, frames := range stacks {
		if err != nil || len(*frames) == 0 {
			*frames = nil
			continue
		}
		known, first := t.currentSources(), &(*frames)[0]
		own, isMapped := known.mapped[first]
		if !isMapped {
			own = known.resolver.Resolve(ctx, *frames, t.Location().URL)
		}
		if *frames = slices.Clone(own); ctx.Err() == nil {
			known.mapped[first] = own
		}
		for i := range *frames {
			(*frames)[i].File = text.Clip((*frames)[i].File, 200)
		}
	}
}

// appScripts fetches the scripts and source maps of the app in a tab.
type appScripts struct {
	*Tab
	// evaluated has the maps that the browser knows of, once it has been asked.
	evaluated map[string]string
	// pageURL, if set, stands in for the tab's.
	pageURL string
}

func (t *appScripts) lastRequest(script string) (requested journal.Request) {
	t.session.read(func() {
		for _, request := range t.session.journal.Requests.Entries {
			if request.URL == script {
				requested = *request
			}
		}
	})
	return requested
}

func (t *appScripts) rebuilt(ctx context.Context, script string) (loaded, served string) {
	dev, _ := t.DevServer()
	if requested := t.lastRequest(script); requested.ReadBody != nil && dev.Spoke.After(requested.Started) {
		body, _ := requested.ReadBody(ctx) // what cannot be compared counts as unchanged
		served, _ = t.Fetch(ctx, script)
		loaded = string(body)
	}
	return loaded, served
}

func (t *appScripts) MapOf(ctx context.Context, script string) string {
	requested := t.lastRequest(script)
	if header := text.LowerKeys(requested.ResponseHeaders)["sourcemap"]; header != "" {
		return header
	}
	// The server may have newer code by now.
	if requested.Type == "Script" && requested.ReadBody != nil {
		if loaded, err := requested.ReadBody(ctx); err == nil {
			return source.Directive(string(loaded))
		}
	}
	if requested.URL == "" {
		if _, known := t.evaluated[script]; !known {
			t.evaluated, _ = race(ctx, t.session, t.blocked, t.target.SourceMapURLs) // the script may then be fetched
		}
		if reference, known := t.evaluated[script]; known {
			return reference
		}
	}
	content, _ := t.Fetch(ctx, script) // no script, no map
	return source.Directive(content)
}

func (t *appScripts) Fetch(ctx context.Context, address string) (string, error) {
	return source.Read(address, cmp.Or(t.pageURL, t.Location().URL), t.session.Browser.Options().Root, func() ([]byte, error) { return t.ask(ctx, http.MethodGet, address) })
}
