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

const mostTemplates = 2000

// projectFiles finds the file that a script or a source came from. A URL or a map's path seldom starts at the project's folder.
type projectFiles struct {
	Store

	mu sync.Mutex
	// listed is when the last listing began, and took how long it lasted.
	listed time.Time
	took   time.Duration
	byName map[string][]string
	// templates holds the text of those that have a script, read once for each listing.
	templates func() map[string]string
}

// refresh lists the files again if a script was loaded since the last time. It is called under the lock.
func (p *projectFiles) refresh(ctx context.Context, loaded time.Time) {
	if !p.listed.Before(loaded) {
		return
	}
	// A listing takes long in a large repository, so the scripts of one load share few.
	time.Sleep(time.Until(p.listed.Add(5 * p.took)))
	p.listed = time.Now()
	all, _ := git.Folder(p.Project.Root).Files(ctx) // outside git, nothing is the project's
	p.byName, p.took = map[string][]string{}, time.Since(p.listed)
	for _, file := range all {
		p.byName[path.Base(file)] = append(p.byName[path.Base(file)], file)
	}
	p.templates = sync.OnceValue(func() map[string]string {
		texts, templates := map[string]string{}, slices.DeleteFunc(all, func(file string) bool { return !IsTemplate(file) })
		for _, file := range templates[:min(len(templates), mostTemplates)] {
			if content, _ := p.Source(file); strings.Contains(content, "<script") {
				texts[file] = strings.Join(Lines(content), "\n")
			}
		}
		return texts
	})
}

// named lists the files with a base name.
func (p *projectFiles) named(ctx context.Context, name string, loaded time.Time) []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byName[name] == nil {
		p.refresh(ctx, loaded)
	}
	return p.byName[name]
}

func (p *projectFiles) currentTemplates(ctx context.Context, loaded time.Time) map[string]string {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.refresh(ctx, loaded)
	return p.templates()
}

// candidates lists the files that a path may mean, the likeliest first.
func (p *projectFiles) candidates(ctx context.Context, written string, loaded time.Time) []string {
	written, _, _ = strings.Cut(written, "?")
	found := slices.Clone(p.named(ctx, path.Base(written), loaded))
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
func (p *projectFiles) place(ctx context.Context, original *source.Original, script Compiled) bool {
	candidates := p.candidates(ctx, original.Path, script.loaded)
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
	// A file that was saved after the build is not what the script was made from.
	return err == nil && !info.ModTime().Truncate(time.Second).After(script.Server.Built(ctx))
}

// holding finds the file that is a script without a map, or the template that holds it.
func (p *projectFiles) holding(ctx context.Context, text string, script Compiled) (found []source.Original) {
	text = strings.Join(Lines(text), "\n")
	address, err := url.Parse(script.URL)
	if err != nil {
		return nil
	}
	if !script.IsInline {
		whole := source.Original{Path: strings.TrimPrefix(address.Path, "/"), Content: &text}
		if !p.place(ctx, &whole, script) {
			return nil
		}
		return []source.Original{verbatim(text, whole.Path, text, 0)}
	}
	for file, content := range p.currentTemplates(ctx, script.loaded) {
		if at := strings.Index(content, ">"+text+"</"); at >= 0 {
			found = append(found, verbatim(text, file, content, at+1))
		}
	}
	// Of several templates with the same script, only the one that the URL names is sure.
	if len(found) > 1 {
		found = slices.DeleteFunc(found, func(o source.Original) bool { return sharedEnd(o.Path, address.Path) == 0 })
	}
	if len(found) > 1 {
		return nil
	}
	return found
}
