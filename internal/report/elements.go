package report

import (
	"fmt"

	"agent-browser/internal/base/text"
	"agent-browser/state"
)

// Element is a control in a JSON report: index, ref, role and name, then its states as fields.
type Element map[string]any

func (s *selection) elements(printed []int) []Element {
	elements := []Element{}
	for _, i := range printed {
		if s.tree.Nodes[i].Kind != "" {
			elements = append(elements, elementOf(s.tree, i, len(elements), s.longest, s.changes.Marks[i]))
		}
	}
	return elements
}

func elementOf(t *state.Tree, i, index, longest int, change state.Change) Element {
	n := &t.Nodes[i]
	element := Element{"index": index, "ref": n.Ref, "role": n.Role, "name": text.Clip(n.Name, longest)}
	for _, pair := range n.States {
		name := fmt.Sprint(pair[0])
		element[name] = true
		if len(pair) > 1 {
			element[name] = pair[1]
			if value, isText := pair[1].(string); isText {
				element[name] = text.Clip(value, longest)
			}
		}
	}
	if row := t.RowLabel(i); row != "" {
		element["row"] = text.Clip(row, 60)
	}
	if change != "" {
		element["change"] = change
	}
	return element
}
