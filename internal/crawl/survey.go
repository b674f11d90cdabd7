package crawl

import (
	"context"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/crawl/frontier"
	"agent-browser/internal/page"
	"agent-browser/session/journal"
	"agent-browser/state"
)

// Of the same control in many rows, this many are pressed.
const mostAlike = 2

var (
	pressable = []string{"button", "tab", "menuitem", "menuitemcheckbox", "menuitemradio"}
	popups    = []string{"dialog", "alertdialog", "menu", "listbox"}
	// What stands in these is the same on every page.
	pageFrame = []string{"banner", "navigation", "contentinfo"}
)

// survey queues the controls that are new, and notes the links. The shape is "" where a press has led to another page.
func (p *presser) survey(ctx context.Context, path []*control) (shape string, appeared int, _ *fault.Error) {
	err := p.look(ctx, func(ctx context.Context, view *state.View, tree *state.Tree) error {
		if len(view.Session.Tabs()) > 1 || !urls.SamePage(p.ended, tree.URL) || isRoute(tree.URL) && tree.URL != p.ended {
			p.links = append(p.links, page.Link{URL: tree.URL, IsAnchor: !isRoute(tree.URL)})
			return nil
		}
		links, err := readLinks(ctx, tree)
		p.links = append(p.links, links...)
		var lines strings.Builder
		here := map[string]int{}
		p.offered, p.hasPopup = map[string]bool{}, false
		for i := range tree.Nodes {
			n := &tree.Nodes[i]
			lines.WriteString(n.Role + n.Name + withoutFocus.Replace(n.StatesText(200)) + "\n")
			key := n.Role + " " + journal.WithoutNumbers(n.Name)
			p.hasPopup = p.hasPopup || n.HasState("expanded") || slices.Contains(popups, n.Role)
			if !slices.Contains(pressable, n.Role) || n.Has(page.BehindModal) || n.HasState("disabled") {
				continue
			}
			p.offered[state.DescribeControl(n.Role, n.Name, "")] = true
			if here[key]++; len(path) == deepestPress || here[key] <= p.seen[key] || here[key] > mostAlike && n.Name != "" {
				continue
			}
			if p.seen[key]++; p.add(ctx, view, tree, i, path) {
				appeared++
			}
		}
		shape = "\n" + lines.String()
		return err
	})
	return shape, appeared, fault.From(err)
}

var withoutFocus = strings.NewReplacer(" focused", "", "focused ", "", "focused", "")

func isRoute(address string) bool {
	return strings.Contains(address, "#/") || strings.Contains(address, "#!")
}

func (p *presser) add(ctx context.Context, view *state.View, tree *state.Tree, at int, path []*control) bool {
	n := &tree.Nodes[at]
	c := &control{name: state.DescribeControl(n.Role, n.Name, ""), after: path, isChosen: n.HasState("selected") || n.HasState("current") || n.HasState("pressed") || n.HasState("checked")}
	isRepeat := false
	for outer := n.Parent; outer >= 0 && len(path) == 0; outer = tree.Nodes[outer].Parent {
		if slices.Contains(pageFrame, tree.Nodes[outer].Role) {
			p.locked(func() { isRepeat, p.shared[c.name] = p.shared[c.name], true })
			break
		}
	}
	if isRepeat {
		return false
	}
	if frontier.SignsOut(n.Name) {
		p.unjudged = append(p.unjudged, Control{Name: c.name, Reason: signsOut})
		return false
	}
	var err error
	if c.target, err = view.Durable(ctx, n.Element()); err == nil {
		p.queue = append(p.queue, c)
	}
	return err == nil
}
