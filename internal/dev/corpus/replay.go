package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"agent-browser/internal/browser/install"
	"agent-browser/internal/dev/corpus/apps"
	"agent-browser/internal/dev/corpus/driver"
)

// Several apps log errors when they are offline, and a replay is about their steps.
var replayEnv = []string{"AGENT_BROWSER_IGNORE_ERRORS=/./", "PASSWORD=" + apps.Password}

// replayAll records a session in each app, and replays it as a flow and once as an export, each time on fresh data.
func replayAll(ctx context.Context, selected []apps.App, o options, times int) (failures error) {
	dir, err := os.MkdirTemp(o.out, "corpus-flows-")
	if err != nil {
		return err
	}
	fmt.Println("The flows are in", dir)
	for _, app := range selected {
		o.quick, o.flow, o.page = true, filepath.Join(dir, app.Name+".flow"), app.Pages[0]
		o.steps = min(o.steps, mostStepsInVisit)
		if recorded := walkApp(ctx, app, o); len(recorded.failures) > 0 {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", app.Name, errors.Join(recorded.failures...)))
			continue
		}
		passed, firstFailure := 0, error(nil)
		for range times {
			if err := replay(ctx, app, o, runFlow); err == nil {
				passed++
			} else if firstFailure == nil {
				firstFailure = err
				fmt.Println(err)
			}
		}
		exported := "passes"
		if err := replay(ctx, app, o, runExport); err != nil {
			exported = "fails: " + err.Error()
		}
		fmt.Printf("== %s: %d of %d replays pass; the export %s\n", app.Name, passed, times, exported)
	}
	return failures
}

type replayer func(ctx context.Context, browser *driver.Browser, flow, baseURL string) error

func replay(ctx context.Context, app apps.App, o options, run replayer) error {
	running, err := app.Start(ctx)
	if err != nil {
		return err
	}
	defer running.Stop()
	offline := apps.NewOffline()
	defer offline.Close()
	browser, err := driver.New(o.binary, append(offline.Env(), replayEnv...))
	if err != nil {
		return err
	}
	defer browser.Close()
	return run(ctx, browser, o.flow, running.URL)
}

func mustPass(ctx context.Context, browser *driver.Browser, args ...string) error {
	if output, code := browser.Text(ctx, args...); code != 0 {
		before, _, _ := strings.Cut(output, "URL:")
		return errors.New(strings.TrimSpace(before))
	}
	return nil
}

func runFlow(ctx context.Context, browser *driver.Browser, flow, baseURL string) error {
	return mustPass(ctx, browser, "test", flow, "--base-url", baseURL)
}

// runExport uses the Playwright Test of the folder that the corpus is run from.
func runExport(ctx context.Context, browser *driver.Browser, flow, baseURL string) error {
	if err := mustPass(ctx, browser, "flow", "export", flow, "--base-url", baseURL, "-o", "flow.spec.js"); err != nil {
		return err
	}
	modules, err := filepath.Abs("node_modules")
	if err != nil {
		return err
	}
	installed, _ := install.FindDriver() // a system browser is found without it
	executable, err := installed.FindBrowser(os.Getenv("AGENT_BROWSER_EXECUTABLE_PATH"), false)
	if err != nil {
		return err
	}
	test := browser.Program(ctx, "node", filepath.Join(modules, "@playwright/test/cli.js"), "test", "--reporter=line")
	test.Env = append(test.Env, "NODE_PATH="+modules)
	config := fmt.Sprintf("export default { use: { launchOptions: { executablePath: %q } } }", executable)
	if err := os.WriteFile(filepath.Join(test.Dir, "playwright.config.mjs"), []byte(config), 0o644); err != nil {
		return err
	}
	if output, err := test.CombinedOutput(); err != nil {
		return fmt.Errorf("%.1000s", output)
	}
	return nil
}
