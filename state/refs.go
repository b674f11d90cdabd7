package state

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
)

// Refs of controls that have left are kept, since a dialog that opens again is the same dialog.
const mostAbsentRefs = 5000

// shownControl is what a ref was last shown to mean.
type shownControl struct {
	ref                             string
	element, rowElement             elementKey
	meaning                         meaning
	role, name, row, rowRole, place string
	// round is the last assignment in which it was on the page.
	round int
}

func (c *shownControl) remember(t *Tree, i int) {
	n := &t.Nodes[i]
	c.meaning, c.role, c.name, c.row, c.place, c.rowElement = n.meaning, n.Role, n.Name, t.RowLabel(i), n.place, elementKey{}
	if n.meaning.rowIndex >= 0 {
		c.rowElement, c.rowRole = t.Nodes[n.meaning.rowIndex].key(), t.Nodes[n.meaning.rowIndex].Role
	}
}

// DescribeControl names a control in a message.
func DescribeControl(role, name, row string) string {
	described := role
	if name != "" {
		described += " " + text.Quote(text.Clip(name, 80))
	}
	if row != "" {
		described += " in " + text.Quote(text.Clip(row, 60))
	}
	return described
}

// refs numbers the controls of one page, and remembers what each number was shown to mean.
type refs struct {
	byRef     map[string]*shownControl
	byElement map[elementKey]*shownControl
	next      map[string]int
	round     int
	// beforeBatch holds what refs were shown to mean before the current batch changed their controls.
	beforeBatch map[*shownControl]shownControl
}

func newRefs() *refs {
	return &refs{byRef: map[string]*shownControl{}, byElement: map[elementKey]*shownControl{}, next: map[string]int{}, beforeBatch: map[*shownControl]shownControl{}}
}

// assign gives every control of the tree its ref.
func (r *refs) assign(t *Tree) {
	r.round++
	var open []int
	for i := range t.Nodes {
		n := &t.Nodes[i]
		if n.Kind == "" {
			continue
		}
		if c := r.byElement[n.key()]; c != nil && c.meaning.holdsFor(n.meaning) {
			n.Ref, c.round = c.ref, r.round
		} else {
			open = append(open, i)
		}
	}
	// A ref goes with its meaning before it goes with its node, since frameworks reuse nodes for other rows.
	open = r.match(t, open, func(m meaning) (signature, bool) { return signature{m.name, m.row, 0}, !m.twin })
	open = r.match(t, open, func(m meaning) (signature, bool) { return signature{m.name, m.row, m.lead}, m.unique })
	open = slices.DeleteFunc(open, func(i int) bool {
		c := r.byElement[t.Nodes[i].key()]
		return c != nil && c.round != r.round && r.bind(c, &t.Nodes[i])
	})
	open = r.match(t, open, func(m meaning) (signature, bool) { return m.loose(), m.looselyUnique })
	for _, i := range open {
		n := &t.Nodes[i]
		c := &shownControl{ref: n.Kind + "_" + strconv.Itoa(r.next[n.Kind])}
		r.next[n.Kind]++
		r.byRef[c.ref] = c
		r.bind(c, n)
		c.remember(t, i)
	}
	r.forgetLongAbsent()
}

// match hands each free ref to the one control that has its signature, and returns the controls that remain.
func (r *refs) match(t *Tree, open []int, signatureOf func(meaning) (signature, bool)) []int {
	if len(open) == 0 {
		return nil
	}
	free := map[signature]*shownControl{}
	for _, c := range r.byRef {
		if c.round == r.round {
			continue
		}
		if key, usable := signatureOf(c.meaning); usable && (free[key] == nil || newerFirst(c, free[key]) < 0) {
			free[key] = c
		}
	}
	return slices.DeleteFunc(open, func(i int) bool {
		n := &t.Nodes[i]
		key, usable := signatureOf(n.meaning)
		c := free[key]
		return usable && c != nil && c.round != r.round && c.place == n.place && r.bind(c, n)
	})
}

func newerFirst(a, b *shownControl) int {
	return cmp.Or(cmp.Compare(b.round, a.round), cmp.Compare(a.ref, b.ref))
}

func (r *refs) bind(c *shownControl, n *Node) bool {
	if r.byElement[c.element] == c {
		delete(r.byElement, c.element)
	}
	if displaced := r.byElement[n.key()]; displaced != nil {
		displaced.element = elementKey{}
	}
	n.Ref, c.element, c.round = c.ref, n.key(), r.round
	r.byElement[c.element] = c
	return true
}

