// Package install finds, and where it must installs, Node, Playwright's driver and a browser.
package install

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
)

//go:generate go run agent-browser/internal/dev/bundle node src/launcher.ts generated/launcher.js

//go:embed generated/launcher.js
var launcher []byte

//go:embed src/launcher.sh
var shellLauncher []byte

const (
	oldestNode   = 20
	shell        = "/bin/sh"
	nodeVariable = "PLAYWRIGHT_NODEJS_PATH"
	cliVariable  = "PLAYWRIGHT_CLI_PATH"
)

// playwright-go takes its paths only from the environment.
var environment sync.Mutex

// Driver is an installed playwright-core, with the Node that runs it.
type Driver struct {
	Dir  string
	Node string
}

// DriverVersion is the version of playwright-core that playwright-go speaks to.
func DriverVersion() string {
	driver, _ := playwright.NewDriver(&playwright.RunOptions{DriverDirectory: "unused"}) // fails only without a directory
	return driver.Version
}

func driverDir(cache string) string { return filepath.Join(cache, "playwright-"+DriverVersion()) }

// SystemNode is a new enough Node that the user has, or "".
func SystemNode() string {
	name := os.Getenv(nodeVariable)
	if name == "" {
		name = "node"
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return ""
	}
	version, _ := exec.Command(path, "--version").Output() // no output, no version
	var major int
	if _, err := fmt.Sscanf(string(version), "v%d", &major); err != nil || major < oldestNode {
		return ""
	}
	return path
}

// FindDriver returns the installed driver, if there is one and a Node to run it.
func FindDriver() (Driver, bool) {
	for _, cache := range home.CacheDirs() {
		dir := driverDir(cache)
		if !isFile(filepath.Join(dir, "package", "cli.js")) {
			continue
		}
		node := filepath.Join(dir, "node")
		if runtime.GOOS == "windows" {
			node += ".exe"
		}
		if !isFile(node) {
			node = SystemNode()
		}
		if node != "" {
			return Driver{Dir: dir, Node: node}, true
		}
	}
	return Driver{}, false
}

// EnsureDriver installs the driver unless it is there. An interrupted install leaves nothing that counts as installed.
func EnsureDriver(ctx context.Context) (Driver, error) {
	if driver, ok := FindDriver(); ok {
		return driver, nil
	}
	lock, err := lockCache(ctx)
	if err != nil {
		return Driver{}, err
	}
	defer func() { _ = lock.Unlock() }()
	if driver, ok := FindDriver(); ok {
		return driver, nil
	}
	dir := driverDir(filepath.Dir(lock.Path()))
	partial := dir + ".partial"
	downloaded := make(chan error, 1)
	go func() { downloaded <- download(ctx, partial) }()
	select {
	case err = <-downloaded:
	case <-ctx.Done():
		return Driver{}, ctx.Err()
	}
	if err != nil {
		return Driver{}, errors.Join(err, os.RemoveAll(partial))
	}
	if err := errors.Join(os.RemoveAll(dir), os.Rename(partial, dir)); err != nil {
		return Driver{}, fault.File(err, "install the driver")
	}
	if driver, ok := FindDriver(); ok {
		return driver, nil
	}
	return Driver{}, fault.New(fault.NotInstalled, "the driver in %s cannot be run", dir).WithHint("remove that folder and run `agent-browser setup`")
}

func lockCache(ctx context.Context) (*flock.Flock, error) {
	var failures []error
	for _, cache := range home.CacheDirs() {
		lock := flock.New(filepath.Join(cache, "install.lock"))
		err := os.MkdirAll(cache, 0o700)
		if err == nil {
			_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
		}
		if err == nil || ctx.Err() != nil {
			return lock, err
		}
		failures = append(failures, err)
	}
	return nil, fault.New(fault.NotInstalled, "no folder can hold the driver: %v", errors.Join(failures...)).
		WithHint("set %s to a folder that you can write", home.CacheDirVariable)
}

func withEnvironment(values map[string]string, run func() error) error {
	environment.Lock()
	defer environment.Unlock()
	for name, value := range values {
		if old, had := os.LookupEnv(name); had {
			defer func() { _ = os.Setenv(name, old) }()
		} else {
			defer func() { _ = os.Unsetenv(name) }()
		}
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return run()
}

// Start runs the driver. It keeps its temporary files, browser profiles among them, in tempDir.
func (d Driver) Start(tempDir string, stderr io.Writer) (pw *playwright.Playwright, err error) {
	node, cli := d.Node, cmp.Or(d.store(launcher, ".js"), d.cli())
	// NODE_OPTIONS is meant for the user's app.
	values := map[string]string{"TMPDIR": tempDir, "TEMP": tempDir, "NODE_OPTIONS": ""}
	if runtime.GOOS != "windows" && isFile(shell) {
		if script := d.store(shellLauncher, ".sh"); script != "" {
			values["DRIVER_NODE"], values["DRIVER_CLI"], values["DRIVER_VERSION"] = node, cli, DriverVersion()
			node, cli = shell, script
		}
	}
	values[nodeVariable], values[cliVariable] = node, cli
	err = withEnvironment(values, func() error {
		pw, err = playwright.Run(&playwright.RunOptions{DriverDirectory: d.Dir, Stderr: stderr, Logger: slog.New(slog.DiscardHandler)})
		return err
	})
	return pw, err
}

// store puts a launcher beside the driver and returns its path, or "" in a read-only cache, which then starts more slowly.
func (d Driver) store(content []byte, extension string) string {
	path := filepath.Join(d.Dir, fmt.Sprintf("launcher-%08x%s", crc32.ChecksumIEEE(content), extension))
	if present, _ := os.ReadFile(path); !bytes.Equal(present, content) && files.Write(path, content) != nil {
		return ""
	}
	return path
}

func (d Driver) cli() string { return filepath.Join(d.Dir, "package", "cli.js") }

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
