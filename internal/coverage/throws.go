package coverage

import (
	"strings"

	"agent-browser/internal/base/lazy"
)

// The browser counts a block when it is entered, so the rest of a block that a call left by throwing would pass for run.
// This file works out those parts. Pausing at each exception would be exact, but a paused page drops its input.

// Longer blocks than this are not searched for their start.
const longestTry = 20000

var (
	catchClause = lazy.Regexp(`\}\s*catch\s*(\([^)]*\)\s*)?\{`)
	endsInTry   = lazy.Regexp(`\btry\s*$`)
)

// try is a try block, from its opening brace to its closing one, and the start of its catch block.
type try struct{ open, close, catch int }

func findTries(text string) (tries []try) {
	for _, clause := range catchClause().FindAllStringIndex(text, -1) {
		for at, depth := clause[0], 0; at >= max(0, clause[0]-longestTry); at-- {
			if depth += strings.Count(text[at:at+1], "}") - strings.Count(text[at:at+1], "{"); depth > 0 {
				continue
			}
			if endsInTry().MatchString(text[max(0, at-80):at]) {
				tries = append(tries, try{at, clause[0], clause[1] - 1})
			}
			break
		}
	}
	return tries
}

// statementEnd is where the statement ends that holds an offset, or the block if it has no end of its own.
func statementEnd(text string, offset int) int {
	for depth := 0; offset < len(text); offset++ {
		switch text[offset] {
		case '(', '[', '{':
			depth++
		case ')', ']':
			depth--
		case '}':
			if depth--; depth < 0 {
				return offset
			}
		case ';', '\n':
			if depth <= 0 {
				return offset
			}
		}
	}
	return offset
}

// cuts lists, for each block, the parts that were entered less often than it was, and by how much.
func (s *Script) cuts(counts spans, thrown []Position) map[int][]Range {
	cuts := map[int][]Range{}
	for _, frame := range thrown {
		at := s.offset(frame.Line, frame.Column)
		block := counts.at(at).block
		cuts[block] = append(cuts[block], Range{statementEnd(s.text, at), len(s.text), 1})
	}
	for _, t := range s.tries {
		// The runs that seem to have reached the block's end, and were caught as well, left it at a call that we cannot name.
		first, caught := counts.at(t.open), counts.at(t.catch).count
		unexplained := min(caught, counts.at(t.close-1).count+caught-first.count)
		call := strings.IndexByte(s.text[t.open:t.close], '(')
		if caught == 0 || unexplained <= 0 || call < 0 {
			continue
		}
		last := counts.at(t.close - 1).block
		cut := Range{statementEnd(s.text, t.open+call), t.close, unexplained}
		if cuts[first.block] = append(cuts[first.block], cut); last != first.block {
			cuts[last] = append(cuts[last], cut)
		}
	}
	return cuts
}
