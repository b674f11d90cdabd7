package setup

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser/guest"
	"agent-browser/internal/browser/install"
	"agent-browser/internal/command"
	"agent-browser/internal/command/loop"
	"agent-browser/internal/command/sessions"
	"agent-browser/internal/config"
	"agent-browser/internal/report"
	"agent-browser/skills"
)

const doctorSession = "agent-browser-doctor"

// Doctor examines the machine. It changes nothing.
type Doctor struct {
	command.Output
}

// IgnoresSettings implements the interface of that name.
func (*Doctor) IgnoresSettings() {}

// RunLocally implements command.Local.
func (*Doctor) RunLocally(ctx context.Context, here command.Surroundings) (command.Result, error) {
	defer here.Terminal.Progress("examining")()
	var found findings
	_, _, err := config.Load(here.Project, here.Dir)
	found.judge("settings", "valid", err)
	driver, installed := install.FindDriver()
	node := cmp.Or(driver.Node, install.SystemNode())
	found.judge("node", node, unless(node != "", "there is no Node 20 or newer", "install Node, or run `agent-browser setup` to download one"))
	found.judge("driver", "playwright-core "+install.DriverVersion(), unless(installed, "it is not installed", "run `agent-browser setup`"))
	browser, err := driver.FindBrowser(here.Settings.ExecutablePath, false)
	if found.judge("browser", browser, err) && installed {
		found.tryLaunch(ctx, here)
	}
	if _, err := guest.FindChrome(""); err == nil {
		found.pass("--chrome", "a running browser allows debugging")
	} else {
		found.Checks = append(found.Checks, finding{"--chrome", true, "not needed, and not available: " + err.Error(), fault.From(err).Hint})
	}
	if status := examineExtension(ctx); status.Installed {
		found.pass("--extension", strings.ReplaceAll(status.Text(), "\n", ", "))
	}
	found.examineSkills(here)

	failed := len(slices.DeleteFunc(slices.Clone(found.Checks), func(check finding) bool { return check.OK }))
	if failed > 0 {
		return found, fault.New(fault.TestFailed, "%s failed", text.Count(failed, "check")).WithHint("the line under each says how to fix it")
	}
	return found, nil
}

// tryLaunch goes through the daemon, as any command would.
func (f *findings) tryLaunch(ctx context.Context, here command.Surroundings) {
	here.Settings = config.Settings{ExecutablePath: here.Settings.ExecutablePath, Headless: true, ViewportWidth: 800, ViewportHeight: 600, MaxChars: 1000}
	defer here.Send(context.WithoutCancel(ctx), doctorSession, &sessions.Close{})
	opened := here.Send(ctx, doctorSession, &loop.Open{URL: "data:text/html,<button>Ready</button>"})
	if fault.Is(opened.Err(), fault.DaemonFailed) {
		f.judge("daemon", "", opened.Err())
		return
	}
	f.judge("daemon", "it answers", unless(opened.Warning == "", "it runs another build", "run `agent-browser close --all`"))
	if opened.Failure != nil && strings.Contains(opened.Failure.Hint, "doctor") {
		opened.Failure.Hint = "if a library is missing, run `agent-browser setup --with-deps`; or choose another browser with AGENT_BROWSER_EXECUTABLE_PATH"
	}
	read, err := command.ResultOf[report.Report](opened)
	if err == nil {
		err = unless(read.State != nil && len(read.State.Elements) == 1, "the page was not read", "use a newer Chromium")
	}
	status, _ := command.ResultOf[sessions.Description](here.Send(ctx, doctorSession, &sessions.Status{})) // the launch has said what is wrong
	f.judge("launch", "a page was read; sandbox "+cmp.Or(status.Current, &sessions.Info{}).Browser.Sandbox, err)
}

func (f *findings) examineSkills(here command.Surroundings) {
	userHome, _ := os.UserHomeDir()
	var seen []string
	for _, base := range []string{cmp.Or(here.Project.Root, here.Dir), userHome} {
		for _, known := range agents {
			dir := filepath.Join(base, known.skills)
			condition := skills.Inspect(dir)
			if condition == skills.Missing || slices.Contains(seen, dir) {
				continue
			}
			seen = append(seen, dir)
			fix := "run `agent-browser setup --agent " + known.name + map[bool]string{true: " --global`", false: "`"}[base == userHome]
			f.judge("skill", dir+" is "+string(condition), unless(condition != skills.Stale, dir+" is from another release", fix))
		}
	}
	if len(seen) == 0 {
		f.Checks = append(f.Checks, finding{"skill", true, "none is installed", "`agent-browser setup` installs it"})
	}
}
