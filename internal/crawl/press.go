package crawl

import (
	"context"
	"slices"
	"strings"

	"agent-browser/internal/audit"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/lazy"
	"agent-browser/internal/command"
	"agent-browser/internal/command/loop"
	"agent-browser/internal/crawl/frontier"
	"agent-browser/internal/flow/format"
	"agent-browser/internal/report"
	"agent-browser/session/journal"
)

const (
	deepestPress = 3
	mostPresses  = 80
	// pressMillis is how long a control has to become clickable.
	pressMillis = 2000
)

var (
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
	// mayHurry means that the timers which the page's load leaves were seen to make no request and no error, and isHurried that they have yet to run.
	mayHurry, isHurried bool
}

func (w *worker) pressControls(ctx context.Context, v *visit) error {
	p := &presser{worker: w, visit: v, seen: map[string]int{}}
	if failure := p.reach(ctx, nil, false); failure != nil {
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
		found, failure := p.reachAndPress(ctx, next, p.mayHurry)
		// The page may not have been ready for it.
		if p.isHurried && (failure != nil || len(found) > 0) {
			p.shape = ""
			found, failure = p.reachAndPress(ctx, next, false)
		}
		v.problems = append(v.problems, found...)
		if err := p.giveUp(ctx, next, failure); err != nil {
			return err
		}
	}
	w.noteFiles(ctx, v)
	p.leave(ctx)
	return ctx.Err()
}

func (p *presser) reachAndPress(ctx context.Context, c *control, hurries bool) ([]Problem, *fault.Error) {
	if failure := p.reach(ctx, c.after, hurries); failure != nil {
		return nil, failure
	}
	return p.press(ctx, c, pressMillis)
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
func (p *presser) reach(ctx context.Context, path []*control, hurries bool) *fault.Error {
	if p.shape != "" && slices.Equal(p.at, path) {
		return nil
	}
	p.leave(ctx)
	if err := p.start(ctx, p.URL); err != nil {
		return fault.From(err)
	}
	opened, failure := p.load(ctx, p.URL)
	if p.isHurried = hurries; failure == nil && !hurries {
		lastRequest := p.session().LastRequestID()
		var late *report.Report
		late, failure = p.catchUp(ctx)
		p.mayHurry = failure == nil && len(opened.Events.Later) > 0 && len(opened.Events.Pending)+len(problemsIn(late, p.ended)) == 0 && p.session().LastRequestID() == lastRequest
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
	leftWork := func(done *report.Report) bool {
		return len(done.Events.Later)+len(done.Events.Pending)+len(done.Events.Requests) > 0
	}
	// Catching up would wait for the load's timers too.
	if failure != nil || p.isHurried && !slices.ContainsFunc(reports, leftWork) {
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
