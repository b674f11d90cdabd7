package state

import (
	"fmt"
	"slices"
	"strings"

	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
)

// Line writes a node, with names and values cut to longest characters.
func (n *Node) Line(longest int) string {
	var out strings.Builder
	if n.Ref != "" {
		out.WriteString("ref=" + n.Ref + " ")
	}
	out.WriteString(n.Role)
	if n.Name != "" {
		out.WriteString(" " + text.Quote(text.Clip(n.Name, longest)))
	}
	if len(n.States) > 0 {
		out.WriteString(" (" + n.StatesText(longest) + ")")
	}
	return out.String()
}

// StatesText writes the node's states, with their values cut to longest characters.
func (n *Node) StatesText(longest int) string {
	var out strings.Builder
	for i, state := range n.States {
		if i > 0 {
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
	return out.String()
}

// HasState says whether the node has a state of that name.
func (n *Node) HasState(name string) bool {
	return slices.ContainsFunc(n.States, func(state page.State) bool { return state[0] == name })
}

// Listed writes a node apart from the tree, so with its row.
func (t *Tree) Listed(i int) string {
	line := t.Nodes[i].Line(200)
	if t.Nodes[i].Kind == "" {
		return line
	}
	if row := t.RowLabel(i); row != "" {
		line += " in " + text.Quote(text.Clip(row, 60))
	}
	return line
}

// Holds says whether a line, or with orUnder a nameless one's content, has the text in its name, value or hint.
func (t *Tree) Holds(at int, lower string, orUnder bool) bool {
	n := &t.Nodes[at]
	said := n.Name
	if orUnder && n.Name == "" {
		said = t.textOf(at)
	}
	for _, state := range n.States {
		if value, isText := state[len(state)-1].(string); isText && len(state) > 1 && state[0] != "scroll" && state[0] != "type" {
			said += "\n" + value
		}
	}
	return strings.Contains(strings.ToLower(said), lower)
}
