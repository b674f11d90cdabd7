package coverage

import (
	"cmp"
	"slices"
)

// Range is a function, or a block in one, and how often it was entered. Its fields are those of the DevTools protocol.
type Range struct {
	Start int `json:"startOffset"`
	End   int `json:"endOffset"`
	Count int `json:"count"`
}

// Function is what the browser counted in one function since it was last asked. The first range is the whole function.
type Function struct {
	Ranges []Range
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

// count notes the marks that ran. Thrown are the stacks of the uncaught exceptions of the same period, with the frames that lie in this script.
func (s *Script) count(functions []Function, thrown []Position) {
	var ranges, named []Range
	for _, function := range functions {
		if len(function.Ranges) == 0 {
			continue
		}
		named = append(named, Range{Start: function.Ranges[0].Start, End: function.Ranges[0].End})
		if function.IsBlockCoverage {
			ranges = append(ranges, function.Ranges...)
		}
	}
	s.functions = append(s.functions, named...)
	slices.SortFunc(s.functions, outerFirst)
	s.functions = slices.Compact(s.functions)
	// A counted range follows, and so overrides, the empty one of its function.
	ranges = slices.Concat(s.functions, ranges)
	slices.SortStableFunc(ranges, outerFirst)
	counts := flatten(ranges)
	cuts := s.cuts(counts, thrown)
	ran := func(offset int) bool {
		at := counts.at(offset)
		for _, c := range cuts[at.block] {
			if offset >= c.Start && offset < c.End {
				at.count -= c.Count
			}
		}
		return at.count > 0
	}
	for i := range s.marks {
		if m := &s.marks[i]; !m.ran && ran(m.offset) && s.wholeRan(m, ran) {
			m.ran, s.unsaved = true, true
		}
	}
}

func (s *Script) wholeRan(m *mark, ran func(offset int) bool) bool {
	return m.end <= m.offset || !slices.ContainsFunc(Words(s.text[m.offset:m.end]), func(word Word) bool { return word.IsName() && !ran(m.offset+word.Column) })
}
