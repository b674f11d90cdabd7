package setup

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser/install"
	"agent-browser/internal/command"
)

func (s *Setup) installBrowser(ctx context.Context, here command.Surroundings, driver install.Driver) error {
	here.Terminal.Tell("Downloading Chromium…")
	var said bytes.Buffer
	stop := here.Terminal.Progress("installing Chromium")
	err := driver.DownloadBrowser(ctx, &said)
	if stop(); err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	reason := err.Error()
	for line := range strings.Lines(said.String()) {
		if strings.HasPrefix(line, "Error:") {
			reason = strings.TrimSpace(strings.TrimPrefix(line, "Error:"))
			break
		}
	}
	failure := fault.New(fault.NotInstalled, "cannot download Playwright's Chromium: %s", text.Clip(reason, 200))
	return s.installPackages(ctx, here, install.BrowserCommands(), failure, "install Chromium, Chrome or Edge")
}

// ensureLibraries fails if the browser lacks a library. With --with-deps, it installs them first, also for the browser of headed sessions.
func (s *Setup) ensureLibraries(ctx context.Context, here command.Surroundings, driver install.Driver, headless string) error {
	browsers := []string{headless}
	if headed, err := driver.FindBrowser(here.Settings.ExecutablePath, true); err == nil && s.WithDeps && headed != headless {
		browsers = append(browsers, headed)
	}
	const byHand = "install the package that has that library"
	for _, browser := range browsers {
		lacking := func() *fault.Error {
			if library := install.MissingLibrary(ctx, browser); library != "" {
				return fault.New(fault.NotInstalled, "%s cannot start without %s", browser, library)
			}
			return nil
		}
		if failure := lacking(); failure != nil {
			if err := s.installPackages(ctx, here, driver.LibraryCommands(), failure, byHand); err != nil {
				return err
			}
			if failure = lacking(); failure != nil {
				return failure.WithHint("the usual libraries were installed, so %s yourself", byHand)
			}
		}
	}
	return nil
}

// installPackages runs a package manager to fix a failure. Where it may not or cannot, it returns the failure with a hint.
func (s *Setup) installPackages(ctx context.Context, here command.Surroundings, commands [][]string, failure *fault.Error, byHand string) error {
	var written []string
	for _, words := range commands {
		written = append(written, strings.Join(words, " "))
	}
	if len(commands) == 0 {
		return failure.WithHint("%s, then run `agent-browser setup` again", byHand)
	} else if !s.WithDeps {
		return failure.WithHint("run `agent-browser setup --with-deps`, which runs: %s", strings.Join(written, " && "))
	}
	for i, words := range commands {
		here.Terminal.Tell("Running " + written[i])
		manager := exec.CommandContext(ctx, words[0], words[1:]...)
		manager.Stdin, manager.Stdout, manager.Stderr = here.Terminal.In, here.Terminal.Err, here.Terminal.Err
		manager.Env = append(os.Environ(), "DEBIAN_FRONTEND=noninteractive")
		if err := manager.Run(); err != nil {
			return fault.New(fault.NotInstalled, "`%s` failed: %v", written[i], err).WithHint("%s yourself, then run `agent-browser setup` again", byHand)
		}
	}
	return nil
}
