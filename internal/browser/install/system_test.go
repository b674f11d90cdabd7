package install

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEachSystemGetsItsOwnPackages(t *testing.T) {
	for _, c := range []struct{ release, programs, want string }{
		{"ID=debian\n", "apt-get snap", "[[sudo apt-get update] [sudo apt-get install -y chromium chromium-headless-shell]]"},
		{"ID=ubuntu\nID_LIKE=debian\n", "apt-get snap", "[[sudo snap install chromium]]"},
		{"ID=pop\nID_LIKE=\"ubuntu debian\"\n", "apt-get", "[]"},
		{"", "brew", "[[brew install --cask google-chrome]]"},
	} {
		exists := func(program string) bool { return strings.Contains(c.programs, program) }
		if got := fmt.Sprint(browserCommands([]byte(c.release), exists, false)); got != c.want {
			t.Errorf("%q: got %s", c.release, got)
		}
	}
}

func TestBrowsersPathZeroMeansInsideThePackage(t *testing.T) {
	t.Setenv("PLAYWRIGHT_BROWSERS_PATH", "0")
	driver := Driver{Dir: t.TempDir()}
	installed := filepath.Join(driver.Dir, "package", ".local-browsers", "chromium_headless_shell-7")
	shell := filepath.Join(installed, "linux", "chrome-headless-shell")
	if err := os.MkdirAll(filepath.Dir(shell), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{shell, filepath.Join(installed, "INSTALLATION_COMPLETE"), filepath.Join(driver.Dir, "package", "browsers.json")} {
		if err := os.WriteFile(path, []byte(`{"browsers": [{"name": "chromium-headless-shell", "revision": "7"}]}`), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if found, err := driver.FindBrowser("", false); found != shell {
		t.Fatal(found, err)
	}
}
