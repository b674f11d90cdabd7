package oracle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

var controlRoles = []string{
	"button", "link", "textbox", "searchbox", "combobox", "checkbox", "radio", "switch", "slider", "spinbutton", "tab", "option", "treeitem",
	"menuitem", "menuitemcheckbox", "menuitemradio", "DisclosureTriangle", "Date", "DateTime", "InputTime", "ColorWell",
}

func (n *Node) isAccessibleControl() bool { return slices.Contains(controlRoles, n.Role) }

// isBareClickable recognizes a control that has no role: the pointer turns into a hand over it, and no control explains why.
func (n *Node) isBareClickable() bool {
	if n.Style["cursor"] != "pointer" || n.Style["pointer-events"] == "none" || n.Tag == "#text" || strings.HasPrefix(n.Tag, "::") {
		return false
	}
	parent := n.Parent.Closest(func(at *Node) bool { return at.Rendered })
	explains := func(at *Node) bool { return at.isAccessibleControl() || at.isField() || at.Tag == "label" }
	return parent.Style["cursor"] != "pointer" && n.Closest(explains) == nil && !n.holds(explains)
}

// controlAppearance lets a label or a small wrapper show in place of a hidden field, as for a styled checkbox.
func (p *Page) controlAppearance(n *Node) appearance {
	seen := p.elementAppearance(n)
	if seen.Visibility != Hidden || !n.isField() && n.Role != "textbox" {
		return seen
	}
	standIns := p.labelsOf(n)
	for at := n.Parent; at != nil && len(standIns) < 4 && at.Tag != "body"; at = at.Parent {
		standIns = append(standIns, at)
	}
	for _, standIn := range standIns {
		if other := p.boxAppearance(standIn, standIn.Box); other.Visibility != Hidden {
			if standIn.Tag != "label" && (standIn.Box.Height > 64 || p.Screenshot != nil && !hasInk(p.Screenshot, other.box)) {
				other.Visibility = Elsewhere // it may stand for the field, or may only be near it
			}
			return other
		}
	}
	return seen
}

func (p *Page) labelsOf(n *Node) (labels []*Node) {
	for _, label := range p.Nodes {
		if label.Tag == "label" && (label.contains(n) || n.Attrs["id"] != "" && label.Attrs["for"] == n.Attrs["id"]) {
			labels = append(labels, label)
		}
	}
	return labels
}

// Locate returns the element behind a ref, or nil if that cannot be told.
type Locate func(ref string) *Node

// Listing ties the refs of a tree to the page.
type Listing struct {
	page     *Page
	tree     Tree
	controls []*Node
	// nodes holds each ref's element.
	nodes map[string]*Node
	// unlocated holds the names of the refs that have none.
	unlocated map[string]bool
}

// NewListing pairs refs and controls by name where both sides have as many of that name. It locates the rest, which costs a command each.
func NewListing(p *Page, tree Tree, locate Locate) *Listing {
	l := &Listing{page: p, tree: tree, nodes: map[string]*Node{}, unlocated: map[string]bool{}}
	controlsNamed, refsNamed := map[string][]*Node{}, map[string]int{}
	for _, n := range p.Nodes {
		if !n.isAccessibleControl() && !n.isBareClickable() || p.controlAppearance(n).Visibility == Hidden {
			continue
		}
		l.controls = append(l.controls, n)
		name := letters(n.controlName())
		controlsNamed[name] = append(controlsNamed[name], n)
	}
	for _, line := range tree {
		if line.Ref != "" {
			refsNamed[letters(line.Name)]++
		}
	}
	for _, line := range tree {
		name := letters(line.Name)
		if line.Ref == "" {
			continue
		}
		if same := controlsNamed[name]; name != "" && len(same) == refsNamed[name] {
			l.nodes[line.Ref], controlsNamed[name] = same[0], same[1:]
			refsNamed[name]--
		} else if n := locate(line.Ref); n != nil {
			l.nodes[line.Ref] = n
		} else {
			l.unlocated[name] = true
		}
	}
	return l
}

func (n *Node) controlName() string {
	if n.isAccessibleControl() {
		return n.Name
	}
	return cmp.Or(n.Content(), n.Attrs["title"])
}

// Visibility says how well a ref's element is seen. That of an unknown ref is Elsewhere.
func (l *Listing) Visibility(ref string) Visibility {
	if l.nodes[ref] == nil {
		return Elsewhere
	}
	return l.page.controlAppearance(l.nodes[ref]).Visibility
}

// Check checks that each painted control has a ref with Chromium's name for it, and that no ref is invisible.
func (l *Listing) Check() (result Result) {
	for _, n := range l.controls {
		if !l.isPlainlySeen(n) {
			continue
		}
		described := fmt.Sprintf("%s %s (%s)", cmp.Or(n.Role, "clickable"), excerpt(n.controlName()), n)
		switch i := l.lineFor(n); {
		case i < 0 && l.unlocated[letters(n.controlName())]:
			continue
		case i < 0:
			result.disagree("control missing", described)
		case l.nodes[l.tree[i].Ref] == n && n.isAccessibleControl() && !l.saysName(i, n):
			result.disagree("control misnamed", fmt.Sprintf("%s is listed as %s", described, excerpt(l.tree[i].Name)))
		}
		result.Checked++
	}
	for _, line := range l.tree {
		if n := l.nodes[line.Ref]; n != nil {
			// A transparent control that takes the pointer lies over its picture, or shows on hover.
			if seen := l.page.controlAppearance(n); seen.Visibility == Hidden && (seen.reason != transparent || n.Style["pointer-events"] == "none") {
				result.Checked++
				result.disagree("control invisible", fmt.Sprintf("%s %s (%s): %s", line.Role, excerpt(line.Name), n, seen.reason))
			}
		}
	}
	return result
}

func (l *Listing) isPlainlySeen(n *Node) bool {
	seen := l.page.controlAppearance(n)
	return seen.Visibility == Painted && (l.page.Screenshot == nil || hasInk(l.page.Screenshot, seen.box.grown(1)))
}

// lineFor returns the index of the line that stands for a control, or -1.
func (l *Listing) lineFor(control *Node) int {
	if i := slices.IndexFunc(l.tree, func(line TreeLine) bool { return l.nodes[line.Ref] == control }); i >= 0 {
		return i
	}
	return slices.IndexFunc(l.tree, func(line TreeLine) bool {
		listed := l.nodes[line.Ref]
		switch {
		case listed == nil:
			return false
		case listed.Tag == "label" && slices.Contains(l.page.labelsOf(control), listed):
			return true
		case control.contains(listed):
			return !control.isAccessibleControl() || !listed.isAccessibleControl() || listed.Box.area() >= control.Box.area()/2
		}
		// A wrapper stands for a control that fills it, and a select for its options.
		return listed.contains(control) && (listed.Tag == "select" || control.Box.area() >= listed.Box.area()/2 || l.page.elementAppearance(control).Visibility == Hidden)
	})
}

// saysName accepts a longer name, a name that the lines below give, and a part of the name, since the rest may be hidden text.
func (l *Listing) saysName(i int, control *Node) bool {
	wanted, listed := letters(control.Name), letters(l.tree[i].Name)
	return strings.Contains(letters(l.tree.subtreeText(i)), wanted) || listed != "" && strings.Contains(wanted, listed)
}
