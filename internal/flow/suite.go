package flow

import (
	"cmp"
	"fmt"
	"slices"

	"agent-browser/internal/base/home"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/command"
)

// Suite is flows that have been checked, and can be run.
type Suite struct {
	// AppURL is the first address that a flow asks for.
	AppURL string
	// Found counts the flow files, those of other shards included.
	Found int

	sources     []*source
	sharesLogin bool
}

// Shard is one part of a suite, counted from 1. The zero value is the whole.
type Shard struct{ Index, Count int }

// Load finds the flows at and under the paths, and checks every one. A file that another uses runs only as part of that one, unless a path names it.
func Load(caller command.Caller, paths []string, shard Shard) (*Suite, error) {
	found, err := discover(caller.Dir, paths)
	if err != nil {
		return nil, err
	}
	r := &reader{dir: caller.Dir}
	sources := make([]*source, len(found))
	for i, path := range found {
		sources[i] = r.readFlow(path)
	}
	suite, mistakes := &Suite{Found: len(found)}, r.mistakes
	checked, count := map[*source]bool{}, 0
	for i, s := range sources {
		isNamed := slices.ContainsFunc(paths, func(path string) bool { return home.Resolve(caller.Dir, path) == found[i] })
		if s == nil || s.isUsed && (!isNamed || !standsAlone(s)) {
			continue
		}
		if count++; shard.Count == 0 || (count-1)%shard.Count == shard.Index-1 {
			suite.sources, mistakes = append(suite.sources, s), append(mistakes, suite.check(s, caller.Settings.BaseURL, checked)...)
		}
	}
	if len(mistakes) > 0 {
		return nil, refuse(mistakes)
	}
	return suite, nil
}

// standsAlone is false for a few lines that only make sense inside another flow.
func standsAlone(s *source) bool {
	_, mistakes := load(s, newVariables())
	return len(mistakes) == 0
}

// Len counts the flows that will run.
func (s *Suite) Len() int { return len(s.sources) }

// check lists the mistakes of a flow and of its logins.
func (s *Suite) check(source *source, baseURL string, checked map[*source]bool) []string {
	if checked[source] {
		return nil
	}
	checked[source] = true
	f, mistakes := load(source, newVariables())
	// Once a page is open, a path can be relative to it.
	hasOrigin := len(mistakes) > 0
	for _, l := range f.lines {
		if l.login != nil {
			s.sharesLogin = true
			mistakes, hasOrigin = append(mistakes, s.check(l.login, baseURL, checked)...), true
		} else if written := l.address(); written != "" && !hasOrigin {
			address, err := urls.Resolver{Dir: l.dir, Base: baseURL}.Resolve(written)
			if err != nil {
				mistakes = append(mistakes, fmt.Sprintf("%s: %v (give --base-url, or set baseURL)", l.place, err))
			}
			s.AppURL, hasOrigin = cmp.Or(s.AppURL, address), err != nil || l.Spec.Name == "open"
		}
	}
	return mistakes
}
