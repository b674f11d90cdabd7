package verdict

import (
	"slices"
	"strings"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/coverage"
)

var (
	tagOrBlock = lazy.Regexp(`<(/?)([\w.:-]+)(?:[^>"'{]|"[^"]*"|'[^']*'|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*>|\{([#/])\w+`)
	voidTags   = []string{"area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
	// These decide whether their element is made, and so run without it.
	inCondition = lazy.Regexp(`\bv-((else-)?if|for)="[^"]*$|\{[#:][^}]*$`)
)

// tag is an element of a template, or one of Svelte's blocks, from its start to its end.
type tag struct {
	start, end int
	isBlock    bool
}

// findTags lists them in the order of their starts.
func (f *file) findTags() (tags []tag) {
	var open []int
	for _, at := range tagOrBlock().FindAllStringSubmatchIndex(f.text, -1) {
		if f.parts[at[0]] != inMarkup {
			continue
		}
		switch written := f.text[at[0]:at[1]]; {
		case written[1] == '/':
			if len(open) > 0 {
				tags[open[len(open)-1]].end, open = at[1], open[:len(open)-1]
			}
		case written[0] == '<' && (strings.HasSuffix(written, "/>") || slices.Contains(voidTags, f.text[at[4]:at[5]])):
			tags = append(tags, tag{start: at[0], end: at[1]})
		default:
			open, tags = append(open, len(tags)), append(tags, tag{at[0], len(f.text), written[0] == '{'})
		}
	}
	return tags
}

// judgeMarkup asks both the word's own point and its element's, since a compiler moves what is constant out of the code that makes the element.
func (f *file) judgeMarkup(record coverage.Record, at place) outcome {
	if !isComponent(f.path) {
		return markup
	}
	if !record[at.line].Loaded {
		return neverRan
	}
	offset, around := f.starts[at.line]+at.column, tag{}
	for _, t := range f.tags {
		if t.start <= offset && offset < t.end {
			around = t
		}
	}
	var evidence []coverage.State
	start := f.placeOf(around.start)
	isCondition := inCondition().MatchString(f.lines[at.line][:at.column])
	if point, ok := lastPoint(record[at.line], 0, at.column); ok && start.compare(place{at.line, point.Column}) <= 0 && (isCondition || f.isInExpression(at)) {
		evidence = append(evidence, point.State)
	}
	if point, ok := lastPoint(record[start.line], start.column, start.column+1); ok && !around.isBlock && !isCondition {
		evidence = append(evidence, point.State)
	}
	switch {
	case evidence != nil:
		return outcomeOf(slices.Min(evidence))
	case isCondition || around == (tag{}) || start.column == 0 && strings.HasPrefix(f.text[around.start:], "<template>"):
		// The keywords of a condition are judged with it, and what stands in no element or block runs with the component.
		return notCode
	}
	return markup
}

var inExpression = lazy.Regexp(`(\{[^}]*|[@:#][\w.:-]+="[^"]*|\bv-[\w.:-]+="[^"]*)$`)

// isInExpression tells code in a template from the text after it, which the same point would otherwise speak for.
func (f *file) isInExpression(at place) bool {
	offset := f.starts[at.line] + at.column
	return inExpression().MatchString(f.text[max(0, offset-500):offset])
}

func lastPoint(line coverage.Line, from, to int) (last coverage.Point, found bool) {
	for _, point := range line.Points {
		if point.Column >= from && point.Column <= to {
			last, found = point, true
		}
	}
	return last, found
}
