package verdict

import (
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"agent-browser/internal/coverage"
	"agent-browser/internal/coverage/outline"
)

// The browser counts a default value as run whenever the code around it runs.
const defaultValues = "default values"

// defaults holds the places of the tokens that are part of a default value, and says for each whether that value calls anything.
type defaults map[place]bool

func (all defaults) add(script, path string) {
	code, mappings, _ := compile(script, path, api.JSXTransform) // nothing runs of a script that does not compile
	for _, value := range outline.Defaults(code) {
		first, _ := slices.BinarySearchFunc(mappings, value[0], func(m mapping, offset int) int { return m.offset - offset })
		for at := first; at < len(mappings) && mappings[at].offset < value[1]; at++ {
			all[mappings[at].place] = strings.Contains(code[value[0]:value[1]], "(")
		}
	}
}

// changesDefault says whether the change to a line is a default value, or holds one that calls something.
func (f *file) changesDefault(line int, words []coverage.Word) bool {
	inDefaults := 0
	for _, word := range words {
		after, _ := slices.BinarySearchFunc(f.tokens, place{line, word.Column + 1}, token.compare)
		if after == 0 || f.tokens[after-1].line != line {
			continue
		}
		if calls, isDefault := f.defaults[f.tokens[after-1].place]; calls {
			return true
		} else if isDefault {
			inDefaults++
		}
	}
	return inDefaults == len(words)
}
