package coverage

import (
	"strings"

	"agent-browser/internal/coverage/outline"
)

// active is a function in one period.
type active struct {
	*tally
	*function
}

// site is one of its statements.
type site struct {
	active
	*outline.Statement
}

func (a active) statements() []*outline.Statement { return a.outline(a.function).All }

func (a active) isAsync() bool { return strings.HasPrefix(a.outline(a.function).Header, "async") }

func (s site) to(other *outline.Statement) site { return site{s.active, other} }

func (s site) count() int { return s.at(s.Start) }

// waits says whether the failure of a promise would reach a statement, or pass through it.
func (s site) waits() bool {
	return s.Suspends() || s.Has("return") || s.outline(s.function).IsExpression || strings.Contains(s.Text, promiseCatch)
}

func (s site) calledNames() (names []string) {
	for _, call := range callOfName().FindAllStringSubmatch(s.Text, -1) {
		names = append(names, call[1])
	}
	return names
}

// literals lists the functions that are written in a statement, and have ever run.
func (s site) literals() (found []active) {
	for _, inner := range s.nested {
		if f := s.own[inner]; f != nil && inner.Start >= s.Start && inner.Start < s.End() {
			found = append(found, active{s.tally, f})
		}
	}
	return found
}

// passed is how many runs are known to have got past a statement, from the counters that follow it in its body.
func (s site) passed() int {
	if s.Next == nil {
		return 0
	}
	known, ok := s.passes[s.Statement]
	if ok {
		return known
	}
	next := s.to(s.Next)
	if known = next.passed(); next.Counted {
		known = max(known, next.count())
	}
	most := next.count()
	if next.Has("for") || next.Has("while") || next.Has("do") {
		most = 1 // a loop's body runs many times for one arrival
	}
	for _, body := range next.Bodies {
		if len(body) > 0 && body[0].Counted {
			known = max(known, min(s.to(body[0]).count(), most))
		}
	}
	s.passes[s.Statement] = known
	return known
}

// wentOn says that no run ended in a statement.
func (s site) wentOn() bool { return s.passed() >= max(1, s.count()) }

// cutAfter takes some runs from the rest of a statement's body, beginning with the line or the argument that follows an offset.
func (s site) cutAfter(offset, count int, isCertain bool) {
	at := min(offset-s.Start, len(s.Text))
	for at < len(s.Text) && s.Text[at] != '\n' && s.Text[at] != ',' {
		at = outline.After(s.Text, at)
	}
	block := s.counts.at(offset).block
	s.cuts[block] = append(s.cuts[block], cut{Range{s.Start + at, s.BodyEnd, count}, isCertain})
}
