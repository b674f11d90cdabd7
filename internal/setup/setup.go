// Package setup holds the commands that prepare and examine a machine.
package setup

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser/install"
	"agent-browser/internal/command"
	"agent-browser/skills"
)

// Specs lists the package's commands.
var Specs = command.Registry{
	command.DeclareLocal[Setup]("setup", "Install the driver, a browser, axe-core and the skill.", "setup --agent codex"),
	command.DeclareLocal[Doctor]("doctor", "Find what is wrong with this machine's setup.", "doctor"),
	command.DeclareLocal[Config]("config", "Print each setting, and where it came from.", "config"),
	command.DeclareLocal[ExtensionInstall]("extension install", "Unpack the companion extension.", "extension install"),
	command.DeclareLocal[ExtensionStatus]("extension status", "Say whether the extension is connected and authorized.", "extension status"),
	command.DeclareLocal[ExtensionAuthorize]("extension authorize", "Let the next session drive your browser.", "extension authorize"),
	command.DeclareLocal[ExtensionRevoke]("extension revoke", "End the extension's access now.", "extension revoke"),
}

// Setup installs what is missing. It can be run again at any time.
type Setup struct {
	WithDeps   bool     `help:"Also use the system's package manager, for a browser or its libraries."`
	Agent      []string `placeholder:"NAME" help:"Also install the skill for codex, opencode, cursor, gemini, copilot, pi, dsh or all."`
	Global     bool     `help:"Install the skill for the user, not the project."`
	Force      bool     `help:"Overwrite a skill that was edited."`
	NoSkill    bool     `help:"Install no skill."`
	Hook       bool     `help:"Also register a stop hook, which tells an agent of changed code that never ran."`
	RemoveHook bool     `help:"Remove that hook, and do nothing else."`
	command.Output
}

// Check implements the dispatcher's check of usage.
func (s *Setup) Check() error {
	names := []string{"all"}
	for _, known := range agents {
		names = append(names, known.name)
	}
	for _, name := range s.Agent {
		if !slices.Contains(names, name) {
			return fault.New(fault.Usage, "%s is not an agent that setup knows", text.Quote(name)).WithHint("%s", text.DidYouMean(name, names, "it knows "+strings.Join(names, ", ")))
		}
	}
	return s.checkHook()
}

// RunLocally implements command.Local.
func (s *Setup) RunLocally(ctx context.Context, here command.Surroundings) (command.Result, error) {
	var done findings
	if s.Hook || s.RemoveHook {
		if err := s.changeHooks(here, &done); err != nil || s.RemoveHook {
			return done, err
		}
	}
	// The skill comes first, since it needs no network.
	if !s.NoSkill {
		if err := s.installSkills(here, &done); err != nil {
			return done, err
		}
	}
	if _, installed := install.FindDriver(); !installed {
		here.Terminal.Tell("Downloading Playwright's driver…")
	}
	stop := here.Terminal.Progress("installing the driver")
	driver, err := install.EnsureDriver(ctx)
	if stop(); err != nil {
		return done, err
	}
	done.pass("driver", "playwright-core "+install.DriverVersion()+", run by "+driver.Node)
	browser, err := driver.FindBrowser(here.Settings.ExecutablePath, false)
	if err != nil && here.Settings.ExecutablePath == "" {
		if err = s.installBrowser(ctx, here, driver); err == nil {
			browser, err = driver.FindBrowser("", false)
		}
	}
	if err == nil {
		err = s.ensureLibraries(ctx, here, driver, browser)
	}
	if err != nil {
		return done, err
	}
	done.pass("browser", browser)
	// Only one check of audit needs it, so all else is ready without it.
	if _, err := install.EnsureAxe(ctx); err != nil {
		done.Checks = append(done.Checks, finding{"axe-core", false, err.Error(), fault.From(err).Hint})
		return done, ctx.Err()
	}
	done.pass("axe-core", install.AxeVersion)
	return done, nil
}

// folder is where agents read their settings and skills: the project, or with --global the user's home.
func (s *Setup) folder(here command.Surroundings) (string, error) {
	if !s.Global {
		return cmp.Or(here.Project.Root, here.Dir), nil
	}
	userHome, err := os.UserHomeDir()
	if err != nil {
		return "", fault.File(err, "find your home folder")
	}
	return userHome, nil
}

func (s *Setup) installSkills(here command.Surroundings, done *findings) error {
	base, err := s.folder(here)
	if err != nil {
		return err
	}
	var dirs []string
	for _, known := range agents {
		if known.name != "claude" && !slices.Contains(s.Agent, known.name) && !slices.Contains(s.Agent, "all") {
			continue
		}
		if dir := filepath.Join(base, known.skills); !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
		done.Register = append(done.Register, fmt.Sprintf("MCP for %s (optional): %s", known.name, known.register))
	}
	for _, dir := range dirs {
		path := filepath.Join(dir, skills.Name)
		switch condition := skills.Inspect(dir); {
		case condition == skills.Edited && !s.Force:
			done.Checks = append(done.Checks, finding{"skill", true, path + " was edited, so it is kept", "--force replaces it"})
			continue
		case condition != skills.Current:
			if err := skills.Install(dir); err != nil {
				return err
			}
		}
		done.pass("skill", path)
	}
	return nil
}
