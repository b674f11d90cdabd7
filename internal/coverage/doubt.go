package coverage

import (
	"strings"

	"agent-browser/internal/coverage/outline"
)

// doubt is what follows from the exceptions of one catch, which may have come from any code that its try block leads to.
type doubt struct {
	*calls
	catcher site
	count   int
	seen    map[active]bool
	// end is where the code ends that the catcher guards.
	end int
}

func (d *doubt) spread() {
	if d.end = d.catcher.Catch; d.end > 0 {
		d.inBody(d.catcher.active, d.catcher.Bodies[0])
		return
	}
	chain := *d.catcher.Statement
	chain.Text, _, _ = strings.Cut(d.catcher.Text, promiseCatch)
	d.end = chain.End()
	d.below(d.catcher.to(&chain), true)
}

func (d *doubt) inBody(f active, body []*outline.Statement) {
	isCut := false
	for _, statement := range body {
		at := site{f, statement}
		if at.wentOn() {
			continue
		}
		if !isCut && at.passed() == 0 {
			isCut = true
			at.cutAfter(at.Start+max(0, strings.IndexByte(at.Text, ')')), d.count, false)
		}
		if at.count() > 0 || at.waits() {
			d.below(at, at.waits())
		}
		for i, inner := range at.Bodies {
			if i > 0 || at.Catch == 0 {
				d.inBody(f, inner)
			}
		}
	}
}

func (d *doubt) below(at site, waits bool) {
	for _, callee := range d.callees(at) {
		if !d.seen[callee] && (waits || !callee.isAsync()) && !d.ranOnlyOutside(callee) {
			d.seen[callee] = true
			d.inBody(callee, callee.outline(callee.function).Body)
		}
	}
}

// ranOnlyOutside knows a function whose runs are accounted for by the code around the catcher, such as its catch block.
func (d *doubt) ranOnlyOutside(f active) bool {
	outside := 0
	for _, at := range d.callersOf(f) {
		start := at.Start
		isBeside := at.active == d.catcher.active && (start < d.catcher.Start || start >= d.end)
		isInHandler := at.tally == d.catcher.tally && start >= d.end && start < d.catcher.End()
		if (isBeside || isInHandler) && (at.Counted || at.passed() > 0) {
			outside += at.count()
		}
	}
	return outside >= max(1, f.at(f.Start))
}
