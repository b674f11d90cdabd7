package crawl

import (
	"context"
	"slices"
	"strings"

	"agent-browser/internal/audit"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/command"
	"agent-browser/internal/command/loop"
	"agent-browser/internal/crawl/frontier"
	"agent-browser/internal/flow/format"
	"agent-browser/internal/page"
	"agent-browser/internal/report"
	"agent-browser/session/journal"
	"agent-browser/state"
)

const (
	deepestPress = 3
	mostPresses  = 80
	// Of the same control in many rows, this many are pressed.
	mostAlike = 2
	// pressMillis is how long a control has to become clickable.
	pressMillis = 2000
)

var (
	pressable = []string{"button", "tab", "menuitem", "menuitemcheckbox", "menuitemradio"}
	popups    = []string{"dialog", "alertdialog", "menu", "listbox"}
	// What stands in these is the same on every page.
	pageFrame = []string{"banner", "navigation", "contentinfo"}
	// Such a control has nothing to do on a page that nobody has changed yet.
	mayBeIdle = lazy.Regexp(`(?i)\b(clear|reset|cancel|undo|redo|refresh|reload|apply|search|filter|all|today|top|prev(ious)?|back|first|add|send|stop|pause|mute)\b|^[-−‹<«]$`)
)

// control is one to press, and those to press before it.
type control struct {
	name, target string
	after        []*control
	// isChosen means that it is selected already, so that a press need do nothing.
	isChosen bool
}

func (c *control) action() string { return "click:" + c.target }

// presser presses the controls of one page.
type presser struct {
	*worker
	*visit
	queue []*control
	// seen counts the controls by what they say.
	seen map[string]int
	// at are the presses that the page now shows the result of, and shape is its tree then. Block is nil until the page has been loaded.
	at    []*control
	shape string
	block *audit.Block
	// offered names the controls that the page now has, and hasPopup says that a press anywhere might close something.
	offered  map[string]bool
	hasPopup bool
}

func (w *worker) pressControls(ctx context.Context, v *visit) error {
	p := &presser{worker: w, visit: v, seen: map[string]int{}}
	if failure := p.reach(ctx, nil); failure != nil {
		return p.giveUp(ctx, nil, failure)
	}
	for len(p.queue) > 0 && ctx.Err() == nil {
		next := p.queue[0]
		if p.queue = p.queue[1:]; v.presses == mostPresses {
			v.unjudged = append(v.unjudged, Control{Name: next.name, Reason: tooMany})
			continue
		}
		v.presses++
		if p.passesAsItIs(ctx, next) {
			continue
		}
		failure := p.reach(ctx, next.after)
		if failure == nil {
			var found []Problem
			found, failure = p.press(ctx, next, pressMillis)
			v.problems = append(v.problems, found...)
		}
		if err := p.giveUp(ctx, next, failure); err != nil {
			return err
		}
	}
	w.noteFiles(ctx, v)
	p.leave(ctx)
	return ctx.Err()
}

// passesAsItIs saves a load by pressing a control on the page as earlier presses left it. What goes wrong there must be tried again from the start.
func (p *presser) passesAsItIs(ctx context.Context, c *control) bool {
	if p.shape == "" || slices.Equal(p.at, c.after) || !p.offered[c.name] || p.hasPopup && len(c.after) == 0 {
		return false
	}
	at := p.at
	found, failure := p.press(ctx, c, pressMillis/4)
	if p.at = append(slices.Clone(at), c, nil); failure != nil || len(found) > 0 {
		p.shape = ""
		return false
	}
	return true
}

// giveUp tells a page that hangs or crashes from a control that could not be pressed.
func (p *presser) giveUp(ctx context.Context, pressed *control, failure *fault.Error) error {
	if failure == nil {
		return nil
	}
	p.shape = ""
	if pressed != nil && failure.Code != fault.PageUnresponsive && failure.Code.Exit() == fault.ExitFailed {
		p.unjudged = append(p.unjudged, Control{Name: pressed.name, Reason: outOfReach})
		return nil
	}
	p.close(ctx)
	p.block = nil
	return p.survive(ctx, p.visit, failure, p.repeat(pressed))
}

