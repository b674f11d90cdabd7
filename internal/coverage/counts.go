package coverage

import (
	"cmp"
	"slices"
	"strings"

	"agent-browser/internal/coverage/outline"
)

const longestChain = 2000

// Range is a function, or a block in one, and how often it was entered. Its fields are those of the DevTools protocol.
type Range struct {
	Start int `json:"startOffset"`
	End   int `json:"endOffset"`
	Count int `json:"count"`
}

// Function is what the browser counted in one function since it was last asked. The first range is the whole function.
type Function struct {
	FunctionName string
	Ranges       []Range
	// IsBlockCoverage is false for code that was compiled without counters, of which only the calls are known.
	IsBlockCoverage bool
}

// Position is a place in a script. It counts from 0.
type Position struct{ Line, Column int }

// outerFirst orders ranges so that each follows those that hold it.
func outerFirst(a, b Range) int { return cmp.Or(a.Start-b.Start, b.End-a.End) }

// span is a stretch of a script in which one range is the innermost. It lasts until the next one.
type span struct {
	start, count int
	// block tells the ranges apart.
	block int
}

type spans []span

// flatten takes ranges that nest, in the order of outerFirst.
func flatten(ranges []Range) spans {
	flat, open := spans{{block: -1}}, []int{}
	closeUntil := func(offset int) {
		for len(open) > 0 && ranges[open[len(open)-1]].End <= offset {
			outer := span{start: ranges[open[len(open)-1]].End, block: -1}
			if open = open[:len(open)-1]; len(open) > 0 {
				outer.block = open[len(open)-1]
				outer.count = ranges[outer.block].Count
			}
			outer.start = max(outer.start, flat[len(flat)-1].start)
			flat = append(flat, outer)
		}
	}
	for i, r := range ranges {
		closeUntil(r.Start)
		flat, open = append(flat, span{r.Start, r.Count, i}), append(open, i)
	}
	closeUntil(1 << 40)
	return flat
}

func (f spans) at(offset int) span {
	after, _ := slices.BinarySearchFunc(f, offset+1, func(s span, offset int) int { return s.start - offset })
	return f[after-1]
}

// Counted is what the browser counted in one script since it was last asked.
type Counted struct {
	Script    *Script
	Functions []Function
	// Stacks are the script's frames in those exceptions of the period that were uncaught or logged.
	Stacks []Position
}

// tally is one script in one period.
type tally struct {
	*Script
	counts spans
	stacks []Position
	ran    map[*function]bool
	// cuts lists, for each block, the parts that an exception skipped.
	cuts   map[int][]cut
	passes map[*outline.Statement]int
}

func newTally(counted Counted) *tally {
	s := counted.Script
	t := &tally{Script: s, counts: flatten(nil), stacks: counted.Stacks, ran: map[*function]bool{}, cuts: map[int][]cut{}, passes: map[*outline.Statement]int{}}
	functions := slices.DeleteFunc(counted.Functions, func(f Function) bool { return len(f.Ranges) == 0 })
	if len(functions) == 0 {
		return t
	}
	for _, f := range functions {
		s.functions = append(s.functions, Range{Start: f.Ranges[0].Start, End: f.Ranges[0].End})
	}
	slices.SortFunc(s.functions, outerFirst)
	s.functions = slices.Compact(s.functions)
	// A counted range follows, and so overrides, the empty one of its function.
	ranges := slices.Clone(s.functions)
	for _, f := range functions {
		if f.IsBlockCoverage && slices.ContainsFunc(f.Ranges, func(r Range) bool { return r.Count > 0 }) {
			if own := s.learn(f); own != nil {
				t.ran[own] = true
				s.extendOptionalChains(f.Ranges[1:])
			}
			ranges = append(ranges, f.Ranges...)
		}
	}
	slices.SortStableFunc(ranges, outerFirst)
	t.counts = flatten(ranges)
	return t
}

// extendOptionalChains makes up for V8, which in a?.b(c) counts "?.b" by itself, and leaves "(c)" to the code around it.
func (s *Script) extendOptionalChains(blocks []Range) {
	for i, block := range blocks {
		if block.End < len(s.text) && strings.HasPrefix(s.text[block.Start:], "?.") {
			blocks[i].End += outline.ChainLength(s.text[block.End:min(len(s.text), block.End+longestChain)])
		}
	}
}

func (t *tally) at(offset int) int { return t.counts.at(offset).count }

func (t *tally) stateAt(offset int) State {
	at := t.counts.at(offset)
	most, least := at.count, at.count
	for _, c := range t.cuts[at.block] {
		if offset >= c.Start && offset < c.End {
			if least -= c.Count; c.isCertain {
				most -= c.Count
			}
		}
	}
	if least > 0 {
		return Ran
	} else if most > 0 {
		return InDoubt
	}
	return NeverRan
}

// noteMarks raises the state of those that ran, or may have.
func (t *tally) noteMarks() {
	if len(t.ran) == 0 {
		return
	}
	for i := range t.marks {
		m := &t.marks[i]
		if m.state == Ran {
			continue
		}
		state := t.stateAt(m.offset)
		if state > m.state && m.end > m.offset {
			for _, word := range Words(t.text[m.offset:m.end]) {
				if word.IsName() {
					state = min(state, t.stateAt(m.offset+word.Column))
				}
			}
		}
		if state > m.state {
			m.state, t.unsaved = state, true
		}
	}
}
