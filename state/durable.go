package state

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"agent-browser/internal/page"
	"agent-browser/internal/target"
	"agent-browser/session"
)

// Durable returns a target that finds an element now, and should do so on another run.
func (v *View) Durable(ctx context.Context, element session.Element) (string, error) {
	anchor, err := element.Document.Anchor(ctx, element.ID)
	if err != nil {
		return "", err
	}
	return v.Anchored(ctx, element.Document, anchor), nil
}

// Anchored is Durable for an anchor that a document has given. One that also matches in other frames is narrowed to its own.
func (v *View) Anchored(ctx context.Context, document *session.Document, anchor page.Anchor) string {
	written := target.Write(anchor.Chain)
	if !anchor.AmongFrames {
		return written
	}
	position := func() (at, count int) {
		wanted, _ := target.Parse(written)
		found, _ := v.Match(ctx, wanted, anchor.Hidden) // the step itself meets any failure
		return slices.IndexFunc(found.All, func(m Match) bool { return m.Document == document && m.ID == anchor.ID }), len(found.All)
	}
	at, count := position()
	if owner, frame := document.Owner(); owner != nil && (at != 0 || count != 1) {
		if outer, err := v.Durable(ctx, session.Element{Document: owner, ID: frame}); err == nil {
			written = outer + " >> " + written
			at, count = position()
		}
	}
	if at >= 0 && count > 1 {
		return written + " >> nth=" + strconv.Itoa(at)
	}
	return written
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

// namedTarget is a target for a line of the tree, which has roles that ARIA does not.
func namedTarget(role, name string) string {
	link := page.Selector{Engine: page.ByRole, Value: role}
	if !slices.Contains(page.Roles(), role) {
		link = page.Selector{Engine: page.ByText, Value: name}
	} else if name != "" {
		link.Filters = map[string]string{"name": name}
	}
	return target.Write([]page.Selector{link})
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
	own := namedTarget(shown.role, shown.name)
	if shown.row != "" && shown.rowRole != "group" {
		return namedTarget(shown.rowRole, shown.row) + " >> " + own
	}
	return own
}
