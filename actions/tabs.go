package actions

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/parallel"
	"agent-browser/internal/page"
	"agent-browser/internal/report"
	"agent-browser/session"
	"agent-browser/state"
	"agent-browser/wait"
)

// Open loads a fresh page in the current tab, numbers its refs from 0, and waits for it to settle.
func (r Runner) Open(ctx context.Context, address string) (outcome report.Outcome) {
	outcome.OnlyStep = report.OpenStep
	loading, cancel := context.WithTimeout(ctx, cmp.Or(r.Limit, NavigationLimit))
	defer cancel()
	tab, err := r.Session.Ready(loading)
	if err == nil {
		r.View.Renumber()
		r.Session.BeginBlindStep(report.OpenStep)
		defer r.View.EndStep()
		err = tab.Open(loading, address)
	}
	if err == nil || fault.Is(err, fault.DialogOpen) {
		outcome.Pending, outcome.Tree, err = r.settleLoad(ctx)
	}
	if outcome.Failure = err; err == nil {
		outcome.Redirect = r.redirectNote(address)
	}
	return outcome
}

// A longer timeout is for the server's answer; a page that never rests is still reported after the usual time.
func (r Runner) loadLimit() time.Duration { return min(cmp.Or(r.Limit, StepLimit), StepLimit) }

// settleLoad returns the tree too, if it had to read the settled page.
func (r Runner) settleLoad(ctx context.Context) (pending []string, tree *state.Tree, err error) {
	settled, err := wait.SettlePatiently(ctx, r.Session, r.loadLimit(), page.ForReport)
	if err == nil && settled.LeftTimers && !settled.TimedOut {
		// An app that is still behind its splash screen may be waiting for one of those timers.
		if tree = r.tryToRead(ctx); tree != nil && !slices.ContainsFunc(tree.Nodes, isContent) {
			tree = nil
			settled, err = wait.CatchUp(ctx, r.Session, wait.LaterTimers, r.loadLimit())
		}
	}
	r.Session.Film(ctx)
	r.Session.Camera.Linger(ctx)
	return settled.Pending, tree, err
}

func isContent(node state.Node) bool { return node.Role != "img" && node.Name+node.Kind != "" }

func (r Runner) tryToRead(ctx context.Context) *state.Tree {
	ctx, cancel := context.WithTimeout(ctx, StepLimit)
	defer cancel()
	tree, _ := r.View.Read(ctx, page.ForReport) // the report's own reading meets any obstacle
	return tree
}

// OpenTabs loads each address in a new tab, side by side, and makes the last the current one.
func (r Runner) OpenTabs(ctx context.Context, addresses []string) (outcome report.Outcome) {
	outcome.OnlyStep = report.OpenStep
	if len(addresses) == 0 {
		addresses = []string{"about:blank"}
	}
	loading, cancel := context.WithTimeout(ctx, cmp.Or(r.Limit, NavigationLimit))
	defer cancel()
	tabs := make([]*session.Tab, len(addresses))
	for i := range tabs {
		if tabs[i], outcome.Failure = r.Session.NewTab(loading); outcome.Failure != nil {
			return outcome
		}
	}
	r.Session.Switch(tabs[len(tabs)-1])
	r.Session.BeginBlindStep(report.OpenStep)
	defer r.View.EndStep()
	failures := parallel.Each(tabs, func(i int, tab *session.Tab) error { return tab.Open(loading, addresses[i]) })
	started := time.Now()
	pending, _, err := r.settleLoad(ctx)
	isLoading := func(tab session.TabInfo) bool { return tab.Loading && !tab.Current && slices.Contains(tabs, tab.Tab) }
	for slices.ContainsFunc(r.Session.Tabs(), isLoading) && time.Since(started) < r.loadLimit() && ctx.Err() == nil {
		wait.Sleep(ctx, 10*time.Millisecond)
	}
	for _, tab := range r.Session.Tabs() {
		if isLoading(tab) {
			pending = append(pending, fmt.Sprintf("tab %d is still loading", tab.ID))
		}
	}
	for i, tab := range tabs {
		line := report.Step{Status: report.StepOK, Action: fmt.Sprint("tab ", tab.ID, " ", r.Session.ShownURL(addresses[i]))}
		if failures[i] != nil {
			line.Status = report.StepFailed
		}
		outcome.Steps = append(outcome.Steps, line)
	}
	outcome.Pending, outcome.Failure = pending, cmp.Or(append(failures, err)...)
	return outcome
}

// Change runs something other than input as a step, and waits for what it sets off. It says whether the page changed.
// Where change says that it has only read, the page is not read again unless its DOM has changed.
func (r Runner) Change(ctx context.Context, label string, change func(context.Context, *session.Tab) (onlyRead bool, err error)) (bool, error) {
	st := &step{Runner: r, parent: ctx, label: label, cancel: func() {}}
	_, err := st.run(Action{perform: func(st *step) error {
		return st.input(nil, false, func(tab *session.Tab) (err error) {
			st.onlyReads, err = change(st.ctx, tab)
			return err
		})
	}})
	return st.effect, err
}
