package cascade

import (
	"regexp"
	"slices"
	"strings"

	"agent-browser/internal/base/lazy"
)

var selectorName = lazy.Regexp(`[.#]_?([A-Za-z][\w-]*?)(?:_[a-z\d]{5}_\d+)?(?:[^\w-]|$)`)

// Sheet is a style sheet as the browser has it.
type Sheet struct {
	URL, MapURL, Text string
	// File is the one from which a dev server says that it built the sheet.
	File string
	// LinesBefore counts the lines of the page above a style element.
	LinesBefore int
}

// LineIn finds a declaration in the text that its sheet was built from with no source map. It gives 0 unless it is sure.
func (s Sheet) LineIn(original string, d Declaration) int {
	if d.Line == 0 {
		return 0
	}
	original, s.Text = strings.ReplaceAll(original, "\r", ""), strings.ReplaceAll(s.Text, "\r", "")
	if before, _, isWhole := strings.Cut(original, s.Text); isWhole {
		return strings.Count(before, "\n") + d.Line
	}
	lines, built := strings.Split(original, "\n"), strings.Split(s.Text, "\n")
	declares := regexp.MustCompile(`(^|[\s{;])` + regexp.QuoteMeta(d.Property) + `\s*:`)
	inOriginal, inBuilt := linesWith(lines, declares), linesWith(built, declares)
	// A build that kept every line in its place kept this one.
	if slices.Equal(inOriginal, inBuilt) && slices.Contains(inOriginal, d.Line) && strings.Contains(lines[d.Line-1], d.Value) {
		return d.Line
	}
	// Otherwise it must stand in the one block whose selector ends with the same name.
	names := selectorName().FindAllStringSubmatch(strings.ReplaceAll(d.Selector, ".", " ."), -1)
	names = slices.DeleteFunc(names, func(name []string) bool {
		return strings.HasPrefix(name[1], "svelte-") || strings.HasPrefix(name[1], "astro-")
	})
	last := d.Selector
	if len(names) > 0 {
		last = names[len(names)-1][1]
	}
	opens := regexp.MustCompile(`(^|[^\w-])` + regexp.QuoteMeta(last) + `([^\w\s-]\S*)?\s*[{,]`)
	found := slices.DeleteFunc(inOriginal, func(line int) bool { return !opens.MatchString(selectorAround(lines[:line], declares)) })
	if len(found) != 1 {
		return 0
	}
	return found[0]
}

func linesWith(lines []string, pattern *regexp.Regexp) (numbers []int) {
	for i, line := range lines {
		if pattern.MatchString(line) {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

// selectorAround gives the selector, with its brace, of the block in which the last line's declaration stands.
func selectorAround(lines []string, declares *regexp.Regexp) string {
	last := lines[len(lines)-1]
	before := strings.Join(lines[:len(lines)-1], "\n") + "\n" + last[:declares.FindStringIndex(last)[1]]
	for at, depth := len(before)-1, 0; at >= 0; at-- {
		switch before[at] {
		case '}':
			depth++
		case '{':
			if depth--; depth < 0 {
				return before[strings.LastIndexAny(before[:at], ";{}")+1 : at+1]
			}
		}
	}
	return ""
}
