package coverage

import (
	"context"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"agent-browser/internal/base/git"
	"agent-browser/internal/source"
)

// A page's own script may stand in any of these.
var templateKinds = []string{".html", ".htm", ".php", ".erb", ".ejs", ".hbs", ".njk", ".twig", ".jinja", ".jinja2", ".j2", ".tmpl", ".gohtml", ".astro", ".cshtml", ".liquid", ".heex"}

// IsTemplate says whether a file is of a kind that a server makes pages from.
func IsTemplate(file string) bool { return slices.Contains(templateKinds, path.Ext(file)) }

const (
	mostTemplates = 2000
	// A listing takes long in a large repository, so a name that it lacks renews it only this often, unless the file is plainly new.
	relistAfter = time.Second
)

// projectFiles finds the file that a script or a source came from. A URL or a map's path seldom starts at the project's folder.
type projectFiles struct {
	Store

	mu     sync.Mutex
	listed time.Time
	byName map[string][]string
}

// named lists the files with the base name of a path, or the templates for "".
func (p *projectFiles) named(ctx context.Context, written string) []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	name := written[strings.LastIndex(written, "/")+1:]
	info, err := os.Stat(filepath.Join(p.Project.Root, written))
	if isNew := err == nil && info.ModTime().After(p.listed); p.byName[name] == nil && (isNew || time.Since(p.listed) > relistAfter) {
		all, _ := git.Folder(p.Project.Root).Files(ctx) // outside git, nothing is the project's
		p.byName, p.listed = map[string][]string{}, time.Now()
		for _, file := range all {
			if p.byName[path.Base(file)] = append(p.byName[path.Base(file)], file); IsTemplate(file) && len(p.byName[""]) < mostTemplates {
				p.byName[""] = append(p.byName[""], file)
			}
		}
	}
	return p.byName[name]
}

// candidates lists the files that a path may mean, the likeliest first.
func (p *projectFiles) candidates(ctx context.Context, written string) []string {
	written, _, _ = strings.Cut(written, "?")
	found := slices.Clone(p.named(ctx, path.Clean(written)))
	slices.SortStableFunc(found, func(a, b string) int { return sharedEnd(b, written) - sharedEnd(a, written) })
	return found
}

// sharedEnd counts the names at the end of two paths that are the same.
func sharedEnd(a, b string) (count int) {
	first, second := strings.Split(a, "/"), strings.Split(b, "/")
	for count < min(len(first), len(second)) && first[len(first)-1-count] == second[len(second)-1-count] {
		count++
	}
	return count
}

// place gives an original its path in the project, and its content where the map lacks it. It returns false for one that is not the project's.
func (p *projectFiles) place(ctx context.Context, original *source.Original, loaded time.Time) bool {
	candidates := p.candidates(ctx, original.Path)
	for _, file := range candidates {
		if content, err := p.Source(file); err == nil && original.Content != nil && slices.Equal(Lines(content), Lines(*original.Content)) {
			original.Path = file
			return true
		}
	}
	// The file may have been saved again, or have passed through a tool that gives no map. Then its path must say which it is.
	candidates = slices.DeleteFunc(candidates, func(file string) bool {
		return sharedEnd(file, original.Path) <= min(strings.Count(file, "/"), strings.Count(strings.TrimLeft(original.Path, "./"), "/"))
	})
	if len(candidates) == 0 || len(candidates) > 1 && candidates[0] != original.Path {
		return false
	}
	if original.Path = candidates[0]; original.Content != nil {
		return true
	}
	info, err := os.Stat(filepath.Join(p.Project.Root, original.Path))
	content, _ := p.Source(original.Path)
	original.Content = &content
	return err == nil && info.ModTime().Before(loaded)
}

// mayHold says whether a script that has no map can be one of the project's files, or stand in one.
func (p *projectFiles) mayHold(ctx context.Context, address string, isInline bool) []string {
	parsed, err := url.Parse(address)
	switch {
	case err != nil:
		return nil
	case isInline:
		return p.named(ctx, "")
	}
	return p.candidates(ctx, strings.TrimPrefix(parsed.Path, "/"))
}

// holding finds the file that is a script without a map, or the template that holds it.
func (p *projectFiles) holding(ctx context.Context, text, address string, isInline bool, loaded time.Time) []source.Original {
	text = strings.Join(Lines(text), "\n")
	candidates := p.mayHold(ctx, address, isInline)
	if parsed, err := url.Parse(address); err == nil && !isInline && len(candidates) > 0 {
		if whole := verbatim(text, strings.TrimPrefix(parsed.Path, "/"), text, 0); p.place(ctx, &whole, loaded) {
			return []source.Original{whole}
		}
		return nil
	}
	var found []source.Original
	for _, file := range candidates {
		content, _ := p.Source(file) // one that has gone holds nothing
		content = strings.Join(Lines(content), "\n")
		if at := strings.Index(content, ">"+text+"</"); at >= 0 {
			found = append(found, verbatim(text, file, content, at+1))
		}
	}
	// Of several templates with the same script, only the one that the URL names is sure.
	if len(found) > 1 {
		found = slices.DeleteFunc(found, func(o source.Original) bool { return sharedEnd(o.Path, address) == 0 })
	}
	if len(found) > 1 {
		return nil
	}
	return found
}
