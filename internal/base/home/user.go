package home

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
)

// RuntimeDirVariable moves the sockets, locks and logs of every daemon.
const RuntimeDirVariable = "AGENT_BROWSER_RUNTIME_DIR"

// CacheDirVariable moves the installed driver.
const CacheDirVariable = "AGENT_BROWSER_CACHE_DIR"

// UserRuntimeDir makes and returns the private folder that holds the folders of the user's daemons.
func UserRuntimeDir() (string, error) {
	dir := os.Getenv(RuntimeDirVariable)
	if dir == "" {
		dir = sharedTempDir()
	}
	dir = filepath.Join(dir, fmt.Sprintf("agent-browserd-%d", max(os.Getuid(), 0)))
	return dir, makePrivate(dir)
}

func makePrivate(dir string) error {
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		err = checkPrivate(dir)
	}
	if err != nil {
		return fault.New(fault.DaemonFailed, "cannot use the runtime folder: %v", err).
			WithHint("set %s to a short path that you can write", RuntimeDirVariable)
	}
	return nil
}

// CacheDirs are the places for the driver, in order of preference. The last serves where the home folder is read-only.
func CacheDirs() []string {
	if dir := os.Getenv(CacheDirVariable); dir != "" {
		return []string{dir}
	}
	var dirs []string
	if dir, err := os.UserCacheDir(); err == nil {
		dirs = append(dirs, filepath.Join(dir, "agent-browser-driver"))
	}
	if dir, err := UserRuntimeDir(); err == nil {
		dirs = append(dirs, filepath.Join(dir, "cache"))
	}
	return dirs
}

// ConfigDir holds the user's settings, and what is stored outside any project.
func ConfigDir() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		dir, _ = UserRuntimeDir() // a failure shows when the folder is used
	}
	return filepath.Join(dir, "agent-browser")
}

// Resolve makes a path that a user wrote absolute: ~ is their home, and a relative one starts from dir.
func Resolve(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if userHome, err := os.UserHomeDir(); err == nil {
			return filepath.Join(userHome, rest)
		}
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// ResolveList resolves paths that are parted by commas, unless all of written names one file.
func ResolveList(dir, written string) (paths []string) {
	if whole := Resolve(dir, written); files.Exists(whole) {
		return []string{whole}
	}
	for path := range strings.SplitSeq(written, ",") {
		paths = append(paths, Resolve(dir, path))
	}
	return paths
}

// Relative writes an absolute path from dir, with forward slashes, as a file that is shared between machines needs it.
func Relative(dir, path string) string {
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Shown is a path as someone in dir would type it: relative if it lies under dir.
func Shown(dir, path string) string {
	if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative)
	}
	return path
}
