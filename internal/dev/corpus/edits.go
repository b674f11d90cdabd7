package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"agent-browser/internal/dev/corpus/apps"
	"agent-browser/internal/dev/corpus/driver"
)

const plantHere = "// PLANT"

// editCheck is one save, and the command that follows it with no pause.
type editCheck struct {
	name string
	// file gets the text in place of original. It is "" for a check that saves nothing.
	file, original, text string
	command              []string
	exitCode             int
	// wanted must all match the output, and unwanted must not.
	wanted   []string
	unwanted string
}

// editLoop makes an agent's edits to one app.
type editLoop struct {
	app     *apps.Running
	browser *driver.Browser
	// originals holds the files as they were at the start.
	originals map[string]string
}

// lineOf is a pattern for the number of the line that holds a text.
func lineOf(content, wanted string) string {
	before, _, _ := strings.Cut(content, wanted)
	return ":" + strconv.Itoa(strings.Count(before, "\n")+1) + `\b`
}

func (l *editLoop) checks(round int) []editCheck {
	code, markup := l.app.Component.File, l.app.Component.MarkupFile()
	// The exception moves the lines below it, so that a line from before the update is a wrong one.
	gap := strings.Repeat("\n", round%3)
	moved := strings.Replace(l.originals[code], plantHere, gap+plantHere, 1)
	heading, message := fmt.Sprintf("Heading v%d", round), fmt.Sprintf("planted %d", round)
	// The tree must hold the app and nothing of the dev server's.
	const oldCode = `(?m)^(Stale|Pending|Build error):|ref=(button_\d+ button "[^S]|link|dialog|clickable)`
	return []editCheck{
		{
			name: "text", file: markup, original: "Heading v0", text: heading, command: []string{"state"},
			wanted: []string{`"` + heading + `"`, `(?m)^Updated: .*` + regexp.QuoteMeta(markup)}, unwanted: oldCode,
		},
		{
			name: "syntax error", file: code, original: plantHere, text: "= = ;", command: []string{"expect", "--no-errors"},
			exitCode: 1, wanted: []string{`(?m)^Build error: \S.*\n  at ` + regexp.QuoteMeta(code) + lineOf(l.originals[code], plantHere)},
		},
		{
			name: "exception", file: code, original: plantHere, text: gap + `throw new Error("` + message + `");`, command: []string{"act", "click:text=Save >> nth=0"},
			wanted: []string{`Error: ` + message + `\b.*\n    at (\S+ \()?` + regexp.QuoteMeta(code) + lineOf(moved, plantHere)}, unwanted: oldCode,
		},
		{
			name: "inspect", command: []string{"inspect", `role=button[name="Save"]`},
			wanted: []string{`source: Panel \(` + regexp.QuoteMeta(code) + `(` + lineOf(moved, "<button") + `\)|\), line unknown|:\d+\), the component's line)`},
		},
		{name: "fixed", file: code, original: plantHere, text: fmt.Sprint("// fixed ", round), command: []string{"expect", "--text", "Heading", "--no-errors"}},
	}
}

// try returns what was wrong with the command's answer.
func (l *editLoop) try(ctx context.Context, check editCheck) error {
	if check.file != "" {
		edited := strings.Replace(l.originals[check.file], check.original, check.text, 1)
		if err := os.WriteFile(filepath.Join(l.app.Folder(), check.file), []byte(edited), 0o644); err != nil {
			return err
		}
	}
	output, exitCode := l.browser.Text(ctx, check.command...)
	for _, pattern := range check.wanted {
		if !regexp.MustCompile(pattern).MatchString(output) {
			return fmt.Errorf("nothing matches %s in:\n%s", pattern, output)
		}
	}
	if exitCode != check.exitCode || check.unwanted != "" && regexp.MustCompile(check.unwanted).MatchString(output) {
		return fmt.Errorf("exit code %d, and:\n%s", exitCode, output)
	}
	return nil
}

// editApp prints how many rounds passed each check, and fails unless all did.
func editApp(ctx context.Context, app apps.App, binary string, rounds int) error {
	if app.Component == nil {
		return fmt.Errorf("it is not in the set %s", apps.Frameworks)
	}
	running, err := app.Start(ctx)
	if err != nil {
		return err
	}
	defer running.Stop()
	offline := apps.NewOffline()
	defer offline.Close()
	l := &editLoop{app: running, originals: map[string]string{}}
	if l.browser, err = driver.NewIn(running.Folder(), binary, offline.Env()); err != nil {
		return err
	}
	defer l.browser.Close()
	for _, file := range []string{app.Component.File, app.Component.MarkupFile()} {
		content, err := os.ReadFile(filepath.Join(running.Folder(), file))
		if err != nil {
			return err
		}
		l.originals[file] = string(content)
	}
	for _, command := range [][]string{{"open", running.URL + app.Pages[0]}, {"wait", "--text", "Heading v0", "--idle"}} {
		if output, exitCode := l.browser.Text(ctx, command...); exitCode != 0 {
			return errors.New(output)
		}
	}
	return l.run(ctx, rounds)
}

func (l *editLoop) run(ctx context.Context, rounds int) (failure error) {
	passed, began := map[string]int{}, time.Now()
	for round := 1; round <= rounds && ctx.Err() == nil; round++ {
		for _, check := range l.checks(round) {
			if err := l.try(ctx, check); err != nil {
				fmt.Printf("-- %s, round %d, %s: %v\n", l.app.Name, round, check.name, err)
				failure = errors.New("a check failed")
			} else {
				passed[check.name]++
			}
		}
	}
	var counts []string
	for _, check := range l.checks(0) {
		counts = append(counts, fmt.Sprintf("%s %d", check.name, passed[check.name]))
	}
	fmt.Printf("%s: %s of %d, in %.0f s\n", l.app.Name, strings.Join(counts, ", "), rounds, time.Since(began).Seconds())
	return errors.Join(failure, ctx.Err())
}

func editAll(ctx context.Context, selected []apps.App, binary string, rounds int) (failures error) {
	for _, app := range selected {
		if err := editApp(ctx, app, binary, rounds); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", app.Name, err))
		}
	}
	return failures
}
