package install

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"agent-browser/internal/base/fault"
)

const headlessShell = "chromium-headless-shell"

// FindBrowser returns the browser to launch: the chosen one, else Playwright's, else an installed one.
func (d Driver) FindBrowser(chosen string, headed bool) (string, error) {
	if chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil {
			return "", fault.New(fault.NotInstalled, "the chosen browser cannot be run: %v", err).
				WithHint("correct AGENT_BROWSER_EXECUTABLE_PATH or the executablePath setting")
		}
		return path, nil
	}
	var candidates []string
	if !headed {
		candidates = append(d.downloaded(headlessShell, "*/chrome-headless-shell", "*/chrome-headless-shell.exe"), headlessShell, "chrome-headless-shell")
	}
	candidates = append(candidates, d.downloaded("chromium", "*/chrome", "*/chrome.exe", "*/*.app/Contents/MacOS/*")...)
	for _, candidate := range append(candidates, installedBrowsers()...) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fault.New(fault.NotInstalled, "no Chromium, Chrome or Edge was found").WithHint("run `agent-browser setup`")
}

// downloaded lists the executables of a browser that Playwright has installed for this driver.
func (d Driver) downloaded(name string, patterns ...string) (paths []string) {
	var manifest struct {
		Browsers []struct{ Name, Revision string }
	}
	data, _ := os.ReadFile(filepath.Join(d.Dir, "package", "browsers.json"))
	_ = json.Unmarshal(data, &manifest) // without a manifest there are no downloads to find
	root := os.Getenv("PLAYWRIGHT_BROWSERS_PATH")
	switch root {
	case "0":
		root = filepath.Join(d.Dir, "package", ".local-browsers")
	case "":
		cache, _ := os.UserCacheDir()
		root = filepath.Join(cache, "ms-playwright")
	}
	for _, browser := range manifest.Browsers {
		dir := filepath.Join(root, strings.ReplaceAll(name, "-", "_")+"-"+browser.Revision)
		if browser.Name != name || !isFile(filepath.Join(dir, "INSTALLATION_COMPLETE")) {
			continue
		}
		for _, pattern := range patterns {
			found, _ := filepath.Glob(filepath.Join(dir, pattern))
			paths = append(paths, found...)
		}
	}
	return paths
}

func installedBrowsers() (paths []string) {
	switch runtime.GOOS {
	case "darwin":
		for _, root := range []string{"/Applications", filepath.Join(os.Getenv("HOME"), "Applications")} {
			for _, app := range []string{"Chromium", "Google Chrome", "Microsoft Edge"} {
				paths = append(paths, filepath.Join(root, app+".app", "Contents", "MacOS", app))
			}
		}
	case "windows":
		for _, exe := range []string{`Chromium\Application\chrome.exe`, `Google\Chrome\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, root := range []string{"LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"} {
				paths = append(paths, filepath.Join(os.Getenv(root), exe))
			}
		}
	default:
		paths = []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge", "microsoft-edge-stable", "/snap/bin/chromium"}
	}
	return paths
}

// DownloadBrowser has Playwright fetch its Chromium and headless shell.
func (d Driver) DownloadBrowser(ctx context.Context, output io.Writer) error {
	download := exec.CommandContext(ctx, d.Node, d.cli(), "install", "chromium")
	download.Stdout, download.Stderr = output, output
	return download.Run()
}
