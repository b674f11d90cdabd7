package source

import (
	"context"
	"encoding/base64"
	"net/url"
	"path"
	"strings"

	"agent-browser/internal/base/lazy"

	"github.com/go-sourcemap/sourcemap"
)

const (
	shownFrames  = 3
	mostScripts  = 64
	mapDirective = "# sourceMappingURL="
)

var (
	libraryPath     = lazy.Regexp(`node_modules|/@(vite|react-refresh|id)\b|/\.vite/deps/|^agent-browser:|^chrome-extension:|^node:|\[turbopack\]|/turbopack-|webpack/(runtime|bootstrap)|[./-]min\.js|^<anonymous>|^eval at `)
	receiverOrAlias = lazy.Regexp(`^(Object|Proxy|HTML\w*Element)\.|<anonymous>| \[as .*`)
	// React replays a server error with frames in the server's own bundles.
	reactServerFrame = lazy.Regexp(`^(?:about|rsc)://React/\w+/(.*?)(?:\?\d+)?$`)
	bundlerRoot      = lazy.Regexp(`^(webpack(-internal)?://[^/]*/(\([\w-]+\)/)?|turbopack:///(\[project\]/)?|file://)(\./)?`)
)

// Scripts gives a Resolver what the page loaded.
type Scripts interface {
	// Fetch returns the content of a script or a source map.
	Fetch(ctx context.Context, address string) (string, error)
}

// Resolver maps the frames of one document to their sources.
type Resolver struct {
	Scripts Scripts
	// Root is the project's folder, which is left out of paths.
	Root string
	maps map[string]*sourcemap.Consumer
}

// Resolve returns the first frames that lie in the app's own source.
func (r *Resolver) Resolve(ctx context.Context, frames []Frame, pageURL string) (own []Frame) {
	for _, frame := range frames {
		if server := reactServerFrame().FindStringSubmatch(frame.File); server != nil {
			frame.File = server[1]
		}
		if frame.File == "" || libraryPath().MatchString(frame.File) {
			continue
		}
		if consumer := r.mapOf(ctx, frame.File); consumer != nil {
			frame.mapWith(consumer)
		}
		if libraryPath().MatchString(frame.File) {
			continue
		}
		frame.File = r.shorten(frame.File, pageURL)
		frame.Function = receiverOrAlias().ReplaceAllString(frame.Function, "")
		if len(own) == 0 || own[len(own)-1] != frame {
			own = append(own, frame)
		}
		if len(own) == shownFrames {
			break
		}
	}
	return own
}

func (f *Frame) mapWith(consumer *sourcemap.Consumer) {
	defer ignoreBrokenMap()
	if source, _, line, column, ok := consumer.Source(f.Line, f.Column-1); ok && source != "" {
		f.File, f.Line, f.Column = source, line, column+1
	}
}

// The library panics on a map that refers to a source or a section that it lacks.
func ignoreBrokenMap() { _ = recover() }

func (r *Resolver) mapOf(ctx context.Context, script string) *sourcemap.Consumer {
	consumer, known := r.maps[script]
	if known {
		return consumer
	}
	if r.maps == nil || len(r.maps) >= mostScripts {
		r.maps = map[string]*sourcemap.Consumer{}
	}
	consumer = r.load(ctx, script)
	if ctx.Err() == nil {
		r.maps[script] = consumer
	}
	return consumer
}

// load returns nil for a script that has no usable map: its own place is then the best that is known.
func (r *Resolver) load(ctx context.Context, script string) *sourcemap.Consumer {
	source, err := r.Scripts.Fetch(ctx, script)
	at := strings.LastIndex(source, mapDirective)
	if err != nil || at < 0 || strings.Contains(source[at:], "</script") {
		return nil
	}
	reference, _, _ := strings.Cut(source[at+len(mapDirective):], "\n")
	reference = strings.TrimSpace(reference)
	base := script
	var data []byte
	if _, encoded, inline := strings.Cut(reference, ";base64,"); inline {
		data, _ = base64.StdEncoding.DecodeString(encoded)
	} else if base = sameOriginReference(script, reference); base != "" {
		fetched, _ := r.Scripts.Fetch(ctx, base)
		data = []byte(fetched)
	}
	defer ignoreBrokenMap()
	consumer, err := sourcemap.Parse(base, data)
	if err != nil {
		return nil
	}
	return consumer
}

// A script must not make us fetch from wherever it likes.
func sameOriginReference(script, reference string) string {
	base, err := url.Parse(script)
	if err != nil {
		return ""
	}
	resolved, err := base.Parse(reference)
	if err != nil || resolved.Scheme != base.Scheme || resolved.Host != base.Host {
		return ""
	}
	return resolved.String()
}

// shorten makes a path that can be opened from the project's folder, where the source lies in it.
func (r *Resolver) shorten(file, pageURL string) string {
	if address, err := url.Parse(file); err == nil && strings.HasPrefix(address.Scheme, "http") {
		if page, err := url.Parse(pageURL); err != nil || page.Host != address.Host {
			return address.Scheme + "://" + address.Host + address.Path
		}
		file = address.Path
		if onDisk, ok := strings.CutPrefix(file, "/@fs"); ok {
			file = onDisk
		} else if path.Ext(file) != "" && !strings.HasPrefix(file, r.Root+"/") || r.Root == "" && path.Ext(file) != "" {
			return file[1:]
		}
	} else if unescaped, err := url.PathUnescape(file); err == nil {
		file = bundlerRoot().ReplaceAllString(unescaped, "")
	}
	if r.Root != "" {
		file = strings.TrimPrefix(file, r.Root+"/")
	}
	return file
}
