package main

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"agent-browser/internal/dev/corpus/driver"
	"agent-browser/internal/dev/corpus/oracle"
)

// alwaysAvoided names controls that would end the visit, stop the app, open a shell or leave the page for the system.
const alwaysAvoided = `(sign|log) ?out|shut ?down|\bquit\b|\bexit\b|terminal|\bshell\b|install|\bprint\b|full ?screen|delete (your )?account`

// None of these does anything as a command, should it land in a notebook's cell.
var phrases = []string{"harbour", "Dover", "tide 42", "petrel (north)", "Ostend, Bergen"}

var valueForType = map[string]string{
	"date": "2026-03-04", "time": "09:30", "datetime-local": "2026-03-04T09:30", "month": "2026-03", "week": "2026-W10",
	"color": "#336699", "email": "ada@shop.test", "url": "http://127.0.0.1/", "number": "3", "tel": "5550100",
}

// step is one action, and what Chromium says of its target beforehand.
type step struct {
	action string
	// target is nil for a step that has none.
	target *oracle.Node
	reach  oracle.Reach
	typed  string
}

// choose picks the next step. Most act on a control in view; a few scroll, press a key, or try a control that nobody could reach.
func (v *visit) choose(ctx context.Context) step {
	switch roll := v.random.IntN(100); {
	case v.lastStep.typed != "" && roll < 30:
		return step{action: "press:Enter"}
	case roll >= 92:
		return step{action: pick(v, []string{"scroll:down", "scroll:down", "scroll:up"})}
	case roll >= 82 && !v.isRecording():
		if s, ok := v.chooseTarget(ctx, oracle.Unreachable); ok {
			return s
		}
	}
	if s, ok := v.chooseTarget(ctx, oracle.Reachable); ok {
		return s
	}
	return step{action: "press:Escape"}
}

// givenStep asks Chromium about the target of an action that the user gave. The target must hold no colon.
func (v *visit) givenStep(ctx context.Context, action string) step {
	s := step{action: action}
	verb, rest, _ := strings.Cut(action, ":")
	target, value, _ := strings.Cut(rest, ":")
	if verb == "type" {
		s.typed = value
	}
	if slices.Contains([]string{"click", "dblclick", "type", "select", "check", "uncheck"}, verb) {
		if s.target = locate(ctx, v.browser, v.seen.page, target); s.target != nil {
			s.reach = v.seen.page.Reach(s.target, hitTest(ctx, v.browser))
		}
	}
	return s
}

func pick[T any](v *visit, from []T) T { return from[v.random.IntN(len(from))] }

func (v *visit) chooseTarget(ctx context.Context, wanted oracle.Reach) (step, bool) {
	const mostTried = 15
	candidates := v.candidates(wanted)
	for _, element := range candidates[:min(len(candidates), mostTried)] {
		node := locate(ctx, v.browser, v.seen.page, element.Ref)
		if node == nil || v.leavesApp(node) || v.seen.page.Reach(node, hitTest(ctx, v.browser)) != wanted {
			continue
		}
		v.timesUsed[element.Role+element.Name]++
		v.timesUsed[element.Role]++
		s := step{action: "click:" + element.Ref}
		if wanted == oracle.Reachable {
			s = v.actionFor(element, node)
		}
		s.target, s.reach = node, wanted
		return s, true
	}
	return step{}, false
}

// candidates favours controls that have not been used, roles that have been used least, and what the last step brought up.
func (v *visit) candidates(wanted oracle.Reach) []driver.Element {
	var candidates []driver.Element
	cost := map[string]float64{}
	for _, e := range v.seen.report.State.Elements {
		visibility := v.seen.listing.Visibility(e.Ref)
		if visibility == oracle.Elsewhere && v.isRecording() {
			visibility = oracle.Painted // the hit test will tell
		}
		if e.Disabled != nil || e.Role == "iframe" || e.Type == "file" || v.avoided.MatchString(e.Name) ||
			visibility == oracle.Elsewhere || wanted == oracle.Reachable && visibility != oracle.Painted {
			continue
		}
		cost[e.Ref] = 4*v.random.Float64() + 3*float64(v.timesUsed[e.Role+e.Name]) + 0.3*float64(v.timesUsed[e.Role])
		if !v.earlierRefs[e.Ref] || wanted == oracle.Unreachable && visibility != oracle.Painted {
			cost[e.Ref]--
		}
		candidates = append(candidates, e)
	}
	slices.SortStableFunc(candidates, func(a, b driver.Element) int { return cmp.Compare(cost[a.Ref], cost[b.Ref]) })
	return candidates
}

func (v *visit) leavesApp(node *oracle.Node) bool {
	link := node.Closest(func(at *oracle.Node) bool { return at.Tag == "a" && at.Has("href") })
	if link == nil {
		return false
	}
	to, err := url.Parse(link.Attrs["href"])
	return err != nil || v.avoided.MatchString(to.Path) || (to.Host != "" || to.Scheme != "" && to.Scheme != "javascript") && !v.isInApp(to.String())
}

func (v *visit) isInApp(address string) bool { return strings.HasPrefix(address+"/", v.app.URL+"/") }

func (v *visit) actionFor(element driver.Element, node *oracle.Node) step {
	typing := func(text string) step { return step{action: "type:" + element.Ref + ":" + text, typed: text} }
	switch role := element.Role; {
	case element.Readonly != nil:
	case role == "scrollable":
		return step{action: "scroll:" + element.Ref + ":" + pick(v, []string{"down", "down", "up"})}
	case node.Tag == "select":
		if options := enabledOptions(node); len(options) > 0 {
			return step{action: "select:" + element.Ref + ":" + pick(v, options)}
		}
	case role == "combobox" && element.Expanded != nil && len(v.seen.listedOptions()) > 0:
		return step{action: "select:" + element.Ref + ":" + pick(v, v.seen.listedOptions())}
	case role == "checkbox" || role == "switch" || role == "radio":
		if element.Checked == true && role != "radio" {
			return step{action: "uncheck:" + element.Ref}
		}
		return step{action: "check:" + element.Ref}
	case role == "slider":
		return typing(cmp.Or(node.Attrs["aria-valuemax"], node.Attrs["max"], "100"))
	case role == "spinbutton" || node.Attrs["inputmode"] == "numeric":
		return typing(cmp.Or(node.Attrs["min"], "3"))
	case role == "textbox" || role == "searchbox":
		return typing(cmp.Or(valueForType[node.Attrs["type"]], pick(v, phrases)))
	}
	return step{action: "click:" + element.Ref}
}

func enabledOptions(list *oracle.Node) (labels []string) {
	for _, child := range list.Children {
		if child.Has("disabled") || child.Has("hidden") {
			continue
		}
		if label := cmp.Or(child.Attrs["label"], child.Content()); child.Tag == "option" && label != "" {
			labels = append(labels, label)
		}
		labels = append(labels, enabledOptions(child)...)
	}
	return labels
}

// listedOptions are those of the dropdown that is open.
func (o *observation) listedOptions() (names []string) {
	for _, e := range o.report.State.Elements {
		if e.Role == "option" && e.Name != "" && e.Disabled == nil && o.listing.Visibility(e.Ref) == oracle.Painted {
			names = append(names, e.Name)
		}
	}
	return names
}
