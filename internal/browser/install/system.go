package install

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"agent-browser/internal/base/lazy"
)

const versionLimit = 10 * time.Second

var (
	loaderError = lazy.Regexp(`error while loading shared libraries: ([^:\s]+)`)
	ubuntu      = lazy.Regexp(`(?m)^ID(_LIKE)?=.*\bubuntu\b`)
)

// MissingLibrary names the first shared library for lack of which a browser cannot start, or is empty. Only on Linux can one be missing.
func MissingLibrary(ctx context.Context, browser string) string {
	if runtime.GOOS != "linux" {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, versionLimit)
	defer cancel()
	asking := exec.CommandContext(ctx, browser, "--version")
	asking.WaitDelay = time.Second
	said, _ := asking.CombinedOutput() // doctor explains any other failure
	if match := loaderError().FindSubmatch(said); match != nil {
		return string(match[1])
	}
	return ""
}

func isOnPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// LibraryCommands lists the commands that install a browser's libraries.
// Playwright knows their names on each release of Debian and Ubuntu. Elsewhere they come with the system's own Chromium.
func (d Driver) LibraryCommands() [][]string {
	if isOnPath("apt-get") {
		return [][]string{{d.Node, d.cli(), "install-deps", "chromium"}}
	}
	return BrowserCommands()
}

// BrowserCommands lists the commands with which this system's package manager installs a browser.
func BrowserCommands() [][]string {
	release, _ := os.ReadFile("/etc/os-release") // only Linux has it
	return browserCommands(release, isOnPath, os.Geteuid() == 0)
}

func browserCommands(release []byte, exists func(program string) bool, isRoot bool) [][]string {
	type manager struct {
		needsRoot bool
		commands  [][]string
	}
	managers := []manager{
		{true, [][]string{{"apt-get", "update"}, {"apt-get", "install", "-y", "chromium", headlessShell}}},
		{true, [][]string{{"dnf", "install", "-y", "chromium"}}},
		{true, [][]string{{"pacman", "-S", "--noconfirm", "chromium"}}},
		{true, [][]string{{"apk", "add", "chromium"}}},
		{false, [][]string{{"brew", "install", "--cask", "google-chrome"}}},
		{false, [][]string{{"winget", "install", "Google.Chrome"}}},
	}
	// Ubuntu has Chromium only as a snap.
	if ubuntu().Match(release) {
		managers = []manager{{true, [][]string{{"snap", "install", "chromium"}}}}
	}
	at := slices.IndexFunc(managers, func(m manager) bool { return exists(m.commands[0][0]) })
	if at < 0 {
		return nil
	}
	commands := managers[at].commands
	for i := range commands {
		if managers[at].needsRoot && !isRoot {
			commands[i] = append([]string{"sudo"}, commands[i]...)
		}
	}
	return commands
}
