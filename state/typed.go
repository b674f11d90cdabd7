package state

import "slices"

// typedField is a field that a step has typed into since the last whole report.
type typedField struct {
	element    elementKey
	role, name string
}

// NoteTyping remembers a field that now holds text. If the app empties it before the next report, both trees would show it empty.
func (v *View) NoteTyping(field Match) {
	typed := typedField{elementKey{field.Document.Serial, field.ID}, field.Role, field.Name}
	if !slices.Contains(v.typed, typed) {
		v.typed = append(v.typed, typed)
	}
}

// Changes finds how a tree differs from what the caller knows: the baseline, and what was typed since.
func (v *View) Changes(baseline, t *Tree) Changes {
	found := Compare(baseline, t)
	for _, typed := range v.typed {
		at := t.find(typed.element)
		if at < 0 && typed.name != "" {
			at = slices.IndexFunc(t.Nodes, func(n Node) bool { return n.Kind != "" && n.Role == typed.role && n.Name == typed.name })
		}
		if at >= 0 && !t.Nodes[at].holdsValue() && found.Marks[at] != Added {
			found.Marks[at], found.Notes[at] = Altered, "now empty"
		}
	}
	return found
}

func (n *Node) holdsValue() bool { return n.HasState("value") || n.HasState("filled") }
