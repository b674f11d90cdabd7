package coverage

import (
	"slices"
	"strings"
	"unicode"

	"agent-browser/internal/coverage/outline"
)

// function is one of a script's functions that holds some of the project's code and has run, or the script's top level.
type function struct {
	Range
	name       string
	isTopLevel bool
	// nested are the functions that stand directly in it.
	nested []Range
	parsed *outline.Outline
}

func (f *function) isComponent() bool { return strings.IndexFunc(f.name, unicode.IsUpper) == 0 }

// learn notes a function that has run. The browser names the functions in it at the same time.
func (s *Script) learn(counted Function) *function {
	whole := Range{Start: counted.Ranges[0].Start, End: counted.Ranges[0].End}
	if known, ok := s.own[whole]; ok {
		return known
	}
	first, _ := slices.BinarySearchFunc(s.marks, whole.Start, func(m mark, offset int) int { return m.offset - offset })
	if first == len(s.marks) || s.marks[first].offset >= whole.End {
		return nil
	}
	// A method's name may begin with its object's.
	f := &function{Range: whole, name: counted.FunctionName[strings.LastIndexAny(counted.FunctionName, ". #")+1:], isTopLevel: whole.Start == 0 && counted.FunctionName == ""}
	at, _ := slices.BinarySearchFunc(s.functions, whole, outerFirst)
	for _, inner := range s.functions[at+1:] {
		if inner.Start >= whole.End {
			break
		} else if len(f.nested) == 0 || inner.Start >= f.nested[len(f.nested)-1].End {
			f.nested = append(f.nested, inner)
		}
	}
	isHandler := false
	s.ownText(f, func(_ int, text string) {
		isHandler = isHandler || strings.Contains(text, "catch") || strings.Contains(text, "throw")
	})
	if s.own[whole] = f; isHandler {
		s.handlers = append(s.handlers, f)
	}
	return f
}

// ownText visits the parts of a function that lie between its nested functions.
func (s *Script) ownText(f *function, visit func(start int, text string)) {
	start, end := f.Start, min(f.End, len(s.text))
	for _, inner := range append(slices.Clip(f.nested), Range{Start: end}) {
		if start <= inner.Start && inner.Start <= end {
			visit(start, s.text[start:inner.Start])
		}
		start = inner.End
	}
}

func (s *Script) outline(f *function) *outline.Outline {
	if f.parsed == nil {
		code := slices.Repeat([]byte{outline.Nested}, min(f.End, len(s.text))-f.Start)
		s.ownText(f, func(start int, text string) { copy(code[start-f.Start:], text) })
		f.parsed = outline.Parse(string(code), f.Start, !f.isTopLevel)
	}
	return f.parsed
}

// innermost finds the function that holds a part of the text and more, among those that have run.
func (s *Script) innermost(part Range) *function {
	before, _ := slices.BinarySearchFunc(s.functions, part, outerFirst)
	for _, whole := range slices.Backward(s.functions[:before]) {
		if whole.End >= part.End {
			return s.own[whole]
		}
	}
	return nil
}
