package state

import (
	"context"
	"slices"
	"strings"

	"agent-browser/internal/page"
	"agent-browser/internal/target"
	"agent-browser/session"
)

// View is a session as its caller knows it. Calls must not overlap.
type View struct {
	Session *session.Session

	// pages holds what was shown of each tab.
	pages    map[int]*shownPage
	shownTab int
	latest   *Tree
	// defects holds, for each tab, the layout defects that were shown, and whether the last tree had each.
	defects map[int]map[defectKey]bool
	// used lists the refs that the current batch has acted on since the page was last read.
	used  []string
	typed []typedField
	// lastClick is in the coordinates of the page, not of the viewport.
	lastClick page.Point
	clickedIn *session.Document
}

type shownPage struct {
	refs *refs
	// url and document say which page the refs belong to.
	url      string
	document int
	// tree is the last one printed, from which changes are marked.
	tree *Tree
}

// NewView starts with nothing shown.
func NewView(s *session.Session) *View {
	return &View{Session: s, pages: map[int]*shownPage{}, defects: map[int]map[defectKey]bool{}}
}

// Read reads the current tab.
func (v *View) Read(ctx context.Context, reading page.Reading) (*Tree, error) {
	tab, err := v.Session.Current()
	if err != nil {
		return nil, err
	}
	if v.latest, err = readTree(ctx, tab, v.latest, reading); err != nil {
		return nil, err
	}
	if shown := v.shownAs(v.latest); shown != nil && reading != page.Lazy {
		for _, ref := range v.used {
			shown.refs.acceptOwnChange(v.latest, ref)
		}
	}
	return v.latest, nil
}

// Renumber makes the current tab's next report count its refs from 0.
func (v *View) Renumber() {
	if tab, err := v.Session.Current(); err == nil {
		delete(v.pages, tab.ID)
	}
}

// WasShown says whether the last report's page had the ref.
func (v *View) WasShown(ref string) bool {
	shown := v.pages[v.shownTab]
	return shown != nil && shown.refs.byRef[ref] != nil
}

// EndStep forgets which refs the step used.
func (v *View) EndStep() {
	v.used = nil
	v.Session.EndStep()
}

// EndBatch makes every ref mean again exactly what was last shown.
func (v *View) EndBatch() {
	for _, shown := range v.pages {
		shown.refs.endBatch()
	}
}

// Lines counts the lines of the page as it was last read.
func (v *View) Lines() int {
	if v.latest == nil {
		return 0
	}
	return len(v.latest.Nodes)
}

func withoutFragment(address string) string {
	address, _, _ = strings.Cut(address, "#")
	return address
}

// shownAs returns what was shown of the tree's page, or nil if the tab now holds a document at another URL.
func (v *View) shownAs(t *Tree) *shownPage {
	shown := v.pages[t.tab]
	if shown == nil || shown.document != t.top.Serial && shown.url != withoutFragment(t.URL) {
		return nil
	}
	return shown
}

// IsNumbered says whether the tree's tab has been given refs.
func (v *View) IsNumbered(t *Tree) bool { return v.pages[t.tab] != nil }

// Number gives the tree its refs, ahead of showing it. It returns the last whole tree that was shown of this page, or nil.
func (v *View) Number(t *Tree) (baseline *Tree) { return v.number(t).tree }

// MarkShown records that the caller has seen some nodes of a numbered tree.
func (v *View) MarkShown(t *Tree, indexes []int) {
	for _, i := range indexes {
		v.pages[t.tab].refs.show(t, i)
	}
}

// MarkBaseline is MarkShown for a tree from which the next report marks its changes.
func (v *View) MarkBaseline(t *Tree, indexes []int) {
	v.MarkShown(t, indexes)
	v.pages[t.tab].tree, v.typed = t, nil
}

func (v *View) number(t *Tree) *shownPage {
	shown := v.shownAs(t)
	if shown == nil {
		shown = &shownPage{refs: newRefs()}
		v.pages[t.tab] = shown
		open := v.Session.Tabs()
		for id := range v.pages {
			if id != t.tab && !slices.ContainsFunc(open, func(tab session.TabInfo) bool { return tab.ID == id }) {
				delete(v.pages, id)
				delete(v.defects, id)
			}
		}
	}
	v.shownTab, shown.url, shown.document = t.tab, withoutFragment(t.URL), t.top.Serial
	shown.refs.assign(t)
	return shown
}

// Guess resolves a ref in the page as it was last read, without asking the page. The guess
// holds only if the element's document then says that it has not changed.
func (v *View) Guess(wanted target.Target) (Match, bool) {
	tab, err := v.Session.Current()
	if wanted.Ref == "" || len(wanted.Chain) > 0 || v.latest == nil || err != nil || tab.ID != v.latest.tab {
		return Match{}, false
	}
	match, err := v.resolve(v.latest, wanted.Ref)
	return match, err == nil && match.Document == v.latest.top
}

// resolve returns the control that a ref means in a tree.
func (v *View) resolve(t *Tree, ref string) (Match, error) {
	shown := v.shownAs(t)
	if t.tab != v.shownTab && v.shownTab != 0 {
		return Match{}, staleRef("%s was shown in tab %d, and the current tab is now %d", ref, v.shownTab, t.tab)
	} else if shown == nil {
		return Match{}, staleRef("%s belongs to a page that has since been left for %s", ref, v.Session.ShownURL(t.URL))
	}
	at, err := shown.refs.resolve(t, ref)
	if err != nil {
		return Match{}, err
	}
	n := &t.Nodes[at]
	if shown.refs.bind(shown.refs.byRef[ref], n); !slices.Contains(v.used, ref) {
		v.used = append(v.used, ref)
	}
	return Match{Element: n.Element(), Role: n.Role, Name: n.Name, control: n.ID}, nil
}
