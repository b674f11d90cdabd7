// Corpus walks real third-party apps with seeded random steps, and checks each of agent-browser's reports against what
// Chromium itself says of the page. See docs/corpus.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"agent-browser/internal/dev/corpus/apps"
)

type options struct {
	binary, out string
	seed        uint64
	steps       int
	quick       bool
	// page and actions replace the start pages and the random steps.
	page    string
	actions []string
	// flow, if set, is where a visit is saved.
	flow string
}

func (o options) isRecording() bool { return o.flow != "" }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "corpus:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	var o options
	flag.StringVar(&o.binary, "binary", "bin/agent-browser", "the agent-browser to judge")
	flag.StringVar(&o.out, "out", "", "the folder for screenshots, trees and flows (default: a new temporary one)")
	flag.Uint64Var(&o.seed, "seed", 1, "the seed of the random steps")
	flag.IntVar(&o.steps, "steps", 8, "the steps on each app, besides opening its pages")
	flag.BoolVar(&o.quick, "quick", false, "skip the oracle that waits two seconds after each step")
	flag.StringVar(&o.page, "page", "", "a path to start from, in place of the app's own start pages")
	flag.Func("do", "an action to judge in place of the random steps; may be repeated", func(action string) error {
		o.actions = append(o.actions, action)
		return nil
	})
	names := flag.String("apps", apps.MainSet, "apps and sets (main, heldout1, heldout2, frameworks, shops), separated by commas")
	serveOnly := flag.Bool("serve", false, "start one app and print its URL, until interrupted")
	checkOnly := flag.Bool("check", false, "only check that the apps install, start and answer, with no browser")
	rounds := flag.Int("edits", 0, "in place of the walk, try this many rounds of the edit loop on apps of the set frameworks")
	changes := flag.Bool("changes", false, "in place of the walk, try verify on the edits of the apps of the set shops")
	replays := flag.Int("replays", 0, "save a visit to each app as a flow, unless -out has one, and replay it this many times")
	exports := flag.Bool("export", false, "like -replays, but run the flow once as a Playwright export")
	flag.Parse()
	selected, err := apps.Select(*names)
	switch {
	case err != nil:
		return err
	case flag.NArg() > 0 || o.steps < 0:
		return errors.New("there are only flags, and -steps cannot be negative; see -help")
	case *serveOnly:
		return serve(ctx, selected)
	case *checkOnly:
		return check(ctx, selected)
	}
	if o.binary, err = filepath.Abs(o.binary); err != nil {
		return err
	}
	if _, err := os.Stat(o.binary); err != nil {
		return err
	}
	if *changes {
		return verifyAll(ctx, selected, o.binary)
	}
	if *rounds > 0 {
		return editAll(ctx, selected, o.binary, *rounds)
	}
	if o.out, err = outputFolder(o.out); err != nil {
		return err
	}
	if *replays > 0 || *exports {
		return replayAll(ctx, selected, o, *replays, *exports)
	}
	return walkAll(ctx, selected, o)
}

func outputFolder(given string) (string, error) {
	if given == "" {
		return os.MkdirTemp("", "corpus-results-")
	}
	if err := os.MkdirAll(given, 0o755); err != nil {
		return "", err
	}
	return filepath.Abs(given)
}

func serve(ctx context.Context, selected []apps.App) error {
	if len(selected) != 1 {
		return errors.New("name one app to serve")
	}
	app, err := selected[0].Start(ctx)
	if err != nil {
		return err
	}
	defer app.Stop()
	fmt.Println("URL=" + app.URL)
	if app.Component != nil {
		fmt.Println("cd " + app.Folder())
	}
	for _, command := range app.LoginCommands() {
		fmt.Println(shellCommand(app.URL, command))
	}
	for _, page := range app.Pages {
		fmt.Println(shellCommand(app.URL, []string{"open", app.URL + page}))
	}
	<-ctx.Done()
	return nil
}

func check(ctx context.Context, selected []apps.App) (failures error) {
	for _, app := range selected {
		running, err := app.Start(ctx)
		if err == nil {
			err = running.Check(ctx)
			running.Stop()
		}
		if failures = errors.Join(failures, err); err == nil {
			fmt.Printf("ok %s (%s)\n", app.Name, app.Technology)
		}
	}
	return failures
}

// walkAll fails only if an app could not be walked. Disagreements are its results.
func walkAll(ctx context.Context, selected []apps.App, o options) error {
	var outcomes []*outcome
	var failures error
	for _, app := range selected {
		if ctx.Err() != nil {
			break
		}
		began := time.Now()
		fmt.Printf("== %s (%s). For $URL: make corpus APPS=%[1]s SERVE=1\n", app.Name, app.Technology)
		result := walkApp(ctx, app, o)
		for _, f := range result.findings {
			f.write(os.Stdout, mostPrintedOfKind)
		}
		for _, failure := range result.failures {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", app.Name, failure))
		}
		fmt.Printf("%d steps in %.0f s\n\n", result.steps, time.Since(began).Seconds())
		outcomes = append(outcomes, result)
	}
	fmt.Printf("Seed %d\n", o.seed)
	return errors.Join(writeTable(os.Stdout, append(outcomes, total(outcomes)), o.quick), failures, ctx.Err())
}
