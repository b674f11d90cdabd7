package state

import (
	"fmt"
	"hash/maphash"
	"strings"

	"agent-browser/internal/page"
)

var seed = maphash.MakeSeed()

func hashOf(s string) uint64 { return maphash.String(seed, s) }

func mix(a, b uint64) uint64 { return (a^b>>29)*0x9e3779b97f4a7c15 + b }

// meaning is what a control stands for: its role, its name and its row.
type meaning struct {
	// name hashes the role and the name; looseName leaves out the name's digits.
	name, looseName uint64
	// row hashes the rest of the row's text, or is 0 outside any row.
	row uint64
	// lead hashes the text before the control, which is all that tells apart twins: controls alike in name and row.
	lead uint64
	twin bool
	// unique means that no other control has this meaning, and looselyUnique that none has it even without digits.
	unique, looselyUnique bool
	// titles means that it is a checkbox whose name no other has, which then names its row.
	titles bool
	// rowIndex is the row's node, or -1.
	rowIndex int
}

type signature struct{ name, row, lead uint64 }

func (m meaning) exact() signature {
	if m.twin {
		return signature{m.name, m.row, m.lead}
	}
	return signature{m.name, m.row, 0}
}

func (m meaning) loose() signature { return signature{m.looseName, m.row, 0} }

// holdsFor says whether a control that means now is what was shown as m.
func (m meaning) holdsFor(now meaning) bool {
	return m.name == now.name && m.row == now.row && (!m.twin || m.lead == now.lead)
}

// ticksTo says whether only a number in the control's own name has changed, and nothing else could be meant.
func (m meaning) ticksTo(now meaning) bool {
	return m.looselyUnique && now.looselyUnique && m.loose() == now.loose()
}

func withoutDigits(s string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return -1
		}
		return r
	}, s)
}

func (t *Tree) findMeanings() {
	count := 0
	for i := range t.Nodes {
		if t.Nodes[i].Kind != "" {
			count++
		}
	}
	rows := make(map[int]rowText, count/2)
	alike, same, looselySame := make(map[signature]int, count), map[signature]int{}, make(map[signature]int, count)
	checkboxes := map[uint64]int{}
	controls := make([]*meaning, 0, count)
	lead := ""
	for i := range t.Nodes {
		n := &t.Nodes[i]
		if n.Kind == "" {
			if n.Name != "" {
				lead = n.Name
			}
			continue
		}
		role := hashOf(n.Role)
		if n.document != t.top {
			role = mix(role, hashOf(n.place))
		}
		n.meaning = meaning{name: mix(role, hashOf(n.Name)), looseName: mix(role, hashOf(withoutDigits(n.Name))), lead: hashOf(lead)}
		n.meaning.rowIndex, n.meaning.row = t.rowOf(i, rows)
		alike[n.meaning.exact()]++
		looselySame[n.meaning.loose()]++
		if n.meaning.titles = n.Kind == "checkbox"; n.meaning.titles {
			checkboxes[n.meaning.name]++
		}
		controls = append(controls, &n.meaning)
	}
	for _, m := range controls {
		if m.twin = alike[m.exact()] > 1; m.twin {
			same[m.exact()]++
		}
	}
	for _, m := range controls {
		m.titles = m.titles && checkboxes[m.name] == 1
		m.unique, m.looselyUnique = !m.twin || same[m.exact()] == 1, looselySame[m.loose()] == 1
	}
}

// rowText is the sum of a row's lines, so that any one control can be taken out of it.
type rowText struct {
	sum        uint64
	withValues bool
}

// rowOf finds the nearest row that says more than the control itself. Outside any row, a dialog's title serves.
func (t *Tree) rowOf(control int, rows map[int]rowText) (index int, hash uint64) {
	for at := t.Nodes[control].Parent; at >= 0; at = t.Nodes[at].Parent {
		outer := &t.Nodes[at]
		if outer.Role == "dialog" || outer.Role == "alertdialog" {
			return at, hashOf(t.label(at, control))
		}
		if !outer.Has(page.Row) {
			continue
		}
		row, known := rows[at]
		if !known {
			row = t.sumRow(at)
			rows[at] = row
		}
		if rest := row.sum - t.lineHash(control, at, row.withValues); rest != 0 {
			return at, rest
		}
	}
	return -1, 0
}

func (t *Tree) sumRow(at int) rowText {
	// Only what is typed in it tells apart a row that has no text.
	row := rowText{withValues: true}
	for _, n := range t.Nodes[at:t.Nodes[at].End] {
		row.withValues = row.withValues && (n.Name == "" || n.Kind != "" && n.Role != "link")
	}
	for i := at; i < t.Nodes[at].End; i++ {
		row.sum += t.lineHash(i, at, row.withValues)
	}
	return row
}

func (t *Tree) lineHash(i, row int, withValues bool) uint64 {
	said := t.Nodes[i].Name
	if withValues {
		said += t.Nodes[i].value()
	}
	if said == "" {
		return 0
	}
	return mix(hashOf(said), uint64(i-row))
}

func (n *Node) value() string {
	for _, state := range n.States {
		if len(state) == 2 && state[0] == "value" {
			return fmt.Sprint(state[1])
		}
	}
	return ""
}

// label is the first thing that a row says, other than the control itself.
func (t *Tree) label(row, control int) string {
	if row < 0 {
		return ""
	}
	fallback := ""
	for i := row; i < t.Nodes[row].End; i++ {
		switch n := &t.Nodes[i]; {
		case i == control || n.Name == "":
		case n.Kind == "" || n.Role == "link" || n.meaning.titles || i == row:
			return n.Name
		case fallback == "":
			fallback = n.Name
		}
	}
	return fallback
}

// RowLabel is the first text of the row that a control lies in, or "".
func (t *Tree) RowLabel(control int) string {
	return t.label(t.Nodes[control].meaning.rowIndex, control)
}

// IsInRow says whether a control lies in a row or a dialog, without being that row.
func (n *Node) IsInRow() bool { return n.meaning.rowIndex >= 0 && !n.Has(page.Row) }
