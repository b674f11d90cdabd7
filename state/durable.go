package state

import (
	"slices"
	"strings"
	"sync"

	"agent-browser/internal/page"
	"agent-browser/internal/target"
)

const (
	longestDurableName = 120
	mostRowLines       = 4
)

var (
	// The tree has these roles, but ARIA does not.
	madeUpRoles = []string{"clickable", "draggable", "scrollable", "iframe", "canvas", "text"}
	landmarks   = []string{"dialog", "alertdialog", "main", "navigation", "banner", "contentinfo", "complementary", "region", "form", "search", "tabpanel"}
	ariaRows    = []string{"row", "listitem", "article"}
)

// Durable returns a target for the match that will work on another run: by role and name, within a
// row or dialog if need be; else by test id; by CSS last. It is checked to be unique in the page
// as it was. The work is done in the background, so that a step need not wait for it.
func (m Match) Durable(address page.Address) func() string {
	durable := sync.OnceValue(func() string {
		var own, scoped string
		if m.tree != nil {
			own, scoped = m.tree.describeUniquely(m.index)
		}
		switch {
		case own != "":
			return own
		case scoped != "" && address.TestID == "":
			return scoped
		}
		return TargetAt(address)
	})
	go durable()
	return durable
}

// TargetAt is a target for an element's address.
func TargetAt(address page.Address) string {
	if address.TestID != "" {
		return "testid=" + target.QuoteValue(address.TestID)
	}
	var links []string
	for _, css := range address.CSS {
		links = append(links, "css="+target.QuoteValue(css))
	}
	return strings.Join(links, " >> ")
}

func roleTarget(role, name string) string {
	if name == "" {
		return "role=" + role
	}
	return "role=" + role + "[name=" + target.QuoteValue(name) + "]"
}

// describeUniquely returns a target that is unique by itself, or else one that is unique within an ancestor.
func (t *Tree) describeUniquely(at int) (own, scoped string) {
	n := &t.Nodes[at]
	if len(n.Name) > longestDurableName {
		return "", ""
	}
	own = roleTarget(n.Role, n.Name)
	matches := func(other *Node) bool { return other.Role == n.Role && (other.Name == n.Name || n.Name == "") }
	// These take their name in the tree from their text, which is not their accessible name.
	if slices.Contains(madeUpRoles, n.Role) || slices.Contains(ariaRows, n.Role) || n.Role == "textbox" && n.Kind == "textbox" && n.Name == "" {
		if n.Name == "" || n.End > at+1 || strings.Contains(n.Name, " | ") {
			return "", ""
		}
		own, matches = "text="+target.QuoteValue(n.Name), func(other *Node) bool { return other.Name == n.Name }
	}
	var rivals []int
	for i := range t.Nodes {
		if i != at && matches(&t.Nodes[i]) {
			rivals = append(rivals, i)
		}
	}
	if len(rivals) == 0 && n.Name != "" {
		return own, ""
	}
	for outer := n.Parent; outer >= 0; outer = t.Nodes[outer].Parent {
		if slices.ContainsFunc(rivals, func(rival int) bool { return rival > outer && rival < t.Nodes[outer].End }) {
			break
		}
		if scope := t.describeScope(outer, at, rivals); scope != "" {
			return "", scope + " >> " + own
		}
	}
	return "", ""
}

// describeScope returns a target for an ancestor that matches nothing that holds a rival, or "".
func (t *Tree) describeScope(scope, control int, rivals []int) string {
	role := t.Nodes[scope].Role
	var names []string
	if slices.Contains(landmarks, role) {
		names = []string{"", t.Nodes[scope].Name}
	} else if slices.Contains(ariaRows, role) {
		names = t.rowPhrases(scope, control)
	}
	var others []string
	for _, rival := range rivals {
		for outer := t.Nodes[rival].Parent; outer >= 0 && len(names) > 0; outer = t.Nodes[outer].Parent {
			if t.Nodes[outer].Role == role {
				others = append(others, strings.ToLower(t.textOf(outer)))
			}
		}
	}
	for _, name := range names {
		lower := strings.ToLower(name)
		if len(name) <= longestDurableName && !slices.ContainsFunc(others, func(other string) bool { return strings.Contains(other, lower) }) {
			return roleTarget(role, name)
		}
	}
	return ""
}

// rowPhrases lists ever longer runs of a row's text, from its first.
func (t *Tree) rowPhrases(row, control int) (phrases []string) {
	phrase := ""
	for i := row; i < t.Nodes[row].End && len(phrases) < mostRowLines; i++ {
		n := &t.Nodes[i]
		isText := n.Kind == "" || n.Role == "link" || n.meaning.titles && phrase == "" && t.Nodes[row].Role == "listitem" || i == row
		if !isText || i == control || n.Role == "img" {
			if phrase != "" {
				break
			}
			continue
		}
		for cell := range strings.SplitSeq(n.Name, " | ") {
			if cell != "" {
				phrase = strings.TrimSpace(phrase + " " + cell)
				phrases = append(phrases, phrase)
			}
		}
	}
	return phrases
}

func (t *Tree) textOf(at int) string {
	var all strings.Builder
	for i := at; i < t.Nodes[at].End; i++ {
		if name := t.Nodes[i].Name; name != "" {
			all.WriteString(strings.ReplaceAll(name, " | ", " ") + " ")
		}
	}
	return all.String()
}

// DurableRef is a target for what a ref was last shown to mean, for a control that has left the page.
func (v *View) DurableRef(ref string) string {
	shown := v.pages[v.shownTab].refs.byRef[ref]
	own := roleTarget(shown.role, shown.name)
	if slices.Contains(madeUpRoles, shown.role) {
		own = "text=" + target.QuoteValue(shown.name)
	}
	if shown.row != "" && shown.rowRole != "group" {
		return roleTarget(shown.rowRole, shown.row) + " >> " + own
	}
	return own
}
