package main

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"agent-browser/internal/dev/corpus/apps"
	"agent-browser/internal/dev/corpus/driver"
)

// A visit is short, so that the commands that repeat a disagreement are few.
const mostStepsInVisit = 10

// walk is all that is done with one app.
type walk struct {
	options
	app       *apps.Running
	random    *rand.Rand
	avoided   *regexp.Regexp
	timesUsed map[string]int
	outcome   *outcome
}

// visit is a new session that opens one start page and takes some steps.
type visit struct {
	*walk
	browser *driver.Browser
	// commands are those that repeat the visit so far.
	commands []string
	// opened is the page before the first step, and seen the page now.
	opened, seen *observation
	errorsMet    []driver.PageError
	// targetedSteps counts those that acted on a control, and had an effect.
	targetedSteps int
	earlierRefs   map[string]bool
	lastStep      step
	// wasUnfinished means that the last report admitted to unfinished work, which may yet change the page.
	wasUnfinished bool
}

func walkApp(ctx context.Context, app apps.App, o options) *outcome {
	result := newOutcome(app.Name)
	running, err := app.Start(ctx)
	if err != nil {
		result.failures = append(result.failures, err)
		return result
	}
	defer running.Stop()
	// Each app has a sequence of its own, whichever others are run with it.
	name := fnv.New64()
	name.Write([]byte(app.Name))
	w := &walk{
		options: o, app: running, random: rand.New(rand.NewPCG(o.seed, name.Sum64())), timesUsed: map[string]int{}, outcome: result,
		avoided: regexp.MustCompile("(?i)" + strings.TrimSuffix(alwaysAvoided+"|"+app.Avoid, "|")),
	}
	pages := app.Pages
	if o.page != "" {
		pages = []string{o.page}
	}
	visits := max(len(pages), (o.steps+mostStepsInVisit-1)/mostStepsInVisit)
	if o.actions != nil {
		visits, o.steps = 1, len(o.actions)
	}
	for i := 0; i < visits && ctx.Err() == nil; i++ {
		page := pages[i%len(pages)]
		if err := w.visit(ctx, page, (o.steps+visits-1-i)/visits); err != nil && ctx.Err() == nil {
			result.failures = append(result.failures, fmt.Errorf("visiting %s: %w", page, err))
		}
	}
	// Steps on a blank page would count as right.
	if result.text.checked == 0 && ctx.Err() == nil {
		result.failures = append(result.failures, errors.New("it painted no text, so nothing was judged"))
	}
	return result
}

func (w *walk) visit(ctx context.Context, page string, steps int) error {
	offline := apps.NewOffline()
	defer offline.Close()
	browser, err := driver.New(w.binary, offline.Env())
	if err != nil {
		return err
	}
	defer browser.Close()
	v := &visit{walk: w, browser: browser}
	for _, command := range w.app.LoginCommands() {
		if err := v.mustRun(ctx, command...); err != nil {
			return err
		}
	}
	if err := v.take(ctx, step{}, "open", w.app.URL+page); err != nil {
		return err
	}
	v.opened = v.seen
	for i := range steps {
		var s step
		if w.actions != nil {
			s = v.givenStep(ctx, w.actions[i])
		} else {
			s = v.choose(ctx)
		}
		if err := v.take(ctx, s, s.command()...); err != nil {
			return fmt.Errorf("after %s: %w", strings.Join(v.commands, "; "), err)
		}
	}
	if w.isRecording() {
		return v.saveFlow(ctx)
	}
	return nil
}

// run runs a command and notes it among those that repeat the visit.
func (v *visit) run(ctx context.Context, args ...string) (*driver.Report, error) {
	v.commands = append(v.commands, shellCommand(v.app.URL, args))
	report, err := v.browser.Run(ctx, args...)
	v.noteErrors(report)
	return report, err
}

func (v *visit) noteErrors(report *driver.Report) {
	v.errorsMet = slices.Concat(v.errorsMet, report.Errors.Console, report.Errors.Network)
}

func (v *visit) mustRun(ctx context.Context, args ...string) error {
	report, err := v.run(ctx, args...)
	if err == nil && report.Error != nil {
		return report.Error
	}
	return err
}

// returnToApp answers a dialog, closes a new tab or comes back from another origin, and says whether any of that was needed.
func (v *visit) returnToApp(ctx context.Context, report *driver.Report) (needed bool, err error) {
	for range 5 {
		switch {
		case report.HasOpenDialog():
			report, err = v.run(ctx, "act", "dialog:accept")
		case len(report.Events.Tabs) > 1:
			v.commands = append(v.commands, "agent-browser tab close")
			if err = v.browser.CloseTab(ctx); err == nil {
				report, err = v.run(ctx, "state")
			}
		case report.State.URL != "" && !v.isInApp(report.State.URL):
			report, err = v.run(ctx, "open", v.app.URL+v.app.Pages[0])
		default:
			return needed, nil
		}
		if needed = true; err != nil {
			return needed, err
		}
	}
	return needed, errors.New("the visit could not get back to the app")
}

var plainWord = regexp.MustCompile(`^[\w./:=@-]+$`)

// shellCommand writes a command for a reader to paste, with $URL for the app's origin.
func shellCommand(origin string, args []string) string {
	words := []string{"agent-browser"}
	for _, arg := range args {
		rest, isURL := strings.CutPrefix(arg, origin)
		if !plainWord.MatchString(rest) {
			rest = "'" + strings.ReplaceAll(rest, "'", `'\''`) + "'"
		}
		if isURL {
			rest = "$URL" + rest
		}
		words = append(words, rest)
	}
	return strings.Join(append(words, "--full"), " ")
}
