package verdict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/coverage"
)

var (
	// A bundler or a compiler rewrites these, and maps nothing to them.
	rewritten = lazy.Regexp(`^\s*(import\b|export\s*[{*]|\}\s*from\b|['"]use \w+['"])|\b(define[A-Z]\w*|withDefaults|\$props)[(<]`)
	// Some compilers map such a line to the end of the try block. The lines in the clause speak for it.
	onlyOpensClause = lazy.Regexp(`^\s*\}?\s*(catch\s*(\(\w+\))?|finally)\s*\{\s*$`)
	acts            = lazy.Regexp(`[(=]|\+\+|--|\b(return|throw|break|continue|delete|await|yield)\b`)
)

// token is a place in a script from which code is generated, and that code.
type token struct {
	place
	code string
}

// tokens are in the order of the source. Comments and types have none.
type tokens []token

// tokensOf compiles a script to learn what in it is code. Of one that does not compile, every word is.
func tokensOf(script, path string) (all tokens) {
	code, mappings, err := compile(script, path, api.JSXPreserve)
	if err != nil {
		words, _ := wordsOf(coverage.Lines(script))
		for _, word := range words {
			all = append(all, token{place{word.line, word.Column}, word.Text})
		}
		return all
	}
	end := len(code)
	for _, m := range slices.Backward(mappings) {
		start := min(m.offset, end)
		// A line of a template string is mapped to the string's start.
		if at := m.place; len(all) > 0 && all[len(all)-1].place == at {
			all[len(all)-1].code = code[start:end] + all[len(all)-1].code
		} else {
			all = append(all, token{at, code[start:end]})
		}
		end = start
	}
	slices.SortStableFunc(all, func(a, b token) int { return a.compare(b.place) })
	return all
}

func (p place) compare(other place) int { return cmp.Or(p.line-other.line, p.column-other.column) }

// holding finds the token that a word is part of. There is none for a word of a comment or a type.
func (all tokens) holding(at place, word coverage.Word) (place, bool) {
	next, isStart := slices.BinarySearchFunc(all, at, token.compare)
	if isStart {
		return at, true
	}
	if next == 0 {
		return at, false
	}
	before := all[next-1]
	// It runs with what follows it, and not with the branch that it closes.
	if word.Text == "else" && next < len(all) && strings.Contains(before.code+all[next].code, word.Text) {
		return all[next].place, true
	}
	// A keyword or an operator is printed with the token before it or after it.
	for _, near := range all[next-1 : min(next+1, len(all))] {
		if (near == before || near.line == at.line) && slices.ContainsFunc(coverage.Words(near.code), func(other coverage.Word) bool { return other.Text == word.Text }) {
			if before.line == at.line || near != before {
				return at, true
			}
			return before.place, word.IsName() || next < len(all) && all[next].line == at.line
		}
	}
	return at, false
}

func (f *file) judgeScript(record coverage.Record, at place, word coverage.Word) outcome {
	start, isCode := f.tokens.holding(at, word)
	switch line := record[at.line]; {
	case !isCode || isComment(f.lines[at.line], at.column) && start != at:
		return notCode
	case onlyOpensClause().MatchString(f.lines[at.line]):
		return notCode
	case !line.Loaded:
		return neverRan
	case len(record[start.line].Points) > 0:
		return outcomeOf(record[start.line].StateAt(start.column))
	case len(line.Points) > 0:
		return outcomeOf(line.StateAt(at.column))
	case rewritten().MatchString(f.lines[start.line]):
		return ran
	case acts().MatchString(f.lines[start.line]):
		return neverRan // the bundler has dropped it
	}
	// The line goes on with what an earlier one began.
	for earlier := start.line - 1; earlier >= 0; earlier-- {
		if points := record[earlier].Points; len(points) > 0 {
			return outcomeOf(points[len(points)-1].State)
		} else if rewritten().MatchString(f.lines[earlier]) {
			return ran
		} else if acts().MatchString(f.lines[earlier]) {
			break
		}
	}
	return neverRan
}

// isComment keeps a comment that repeats a word of the code before it from passing for that code.
func isComment(line string, column int) bool {
	start := strings.TrimSpace(line[:column])
	return strings.HasPrefix(start, "//") || strings.HasPrefix(start, "/*") || strings.HasPrefix(start, "*")
}
