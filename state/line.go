package state

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
)

// line writes a node, with names and values cut to longest characters.
func (n *Node) line(longest int) string {
	var out strings.Builder
	if n.Ref != "" {
		out.WriteString("ref=" + n.Ref + " ")
	}
	out.WriteString(n.Role)
	if n.Name != "" {
		out.WriteString(" " + text.Quote(text.Clip(n.Name, longest)))
	}
	for i, state := range n.States {
		if i == 0 {
			out.WriteString(" (")
		} else {
			out.WriteByte(' ')
		}
		fmt.Fprint(&out, state[0])
		if len(state) < 2 {
			continue
		}
		if value, isText := state[1].(string); isText {
			out.WriteString("=" + text.Quote(text.Clip(value, longest)))
		} else {
			fmt.Fprint(&out, "=", state[1])
		}
	}
	if len(n.States) > 0 {
		out.WriteByte(')')
	}
	return out.String()
}

func (n *Node) hasState(name string) bool {
	return slices.ContainsFunc(n.States, func(state page.State) bool { return state[0] == name })
}

// Listed writes a node apart from the tree, so with its row.
func (t *Tree) Listed(i int) string {
	line := t.Nodes[i].line(200)
	if t.Nodes[i].Kind == "" {
		return line
	}
	if row := t.RowLabel(i); row != "" {
		line += " in " + text.Quote(text.Clip(row, 60))
	}
	return line
}

// Element is a control in a JSON report: index, ref, role and name, then its states as fields.
type Element map[string]any

func (t *Tree) element(i, index, longest int, change Change) Element {
	n := &t.Nodes[i]
	element := Element{"index": index, "ref": n.Ref, "role": n.Role, "name": text.Clip(n.Name, longest)}
	for _, state := range n.States {
		name := fmt.Sprint(state[0])
		element[name] = true
		if len(state) > 1 {
			element[name] = state[1]
			if value, isText := state[1].(string); isText {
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

// elementList builds its elements only if JSON is asked for.
type elementList func() []Element

func (l elementList) MarshalJSON() ([]byte, error) {
	elements := []Element{}
	if l != nil {
		elements = append(elements, l()...)
	}
	return json.Marshal(elements)
}