// leave lifts the block only once the page has gone, since it may write as it goes.
func (p *presser) leave(ctx context.Context) {
	if p.block == nil {
		return
	}
	p.login.follow(ctx, p.worker)
	for _, tab := range p.session().Tabs() {
		if !tab.Current {
			_ = tab.Tab.Close(ctx) // the worker is replaced below if a tab is left
		}
	}
	if _, failure := p.load(ctx, "about:blank"); failure != nil || len(p.session().Tabs()) > 1 || p.block.End(ctx) != nil {
		p.close(ctx)
	}
	p.block = nil
}

// reach brings the page to the state after some presses, loading it again unless it is in that state already.
func (p *presser) reach(ctx context.Context, path []*control) *fault.Error {
	if p.shape != "" && slices.Equal(p.at, path) {
		return nil
	}
	p.leave(ctx)
	if err := p.start(ctx, p.URL); err != nil {
		return fault.From(err)
	}
	_, failure := p.load(ctx, p.URL)
	if failure == nil {
		_, failure = p.catchUp(ctx)
	}
	if failure != nil {
		return failure
	}
	var err error
	if p.block, err = audit.BlockWrites(ctx, p.session(), frontier.Acts); err != nil {
		return fault.From(err)
	}
	for _, earlier := range path {
		if _, failure := p.click(ctx, earlier, pressMillis); failure != nil {
			return failure
		}
	}
	p.block.Take()
	p.at = path
	p.shape, _, failure = p.survey(ctx, path)
	return failure
}

// click presses a control, says yes to what it asks, and lets all that it sets off run.
func (p *presser) click(ctx context.Context, c *control, millis int) (reports []*report.Report, failure *fault.Error) {
	act := func(action string) {
		var done *report.Report
		done, failure = p.send(ctx, &loop.Act{Actions: []string{action}, Reporting: withoutPage, Common: command.Common{Timeout: millis}})
		reports = append(reports, done)
	}
	act(c.action())
	for answers := 0; failure == nil && answers < deepestPress && p.hasDialog(); answers++ {
		act("dialog:accept")
	}
	if failure != nil {
		return reports, failure
	}
	late, failure := p.catchUp(ctx)
	return append(reports, late), failure
}

func (p *presser) press(ctx context.Context, c *control, millis int) (found []Problem, _ *fault.Error) {
	reports, failure := p.click(ctx, c, millis)
	if failure != nil {
		return nil, failure
	}
	path, before := append(slices.Clone(c.after), c), p.shape
	if writes := p.block.Take(); len(writes) > 0 {
		// What the block breaks is not the app's error, and what the page then shows is not what a user would get.
		p.unjudged, p.shape = append(p.unjudged, Control{Name: c.name, Reason: blocked, Write: writes[0].String()}), ""
		return nil, nil
	}
	for _, done := range reports {
		found = append(found, problemsIn(done, p.ended)...)
	}
	step := reports[0].Steps[0]
	isIdle := c.isChosen || mayBeIdle().MatchString(strings.Trim(strings.TrimPrefix(c.name, "button "), `"`)) && !strings.HasPrefix(step.Handlers, "none")
	if len(found) == 0 && step.NoEffect && len(reports[0].Events.Invalid) == 0 && !isIdle {
		found = append(found, Problem{Kind: Dead, Message: c.name + " does nothing", key: "dead " + journal.WithoutNumbers(c.name)})
	}
	for i := range found {
		found[i].Repeat = p.repeat(c)
	}
	var appeared int
	if p.shape, appeared, failure = p.survey(ctx, path); p.shape != before {
		p.at = path
	}
	// What has just appeared is pressed first, while the page is in that state.
	p.queue = slices.Concat(p.queue[len(p.queue)-appeared:], p.queue[:len(p.queue)-appeared])
	return found, failure
}

func (p *presser) repeat(c *control) []string {
	commands := []string{"open " + format.Quote(pathOf(p.URL))}
	if c == nil {
		return commands
	}
	act := "act"
	for _, each := range append(slices.Clone(c.after), c) {
		act += " " + format.Quote(each.action())
	}
	return append(commands, act)
}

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
