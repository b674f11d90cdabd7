package launch

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/gofrs/flock"
	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/parallel"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/cdp"
	"agent-browser/internal/browser/chromium"
	"agent-browser/internal/browser/driver"
	"agent-browser/internal/browser/tap"
)

// NoTapVariable makes a launched browser take the route that it takes on Windows, so that tests can run that route anywhere.
const NoTapVariable = "AGENT_BROWSER_INTERNAL_NO_TAP"

const browserGone = "the browser crashed, or was killed or closed"

// DisplayVariables are those through which a program reaches the screen.
var DisplayVariables = []string{"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR"}

var (
	sandboxRefused = lazy.Regexp(`(?i)sandbox(ing)? failed|no usable sandbox|setuid_sandbox|SUID sandbox|new namespace|credentials\.cc|zygote_host_impl`)
	displayRefused = lazy.Regexp(`(?i)Missing X server|XServer|platform failed to initialize|cannot open display`)
	browserSaid    = lazy.Regexp(`\[err\] (.*)`)
)

// launched is a browser that we started.
type launched struct {
	playwright.Browser
	about    browser.About
	tap      *tap.Tap
	chromium *chromium.Browser
	ended    context.Context
	end      context.CancelCauseFunc
}

func (b *launched) isAlive() bool { return b.ended.Err() == nil }

// close waits a while for one of Playwright's ways to close. A browser that has stopped answering is killed, since it would never exit.
func (b *launched) close(closing func() error) {
	if !b.isAlive() {
		return
	}
	if b.tap != nil && b.chromium != nil && !b.chromium.Answers(closeLimit) {
		b.tap.Kill()
	}
	_ = parallel.Within(closeLimit, closing) // it ends with the driver at the latest
}

func (b *launched) stop() { b.close(func() error { return b.Close() }) }

func (p *Pool) launchedContext(ctx context.Context, d *process, launch browser.Launch, options playwright.BrowserNewContextOptions) (driver.Lease, error) {
	b, leave, err := p.browsers.join(ctx, launch, func() (*launched, error) {
		return d.launch(ctx, launch, func(options playwright.BrowserTypeLaunchOptions) (playwright.Browser, error) {
			return d.Chromium.Launch(options)
		})
	})
	if err != nil {
		return driver.Lease{}, err
	}
	leaveBrowser := func() {
		if leave(p.KeepsBrowser) {
			b.stop()
		}
	}
	if !b.chromium.Answers(closeLimit) {
		leaveBrowser()
		return driver.Lease{}, browser.Unresponsive()
	}
	browserContext, err := b.NewContext(options)
	if err != nil {
		leaveBrowser()
		return driver.Lease{}, err
	}
	return driver.Lease{Playwright: browserContext, Chromium: b.chromium, About: b.about, Ended: b.ended, Release: sync.OnceValue(func() error {
		if b.isAlive() && b.chromium.Answers(closeLimit) {
			_ = parallel.Within(closeLimit, func() error { return browserContext.Close() }) // it ends with its browser at the latest
		}
		leaveBrowser()
		return nil
	})}, nil
}

// persistentContext launches a browser of its own on a profile folder.
func (d *process) persistentContext(ctx context.Context, options browser.Options, made playwright.BrowserNewContextOptions) (driver.Lease, error) {
	if err := os.MkdirAll(options.UserDataDir, 0o700); err != nil {
		return driver.Lease{}, fault.File(err, "make the user data folder")
	}
	// A headless shell does not lock its profile, and two of them would corrupt it.
	lock := flock.New(filepath.Join(options.UserDataDir, "agent-browser.lock"))
	if free, err := lock.TryLock(); err != nil || !free {
		return driver.Lease{}, fault.New(fault.BrowserFailed, "another session is using %s", options.UserDataDir).WithHint("close it first, or share the login through `profile save`")
	}
	var browserContext playwright.BrowserContext
	b, err := d.launch(ctx, options.Launch, func(launch playwright.BrowserTypeLaunchOptions) (_ playwright.Browser, err error) {
		// These options are the other two together.
		both := convert[cdp.Object](launch)
		maps.Copy(both, convert[cdp.Object](made))
		if browserContext, err = d.Chromium.LaunchPersistentContext(options.UserDataDir, convert[playwright.BrowserTypeLaunchPersistentContextOptions](both)); err != nil {
			return nil, err
		}
		return browserContext.Browser(), nil
	})
	if err != nil {
		return driver.Lease{}, errors.Join(err, lock.Unlock())
	}
	browserContext.OnClose(func(playwright.BrowserContext) { b.end(browser.Lost(browserGone)) })
	return driver.Lease{Playwright: browserContext, Chromium: b.chromium, About: b.about, Ended: b.ended, Release: sync.OnceValue(func() error {
		b.close(func() error { return browserContext.Close() })
		return lock.Unlock()
	})}, nil
}

