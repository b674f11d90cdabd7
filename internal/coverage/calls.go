package coverage

import (
	"slices"
	"strings"

	"agent-browser/internal/base/lazy"
)

// The browser does not say who called a function, so this file goes by names.

var (
	// A bundler writes the call of an import as (0, module["save"])().
	callOfName     = lazy.Regexp(`([\w$]+)["\])]*(?:\?\.)?\(`)
	callOfVariable = lazy.Regexp(`(?:^|[^.\w$])([\w$]+)(?:\?\.|\.apply|\.call)?\(`)
	// These call the function that they are given before they return.
	takesCallback = lazy.Regexp(`(\.(forEach|map|flatMap|filter|reduce|find\w*|some|every|sort)\(|(^|[^\w$)\]])\()\s*$`)
)

// calls is who may have called whom in one period. Most periods have no exception, so it is worked out when first asked.
type calls struct {
	tallies []*tally
	// named also has functions that did not run, since a promise's failure passes through one without a count.
	named   map[string][]active
	callers map[active][]site
	ran     []active
}

func (c *calls) callersOf(f active) []site {
	c.index()
	return c.callers[f]
}

func (c *calls) index() {
	if c.named != nil {
		return
	}
	c.named, c.callers = map[string][]active{}, map[active][]site{}
	for _, t := range c.tallies {
		for _, f := range t.own {
			if c.named[f.name] = append(c.named[f.name], active{t, f}); t.ran[f] {
				c.ran = append(c.ran, active{t, f})
			}
		}
	}
	for _, caller := range c.ran {
		for _, statement := range caller.statements() {
			if at := (site{caller, statement}); at.count() > 0 || at.Suspends() {
				c.add(at)
			}
		}
	}
}

func (c *calls) add(at site) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(at.calledNames()))) {
		for _, callee := range c.named[name] {
			c.callers[callee] = append(c.callers[callee], at)
		}
	}
	for _, callee := range at.literals() {
		if before := at.Text[:callee.Start-at.Start]; takesCallback().MatchString(before[max(0, len(before)-100):]) {
			c.callers[callee] = append(c.callers[callee], at)
		}
	}
}

// callees lists the functions that a statement may have run: those that it names or holds, since it may hand them to another.
func (c *calls) callees(at site) []active {
	c.index()
	found := at.literals()
	for _, name := range at.Names() {
		found = append(found, c.named[name]...)
	}
	if !at.callsUnknown() {
		return found
	}
	// Any function that nobody called by its name may be meant, except for a component, and for those that led here.
	above := map[active]bool{}
	c.climb(at.active, above)
	for _, f := range c.ran {
		if len(c.callers[f]) == 0 && !above[f] && !f.isComponent() && !f.isTopLevel {
			found = append(found, f)
		}
	}
	return found
}

func (c *calls) climb(from active, above map[active]bool) {
	if !above[from] {
		above[from] = true
		for _, at := range c.callers[from] {
			c.climb(at.active, above)
		}
	}
}

// callsUnknown says whether a statement calls a computed member, or a parameter of its function or of one around it.
func (s site) callsUnknown() bool {
	if strings.Contains(strings.ReplaceAll(s.Text, `"]`, ""), "](") {
		return true
	}
	var called []string
	for _, call := range callOfVariable().FindAllStringSubmatch(s.Text, -1) {
		called = append(called, call[1])
	}
	for f := s.function; f != nil; f = s.innermost(f.Range) {
		_, parameters, hasList := strings.Cut(s.outline(f).Header, "(")
		if !hasList {
			parameters = s.outline(f).Header
		}
		if slices.ContainsFunc(Words(parameters), func(word Word) bool { return slices.Contains(called, word.Text) }) {
			return true
		}
	}
	return false
}
