package coverage

import (
	"slices"
	"strings"

	"agent-browser/internal/coverage/outline"
)

// The browser counts a block when it is entered, so the rest of a block that an exception left would pass for run.
// This file works out those parts. Pausing at each exception would be exact, but a paused page drops its input.
//
// An exception that is uncaught or logged has a stack. One from a throw statement of the project's is followed up through the callers. Of any other we
// know only the catch that ran, so all that its try block leads to is in doubt, unless a later counter shows that the code went on.

const promiseCatch = ".catch("

// cut is a part of a block that ran less often than the block was entered.
type cut struct {
	Range
	isCertain bool
}

// exceptions are those of one period.
type exceptions struct {
	*calls
	// thrown counts them for each throw statement, and unexplained for each catch, as long as their origin is not known.
	thrown, unexplained map[site]int
}

func cutAtExceptions(tallies []*tally) {
	e := exceptions{calls: &calls{tallies: tallies}, thrown: map[site]int{}, unexplained: map[site]int{}}
	for _, t := range tallies {
		for _, f := range t.handlers {
			if len(t.ran) > 0 {
				e.find(active{t, f})
			}
		}
	}
	e.followStacks()
	for at, count := range e.thrown {
		if count > 0 {
			e.raise(at, count, true, map[site]bool{})
		}
	}
	for at, count := range e.unexplained {
		if count > 0 {
			(&doubt{calls: e.calls, catcher: at, count: count, seen: map[active]bool{}}).spread()
		}
	}
}

func (e exceptions) find(f active) {
	for _, statement := range f.statements() {
		at := site{f, statement}
		if at.Catch > 0 {
			e.unexplained[at] += at.at(at.Catch)
		} else if strings.HasPrefix(at.Text, "throw") && at.Has("throw") {
			e.thrown[at] += at.count()
		} else if _, handler, found := strings.Cut(at.Text, promiseCatch); found {
			e.unexplained[at] += e.runsOfHandler(at, strings.TrimSpace(handler))
		}
	}
}

// runsOfHandler takes the text from a promise's handler to the end of its statement.
func (e exceptions) runsOfHandler(at site, handler string) (runs int) {
	if strings.HasPrefix(handler, string(outline.Nested)) {
		return at.at(at.Start + strings.LastIndex(at.Text, handler))
	}
	name, _, _ := strings.Cut(handler, ")")
	for _, t := range e.tallies {
		for f := range t.ran {
			if f.name != "" && f.name == name[strings.LastIndex(name, ".")+1:] {
				runs += t.at(f.Start)
			}
		}
	}
	return runs
}

func (e exceptions) followStacks() {
	type frame struct {
		site
		offset int
	}
	var frames []frame
	for _, t := range e.tallies {
		for _, position := range t.stacks {
			offset := t.offset(position.Line, position.Column)
			if f := t.innermost(Range{Start: offset, End: offset}); f != nil {
				if at := (site{active{t, f}, t.outline(f).At(offset)}); at.Statement != nil && !at.wentOn() {
					frames = append(frames, frame{at, offset})
				}
			}
		}
	}
	// React renders a component that threw again, and tells of only one of the exceptions.
	mayRepeat := slices.ContainsFunc(frames, func(at frame) bool { return at.isComponent() })
	for _, at := range frames {
		if at.cutAfter(at.offset, 1, true); mayRepeat {
			at.cutAfter(at.offset, max(0, at.count()-at.passed()-1), false)
		}
		e.thrown[at.site]--
		e.unexplained[at.to(at.CaughtBy)]--
	}
}

// raise follows an exception from the statement that it leaves to the one that catches it.
func (e exceptions) raise(from site, count int, isCertain bool, seen map[site]bool) {
	if from.CaughtBy != nil {
		e.explain(from.to(from.CaughtBy), count, isCertain)
		return
	}
	callers := slices.DeleteFunc(slices.Clone(e.callersOf(from.active)), func(at site) bool { return at.wentOn() || from.isAsync() && !at.waits() })
	isCertain = isCertain && len(callers) == 1
	for _, at := range callers {
		if seen[at] {
			continue
		}
		if seen[at] = true; !from.isAsync() {
			at.cutAfter(at.Start+max(0, strings.Index(at.Text, from.name+"(")), count, isCertain)
		} else if strings.Contains(at.Text, promiseCatch) {
			e.explain(at, count, isCertain)
			continue
		}
		e.raise(at, count, isCertain, seen)
	}
}

// explain leaves a catch in doubt if the exception may have gone to another.
func (e exceptions) explain(catcher site, count int, isCertain bool) {
	if isCertain {
		e.unexplained[catcher] -= count
	}
}