// launch starts a browser and follows its tabs.
func (d *process) launch(ctx context.Context, launch browser.Launch, start func(playwright.BrowserTypeLaunchOptions) (playwright.Browser, error)) (_ *launched, err error) {
	b := &launched{}
	b.about, b.tap, err = d.run(ctx, launch, func(options playwright.BrowserTypeLaunchOptions) (err error) {
		b.Browser, err = start(options)
		return err
	})
	if err != nil {
		return nil, err
	}
	b.about.Version = b.Version()
	b.ended, b.end = context.WithCancelCause(d.ended)
	b.OnDisconnected(func(playwright.Browser) { b.end(browser.Lost(browserGone)) })
	if b.tap != nil {
		b.chromium, err = b.tap.Connect(ctx)
	} else {
		b.chromium, err = connectThroughDriver(ctx, b.ended, b.Browser)
	}
	if err != nil {
		b.stop()
		return nil, err
	}
	return b, nil
}

// run starts a browser's process with Chromium's sandbox, or without where the system refuses it.
func (d *process) run(ctx context.Context, launch browser.Launch, start func(playwright.BrowserTypeLaunchOptions) error) (browser.About, *tap.Tap, error) {
	executable, err := d.FindBrowser(launch.Executable, launch.Headed)
	if err != nil {
		return browser.About{}, nil, err
	}
	if launch.Headed && runtime.GOOS == "linux" && !strings.Contains(launch.Display, "DISPLAY=") {
		return browser.About{}, nil, noDisplay("neither DISPLAY nor WAYLAND_DISPLAY is set").
			WithHint("leave out --headed, or run under `xvfb-run`; an MCP client may drop these variables, so name them in its entry for this server")
	}
	environment := map[string]string{}
	for _, variable := range append(os.Environ(), strings.Split(launch.Display, "\n")...) {
		if name, value, ok := strings.Cut(variable, "="); ok && name != "" {
			environment[name] = value
		}
	}
	environment["TMPDIR"] = d.tempDir
	about := browser.About{Source: executable, Sandbox: "on"}
	if os.Geteuid() == 0 {
		about.Sandbox = "off, as Chromium has none for root"
	}
	starter := func(executable string, env map[string]string) error {
		return start(playwright.BrowserTypeLaunchOptions{
			ExecutablePath: &executable, Headless: new(!launch.Headed), ChromiumSandbox: new(about.Sandbox == "on"),
			Env: env, Timeout: driver.MillisLeft(ctx), Args: switches(launch),
		})
	}
	attempt := func() (*tap.Tap, error) {
		if os.Getenv(NoTapVariable) != "" {
			return nil, starter(executable, environment)
		}
		return tap.Launch(d.tempDir, executable, environment, starter)
	}
	line, err := attempt()
	if err != nil && about.Sandbox == "on" && sandboxRefused().MatchString(err.Error()) {
		about.Sandbox = "off, as the system refuses it"
		line, err = attempt()
	}
	if err != nil {
		return about, nil, launchFailure(executable, err)
	}
	return about, line, nil
}

func switches(launch browser.Launch) []string {
	all := []string{"--allow-insecure-localhost", "--use-fake-device-for-media-stream"}
	if !launch.Headed {
		// A headless shell has no capture at all without this. It accepts every request, so the hook refuses those that were not granted.
		all = append(all, "--use-fake-ui-for-media-stream")
	}
	if launch.TrustedKeys != "" {
		all = append(all, "--ignore-certificate-errors-spki-list="+launch.TrustedKeys)
	}
	return all
}

func noDisplay(evidence string) *fault.Error {
	return fault.New(fault.BrowserFailed, "there is no display for a headed browser: %s", evidence).WithHint("leave out --headed, or run under `xvfb-run`")
}

func launchFailure(executable string, err error) error {
	if displayRefused().MatchString(err.Error()) {
		return noDisplay("the display cannot be opened")
	}
	failure := fault.New(fault.BrowserFailed, "cannot launch %s: %s", executable, browser.FirstLine(err.Error())).WithHint("run `agent-browser doctor`")
	said := browserSaid().FindAllStringSubmatch(err.Error(), -1)
	for _, line := range said[max(0, len(said)-3):] {
		_ = failure.WithDetails(text.Clip(line[1], 300))
	}
	if strings.Contains(err.Error(), "ENOSPC") || strings.Contains(err.Error(), "No space left") {
		return failure.WithHint("the disk is full: free some space and retry")
	}
	return failure
}
