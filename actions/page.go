package actions

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/page"
	"agent-browser/internal/secret"
	"agent-browser/session"
	"agent-browser/wait"
)

// The limits on a viewport's side and on a pause.
const (
	LargestViewport = 10000
	longestPause    = 600_000
)

var pageActions = []Definition{
	{"navigate:URL", "Go to a URL or a /path.", func(args *arguments) func(*step) error {
		written := args.value("a URL", false)
		if err := urls.Check(written); err != nil && args.err == nil {
			args.failWith(err)
		}
		return func(st *step) error {
			st.showValue(written, "")
			address, err := st.resolve(written)
			if err != nil {
				return err
			}
			return st.navigateTo(address, func(ctx context.Context, tab *session.Tab) error { return tab.Navigate(ctx, address) })
		}
	}, exportNavigate},
	{"back", "Go back.", navigation(func(ctx context.Context, tab *session.Tab) error { return tab.MoveInHistory(ctx, -1) }), exportAsCall},
	{"forward", "Go forward.", navigation(func(ctx context.Context, tab *session.Tab) error { return tab.MoveInHistory(ctx, 1) }), exportAsCall},
	{"reload", "Load the page again; refs are kept.", func(*arguments) func(*step) error { return (*step).reload }, exportAsCall},
	{"resize:W:H", "Set the viewport.", func(args *arguments) func(*step) error {
		width, height := args.number("the width", 1, LargestViewport), args.number("the height", 1, LargestViewport)
		return func(st *step) error {
			st.effect = true
			return st.input(nil, true, func(tab *session.Tab) error { return tab.Resize(st.ctx, width, height) })
		}
	}, exportAsCall},
	{"wait:MS|TARGET", "Pause, or wait for TARGET to be visible.", parseWait, exportAsCall},
	{"dialog:accept[:TEXT]|dismiss", "Answer a confirm, prompt or beforeunload.", func(args *arguments) func(*step) error {
		accept := args.oneOf("accept or dismiss", "accept", "dismiss") == "accept"
		var answer *string
		if accept && args.more {
			answer = new(args.text(true))
		}
		return func(st *step) error { return st.answerDialog(accept, answer) }
	}, exportAsCall},
}

// resolve completes a URL from where the batch has got to.
func (r Runner) resolve(written string) (string, error) {
	paths := r.Paths
	paths.Current = r.Session.LastURL()
	return paths.Resolve(written)
}

type move func(context.Context, *session.Tab) error

func navigation(how move) func(*arguments) func(*step) error {
	return func(*arguments) func(*step) error {
		return func(st *step) error { return st.navigate(how) }
	}
}

func (st *step) reload() error {
	return st.navigateTo(st.Session.LastURL(), func(ctx context.Context, tab *session.Tab) error { return tab.Reload(ctx) })
}

func (st *step) navigateTo(address string, how move) error {
	err := st.navigate(how)
	if note := st.redirectNote(address); err == nil && note != "" {
		st.note(note)
	}
	return err
}

// redirectNote says where a navigation ended, if that is another page than the one asked for.
func (r Runner) redirectNote(asked string) string {
	ended := r.Session.LastURL()
	if urls.SamePage(asked, ended) {
		return ""
	}
	return "redirected to " + text.OneLine(text.Clip(urls.Relative(ended, asked), 200))
}

func (st *step) navigate(how move) error {
	st.effect = true
	tab, err := st.Session.Current()
	if err != nil {
		return err
	}
	if at := tab.Location(); at.Dialog != nil || st.Session.Progress().Navigating {
		st.Session.BeginBlindStep(st.label)
	} else if err := st.Session.BeginStep(st.ctx, st.label, nil, nil); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(st.parent, cmp.Or(st.Limit, NavigationLimit))
	defer cancel()
	if err := how(ctx, tab); err != nil && (!fault.Is(err, fault.DialogOpen) || !st.Session.Progress().Effect) {
		return err
	}
	return st.settle(false)
}

func parseWait(args *arguments) func(*step) error {
	if _, err := strconv.ParseFloat(args.peek(), 64); err == nil {
		pause := time.Duration(args.number("the pause", 0, longestPause)) * time.Millisecond
		args.action.extra = pause
		return func(st *step) error {
			st.effect = true
			return wait.Pause(st.parent, st.Session, pause)
		}
	}
	target := args.target()
	return func(st *step) error {
		st.effect = true
		// Several matches are as good as one.
		if _, err := st.locate(target, false); !fault.Is(err, fault.Ambiguous) {
			return err
		}
		return nil
	}
}

func (st *step) answerDialog(accept bool, answer *string) error {
	tab, err := st.Session.Current()
	if err != nil {
		return err
	}
	st.Session.BeginBlindStep(st.label)
	dialog, err := tab.AnswerDialog(st.ctx, accept, answer)
	if err != nil {
		return err
	}
	if answer != nil {
		st.showValue(*answer, secretNameOf(page.Field{Secret: secret.IsAskedFor(dialog.Message)}))
	}
	st.effect = true
	st.note(dialog.Type + " " + text.Quote(text.Clip(dialog.Message, 80)))
	return st.settle(false)
}
