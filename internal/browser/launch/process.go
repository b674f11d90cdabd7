package launch

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/parallel"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/install"
)

// process is Playwright's running driver.
type process struct {
	*playwright.Playwright
	install.Driver
	tempDir string
	// tempHandle tells that folder from one that another daemon has made at the same path.
	tempHandle *os.File
	// ended is cancelled, with the cause, when the process exits.
	ended context.Context
}

func (d *process) isAlive() bool { return d.ended.Err() == nil }

func startProcess(ctx context.Context, tempDir string, log io.Writer) (*process, error) {
	installed, err := install.EnsureDriver(ctx)
	if err != nil {
		return nil, err
	}
	// A driver that was killed left its profiles here.
	_ = os.RemoveAll(tempDir)
	if err := os.MkdirAll(tempDir, 0o700); err != nil {
		return nil, fault.File(err, "make the browser's temporary folder")
	}
	tempHandle, err := os.Open(tempDir)
	if err != nil {
		return nil, fault.File(err, "open the browser's temporary folder")
	}
	// A dead driver fires no event, but the end of its standard error shows at once.
	stderr, driverEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	ended, end := context.WithCancelCause(context.Background())
	go func() {
		_, _ = io.Copy(log, stderr)
		_, _ = io.Copy(io.Discard, stderr) // in case the log is full
		_ = stderr.Close()
		end(browser.Lost("Playwright's driver stopped unexpectedly"))
	}()
	pw, err := installed.Start(tempDir, driverEnd)
	_ = driverEnd.Close()
	if err != nil {
		return nil, fault.New(fault.BrowserFailed, "cannot start Playwright's driver: %v", err).WithHint("run `agent-browser doctor`")
	}
	return &process{pw, installed, tempDir, tempHandle, ended}, nil
}

func (d *process) stop() {
	if d.isAlive() && parallel.Within(closeLimit, d.Stop) != nil && d.isAlive() {
		if running, err := os.FindProcess(d.Pid()); err == nil {
			_ = running.Kill()
		}
	}
	own, _ := d.tempHandle.Stat()
	present, _ := os.Stat(d.tempDir)
	if _ = d.tempHandle.Close(); !os.SameFile(own, present) {
		return
	}
	// A browser whose driver was killed is still writing there as it exits.
	for range 20 {
		if os.RemoveAll(d.tempDir) == nil {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
}
