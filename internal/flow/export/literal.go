package export

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"agent-browser/internal/flow/format"
)

// JS writes text as a JavaScript expression, with its variables read from the environment.
func JS(s string) string {
	var terms []string
	for s != "" || len(terms) == 0 {
		plain, rest, _ := strings.Cut(s, format.VariableStart)
		name, rest, isVariable := strings.Cut(rest, format.VariableEnd)
		if s = rest; plain != "" || !isVariable {
			terms = append(terms, literal(plain))
		}
		if isVariable {
			terms = append(terms, "variable("+JS(name)+")")
		}
	}
	return strings.Join(terms, " + ")
}

func literal(s string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return strings.TrimSpace(quoted.String())
}

// List writes texts as an array.
func List(items []string) string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = JS(item)
	}
	return "[" + strings.Join(written, ", ") + "]"
}

// Object writes texts by name as an object.
func Object(values map[string]string) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, "["+JS(name)+"]: "+JS(values[name]))
	}
	return "{ " + strings.Join(pairs, ", ") + " }"
}
