package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-browser/internal/base/files"
	"agent-browser/internal/browser/install"
	"agent-browser/internal/dev/corpus/apps"
	"agent-browser/internal/dev/corpus/driver"
)

// replayAll replays a session of each app as a flow, and as an export if asked. It records those that the output folder lacks.
func replayAll(ctx context.Context, selected []apps.App, o options, times int, exports bool) (failures error) {
	fmt.Println("The flows are in", o.out)
	for _, app := range selected {
		r := &replays{app: app, binary: o.binary, flow: filepath.Join(o.out, app.Name+".flow")}
		err := r.record(ctx, o)
		if err == nil && times > 0 {
			err = r.repeat(ctx, times)
		}
		if err == nil && exports {
			err = r.export(ctx)
		}
		if r.stopApp(); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", app.Name, err))
		}
	}
	return failures
}

// replays are the runs of one app's flow.
type replays struct {
	app          apps.App
	binary, flow string
	running      *apps.Running
}

// record saves a visit, and shows that its checks fail without its steps.
func (r *replays) record(ctx context.Context, o options) error {
	if files.Exists(r.flow) {
		return nil
	}
	o.quick, o.flow, o.page, o.steps = true, r.flow, cmp.Or(o.page, r.app.Pages[0]), min(o.steps, mostStepsInVisit)
	if failures := walkApp(ctx, r.app, o).failures; len(failures) > 0 || ctx.Err() != nil {
		return errors.Join(append(failures, ctx.Err())...)
	}
	saved, err := os.ReadFile(r.flow)
	if err != nil {
		return err
	}
	isSignedIn := r.app.Login == nil
	lines := slices.DeleteFunc(strings.Split(string(saved), "\n"), func(line string) bool {
		isStep := strings.HasPrefix(line, "act ")
		wasSignedIn := isSignedIn
		isSignedIn = isSignedIn || isStep
		return isStep && wasSignedIn
	})
	control := r.flow + ".without-steps"
	if err := os.WriteFile(control, []byte(strings.Join(lines, "\n")), 0o644); err != nil {
		return err
	}
	passed, output, err := r.test(ctx, control, 1)
	if err == nil && passed > 0 {
		return errors.Join(errors.New("the flow passes without its steps; try another -seed"), os.Remove(r.flow))
	} else if err == nil && !strings.Contains(output, ": expect ") {
		return fmt.Errorf("without its steps, the flow fails before its checks: %s", output)
	}
	return err
}

// repeat gives each replay a fresh app if that stores changes, and otherwise runs them all as one test.
func (r *replays) repeat(ctx context.Context, times int) error {
	together, total := times, 0
	if r.app.StoresChanges {
		together = 1
	}
	for done := 0; done < times; done += together {
		passed, output, err := r.test(ctx, r.flow, together)
		if err != nil {
			return err
		}
		if total += passed; passed < together {
			fmt.Println(output)
		}
	}
	fmt.Printf("== %s: %d of %d replays pass\n", r.app.Name, total, times)
	return nil
}

func (r *replays) test(ctx context.Context, flow string, times int) (passed int, output string, err error) {
	err = r.withApp(ctx, func(browser *driver.Browser, baseURL string) error {
		printed, _ := browser.Program(ctx, r.binary, "test", flow, "--base-url", baseURL, "--repeat", fmt.Sprint(times)).CombinedOutput() // what did not pass has failed
		output = string(printed)
		return ctx.Err()
	})
	return strings.Count("\n"+output, "\nPASS "), output, err
}

func (r *replays) export(ctx context.Context) error {
	err := r.withApp(ctx, func(browser *driver.Browser, baseURL string) error { return runExport(ctx, browser, r.flow, baseURL) })
	if err != nil {
		return fmt.Errorf("the export fails: %w", err)
	}
	fmt.Printf("== %s: the export passes\n", r.app.Name)
	return nil
}

// withApp gives a run a new project folder, and starts the app afresh if an earlier run may have changed its data.
func (r *replays) withApp(ctx context.Context, run func(browser *driver.Browser, baseURL string) error) (err error) {
	if r.running == nil {
		if r.running, err = r.app.Start(ctx); err != nil {
			return err
		}
	}
	if r.app.StoresChanges {
		defer r.stopApp()
	}
	offline := apps.NewOffline()
	defer offline.Close()
	// A random step may have typed into a password field too.
	env := append(offline.Env(), "PASSWORD="+apps.Password)
	for n := range phrases {
		env = append(env, fmt.Sprintf("PASSWORD_%d=%s", n+2, phrases[n]))
	}
	browser, err := driver.New(r.binary, env)
	if err != nil {
		return err
	}
	defer browser.Close()
	return run(browser, r.running.URL)
}

func (r *replays) stopApp() {
	if r.running != nil {
		r.running.Stop()
		r.running = nil
	}
}

// runExport uses the Playwright Test of the folder that the corpus is run from.
func runExport(ctx context.Context, browser *driver.Browser, flow, baseURL string) error {
	if output, code := browser.Text(ctx, "flow", "export", flow, "--base-url", baseURL, "-o", "flow.spec.js"); code != 0 {
		return errors.New(output)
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
		return fmt.Errorf("%.2000s", output)
	}
	return nil
}
