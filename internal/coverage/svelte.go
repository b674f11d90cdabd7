package coverage

import (
	"slices"
	"strconv"
	"strings"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/source"
)

var (
	svelteTemplate = lazy.Regexp(`(?s)\bvar (\w+) = [^\n]*?add_locations\b.*?FILENAME\], (\[[\d\s,\[\]]*\])`)
	svelteLocation = lazy.Regexp(`\[\s*(\d+),\s*(\d+)`)
)

// svelteMarkup maps the elements of a Svelte component to the calls that clone them. Its source map has only the expressions,
// but a development build lists where each template's elements came from.
func (s *Script) svelteMarkup(original source.Original) (mappings []source.Mapping) {
	if !strings.HasSuffix(original.Path, ".svelte") || len(original.Mappings) == 0 {
		return nil
	}
	start, end := 0, len(s.text)
	// A bundle holds other components too.
	if first, last := original.Mappings[0], original.Mappings[len(original.Mappings)-1]; strings.Count(s.text, "FILENAME] = ") > 1 {
		start, end = s.offset(first.Line, 0), s.offset(last.Line+1, 0)
	}
	text := s.text[start:max(start, end)]
	for _, template := range svelteTemplate().FindAllStringSubmatch(text, -1) {
		call := strings.Index(text, "= "+template[1]+"()")
		if call < 0 {
			continue
		}
		line, _ := slices.BinarySearch(s.lineStarts, start+call)
		for _, location := range svelteLocation().FindAllStringSubmatch(template[2], -1) {
			sourceLine, _ := strconv.Atoi(location[1])
			sourceColumn, _ := strconv.Atoi(location[2])
			mappings = append(mappings, source.Mapping{Line: line - 1, Column: start + call - s.lineStarts[line-1], SourceLine: sourceLine - 1, SourceColumn: sourceColumn})
		}
	}
	return mappings
}