func (r *refs) forgetLongAbsent() {
	if len(r.byRef) < 2*mostAbsentRefs || r.round%16 != 0 && len(r.byRef) < 40*mostAbsentRefs {
		return
	}
	absent := slices.DeleteFunc(slices.Collect(maps.Values(r.byRef)), func(c *shownControl) bool { return c.round == r.round })
	slices.SortFunc(absent, newerFirst)
	for _, c := range absent[min(len(absent), mostAbsentRefs):] {
		delete(r.byRef, c.ref)
		if r.byElement[c.element] == c {
			delete(r.byElement, c.element)
		}
	}
}

// show records that the caller has seen a node as it is now.
func (r *refs) show(t *Tree, i int) {
	if n := &t.Nodes[i]; n.Kind != "" {
		r.byRef[n.Ref].remember(t, i)
	}
}

// resolve returns the index of the control that a ref was shown to mean. It never returns another.
func (r *refs) resolve(t *Tree, ref string) (int, error) {
	c := r.byRef[ref]
	if c == nil {
		return 0, staleRef("no report of this page has %s", ref)
	}
	was := DescribeControl(c.role, c.name, c.row)
	if at := t.find(c.element); at >= 0 {
		n := &t.Nodes[at]
		// A lone item is known to be a row only once it has a sibling.
		becameRow := c.meaning.row == 0 && !c.meaning.twin && c.meaning.name == n.meaning.name && c.meaning.lead == n.meaning.lead
		if c.meaning.holdsFor(n.meaning) || c.meaning.ticksTo(n.meaning) || becameRow {
			return at, nil
		}
		if now := DescribeControl(n.Role, n.Name, t.RowLabel(at)); now != was {
			return 0, staleRef("%s was %s, and is now %s", ref, was, now)
		}
		return 0, staleRef("%s is %s, but its row has changed since you saw it", ref, was)
	}
	var exact, ticking []int
	for i := range t.Nodes {
		switch n := &t.Nodes[i]; {
		case n.Kind == "" || n.place != c.place:
		case c.meaning.holdsFor(n.meaning):
			exact = append(exact, i)
		case c.meaning.ticksTo(n.meaning):
			ticking = append(ticking, i)
		}
	}
	if len(exact) == 0 {
		exact = ticking
	}
	switch {
	case len(exact) == 0:
		return 0, staleRef("%s was %s, which is no longer shown", ref, was)
	case len(exact) > 1 || !c.meaning.unique:
		return 0, staleRef("%s was %s, which was redrawn and cannot be told from another like it", ref, was)
	}
	return exact[0], nil
}

func staleRef(format string, args ...any) error {
	return fault.New(fault.StaleRef, format, args...).WithHint("take a ref from the page as it is now")
}

// acceptOwnChange accepts what a batch's own step did to the control that it used, and to that control's row.
func (r *refs) acceptOwnChange(t *Tree, ref string) {
	used := r.byRef[ref]
	at := t.find(used.element)
	if at < 0 || withoutDigits(t.RowLabel(at)) != withoutDigits(used.row) {
		return
	}
	for _, other := range r.byRef {
		if other != used && other.meaning.row != used.meaning.row && other.meaning.holdsFor(t.Nodes[at].meaning) {
			return // the node now stands for another row
		}
	}
	row := t.Nodes[at].meaning.rowIndex
	if row >= 0 && t.Nodes[row].key() == used.rowElement {
		for i := row; i < t.Nodes[row].End; i++ {
			if c := r.byElement[t.Nodes[i].key()]; c != nil && t.Nodes[i].Kind != "" && c.meaning.name == t.Nodes[i].meaning.name {
				r.accept(c, t, i)
			}
		}
	}
	r.accept(used, t, at)
}

func (r *refs) accept(c *shownControl, t *Tree, i int) {
	if _, known := r.beforeBatch[c]; !known {
		r.beforeBatch[c] = *c
	}
	c.remember(t, i)
}

// endBatch takes back what was accepted, since the caller has not seen those changes yet.
func (r *refs) endBatch() {
	for c, shown := range r.beforeBatch {
		shown.element, shown.round = c.element, c.round
		*c = shown
	}
	clear(r.beforeBatch)
}
