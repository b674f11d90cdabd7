package source

import (
	"context"
	"net/url"
	"path"
	"strings"

	"agent-browser/internal/base/lazy"
)

const (
	shownFrames = 3
	mostScripts = 64
)

var (
	libraryPath = lazy.Regexp(`node_modules|/@(vite|react-refresh|id)\b|/\.?vite/deps/|/__devtools/|packages/utils/error-overlay/|^agent-browser:|^chrome-extension:|^node:|\[turbopack\]|/turbopack-|webpack/(runtime|bootstrap)|^<anonymous>|^eval at `)
	// The app itself may be built under such a name, and then has a map.
	minifiedPath = lazy.Regexp(`[./-]min\.js`)
	// These stand before a path in the project, or on the disk.
	servedRoot      = lazy.Regexp(`^(/_nuxt)?/@fs|^/(_nuxt|__parcel_source_root)\b`)
	receiverOrAlias = lazy.Regexp(`^(Object|Proxy|HTML\w*Element)\.|<anonymous>| \[as .*`)
	// React replays a server error with frames in the server's own bundles.
	reactServerFrame = lazy.Regexp(`^(?:about|rsc)://React/\w+/(.*?)(?:\?\d+)?$`)
	turbopackModule  = lazy.Regexp(`\?id=\[project\]/(.+?)[ +]\[`)
	bundlerRoot      = lazy.Regexp(`^(webpack(-internal)?://[^/]*/(\([\w-]+\)/)?|turbopack:///(\[project\]/)?|file://)(\./)?`)
)

// Scripts gives a Resolver what the page loaded.
type Scripts interface {
	// MapOf returns the URL of a script's source map as the script gives it, or "".
	MapOf(ctx context.Context, script string) string
	// Fetch returns the content of a source map.
	Fetch(ctx context.Context, address string) (string, error)
}

// Resolver maps the frames of one document to their sources.
type Resolver struct {
	Scripts Scripts
	// Root is the project's folder, which is left out of paths.
	Root string
	// Rebuilt, if set, gives a script as the page has it and as the server now has it. Both are "" where it cannot have changed.
	Rebuilt func(ctx context.Context, script string) (loaded, served string)
	maps    map[string]*linkedMap
	// folders lists the project's upper folders, once a path has had to be searched for.
	folders []string
}

// Resolve returns the first frames that lie in the app's own source.
func (r *Resolver) Resolve(ctx context.Context, frames []Frame, pageURL string) (own []Frame) {
	for _, frame := range frames {
		server := reactServerFrame().FindStringSubmatch(frame.File)
		if server != nil {
			frame.File = server[1]
		}
		if frame.File == "" || libraryPath().MatchString(frame.File) {
			continue
		}
		linked := r.mapOf(ctx, frame.File)
		// A line of the server's bundle helps nobody, but a hot-updated module is named after its file.
		if server != nil && linked == nil {
			name, _ := url.PathUnescape(frame.File)
			module := turbopackModule().FindStringSubmatch(name)
			if module == nil {
				continue
			}
			frame.File, frame.Line, frame.Column = module[1], 0, 0
		}
		if !linked.apply(&frame) || libraryPath().MatchString(frame.File) || minifiedPath().MatchString(frame.File) {
			continue
		}
		isExcerpt := scriptOfAstro().MatchString(frame.File)
		if frame.File = r.shorten(frame.File, pageURL); isExcerpt {
			frame.Line, frame.Column = r.lineOfExcerpt(linked, frame), 0
		}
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

// OwnFile makes a source's path relative to the project, or returns "" for a library's.
func (r *Resolver) OwnFile(file string) string {
	if libraryPath().MatchString(file) {
		return ""
	}
	return r.shorten(file, "")
}

// linkedMap is a source map with the URL to which its sources are relative.
type linkedMap struct {
	*sourceMap
	base string
	// shift is set where the map is that of a newer build of the script.
	shift *shift
}

// apply moves a frame to its source, and says whether to show it. Without a usable map, its own place is the best that is known.
func (m *linkedMap) apply(frame *Frame) bool {
	if m == nil {
		// Webpack names a compiled module after its source, whose lines are others.
		if strings.HasPrefix(frame.File, "webpack-internal:") {
			frame.Line, frame.Column = 0, 0
		}
		return true
	}
	line, remains := m.shift.apply(frame.Line - 1)
	if !remains {
		return false
	}
	found, isMapped, err := m.find(position{line, frame.Column - 1})
	if err != nil {
		return true
	}
	frame.File, frame.Line, frame.Column = m.address(found.source), found.Line+1, found.Column+1
	return isMapped && !found.ignored
}

// address completes a source's name, which may be relative to the map.
func (m *linkedMap) address(source string) string {
	if base, err := url.Parse(m.base); err == nil && !path.IsAbs(source) && !drive().MatchString(source) && !strings.Contains(source, "://") {
		return base.ResolveReference(&url.URL{Path: source}).String()
	}
	return source
}

func (r *Resolver) mapOf(ctx context.Context, script string) *linkedMap {
	linked, known := r.maps[script]
	if known {
		return linked
	}
	if r.maps == nil || len(r.maps) >= mostScripts {
		r.maps = map[string]*linkedMap{}
	}
	linked = r.load(ctx, script, r.Scripts.MapOf(ctx, script))
	if linked != nil && linked.base != script && r.Rebuilt != nil {
		linked.shift = shiftBetween(r.Rebuilt(ctx, script))
	}
	if ctx.Err() == nil {
		r.maps[script] = linked
	}
	return linked
}

// load returns nil for a script that has no usable map.
func (r *Resolver) load(ctx context.Context, script, reference string) *linkedMap {
	base := script
	content, isInline := inlineContent(reference)
	if !isInline && reference != "" {
		if base = sameOriginReference(script, reference); base != "" {
			content, _ = r.Scripts.Fetch(ctx, base) // what is missing fails to parse
		}
	}
	parsed, err := parseMap([]byte(content))
	if err != nil {
		return nil
	}
	return &linkedMap{sourceMap: parsed, base: base}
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
	file, _, _ = strings.Cut(r.withoutRoot(file, pageURL), "?")
	return r.onDisk(file)
}

func (r *Resolver) withoutRoot(file, pageURL string) string {
	if address, err := url.Parse(file); err == nil && strings.HasPrefix(address.Scheme, "http") {
		if page, err := url.Parse(pageURL); err != nil || page.Host != address.Host {
			return address.Scheme + "://" + address.Host + address.Path
		}
		file = address.Path
		isOnDisk := strings.Contains(file, "/@fs/") || drive().MatchString(file)
		if file = servedRoot().ReplaceAllString(file, ""); !isOnDisk && (path.Ext(file) != "" && !strings.HasPrefix(file, r.Root+"/") || r.Root == "" && path.Ext(file) != "") {
			return file[1:]
		}
	} else if unescaped, err := url.PathUnescape(file); err == nil {
		file = strings.TrimPrefix(bundlerRoot().ReplaceAllString(unescaped, ""), "/__parcel_source_root/")
	}
	return relativeTo(r.Root, file)
}

// IsLibrary says whether a script or a source is not the app's own, going by its path.
func IsLibrary(file string) bool { return libraryPath().MatchString(file) }
