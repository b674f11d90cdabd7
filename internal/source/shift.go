package source

import "strings"

// To go further would only tell apart two copies of one module.
const mostComparedLines = 50

// shift carries lines from the bundle that a page loaded to the one that the server has built since, whose map is the only one left.
type shift struct{ loaded, served []string }

func shiftBetween(loaded, served string) *shift {
	if loaded == served || loaded == "" || served == "" {
		return nil
	}
	return &shift{strings.Split(loaded, "\n"), strings.Split(served, "\n")}
}

// apply finds the same line among the most same neighbours. It gives false for a line that has gone, or that two places fit equally.
func (s *shift) apply(line int) (found int, isSure bool) {
	if s == nil || line < 0 || line >= len(s.loaded) {
		return line, s == nil
	}
	best := 0
	for other, content := range s.served {
		if content != s.loaded[line] {
			continue
		}
		if same := s.sameLines(line, other, 1) + s.sameLines(line, other, -1); same > best {
			best, found, isSure = same, other, true
		} else if same == best {
			isSure = false
		}
	}
	return found, isSure
}

func (s *shift) sameLines(line, other, direction int) (count int) {
	for ; count < mostComparedLines; count++ {
		line, other = line+direction, other+direction
		if min(line, other) < 0 || line >= len(s.loaded) || other >= len(s.served) || s.loaded[line] != s.served[other] {
			break
		}
	}
	return count
}
