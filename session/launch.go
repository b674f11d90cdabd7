package session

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
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser/tap"
)

const browserGone = "the browser crashed, or was killed or closed"

// DisplayVariables are those through which a program reaches the screen.
var DisplayVariables = []string{"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR"}

var (
	sandboxRefused = lazy.Regexp(`(?i)sandbox(ing)? failed|no usable sandbox|setuid_sandbox|SUID sandbox|new namespace|credentials\.cc|zygote_host_impl`)
	displayRefused = lazy.Regexp(`(?i)Missing X server|XServer|platform failed to initialize|cannot open display`)
	browserSaid    = lazy.Regexp(`\[err\] (.*)`)
)

// launched is a browser that sessions share.
type launched struct {
	playwright.Browser
	about Browser
	tap   *tap.Tap
	ended context.Context
	// users is guarded by Pool.mu.
	users int
}

func (p *Pool) launchedContext(ctx context.Context, d *driver, launch Launch, options playwright.BrowserNewContextOptions) (*lease, error) {
	b, err := p.share(ctx, d, launch)
	if err != nil {
		return nil, err
	}
	browserContext, err := b.NewContext(options)
	if err != nil {
		p.leave(b)
		return nil, err
	}
	ended, end := context.WithCancelCause(b.ended)
	return &lease{context: browserContext, browser: b.about, tap: b.tap, ended: ended, release: sync.OnceValue(func() error {
		if ended.Err() == nil {
			_ = within(closeLimit, func() error { return browserContext.Close() }) // it ends with its browser at the latest
		}
		end(nil)
		p.leave(b)
		return nil
	})}, nil
}

// persistentContext launches a browser of its own on a profile folder.
func (d *driver) persistentContext(ctx context.Context, options Options, made playwright.BrowserNewContextOptions) (*lease, error) {
	if err := os.MkdirAll(options.UserDataDir, 0o700); err != nil {
		return nil, fault.File(err, "make the user data folder")
	}
	// A headless shell does not lock its profile, and two of them would corrupt it.
	lock := flock.New(filepath.Join(options.UserDataDir, "agent-browser.lock"))
	if free, err := lock.TryLock(); err != nil || !free {
		return nil, fault.New(fault.BrowserFailed, "another session is using %s", options.UserDataDir).WithHint("close it first, or share the login through `profile save`")
	}
	var browserContext playwright.BrowserContext
	about, line, err := d.launch(ctx, options.Launch, func(launch playwright.BrowserTypeLaunchOptions) (err error) {
		// These options are the other two together.
		both := decode[object](launch)
		maps.Copy(both, decode[object](made))
		browserContext, err = d.Chromium.LaunchPersistentContext(options.UserDataDir, decode[playwright.BrowserTypeLaunchPersistentContextOptions](both))
		return err
	})
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	if browser := browserContext.Browser(); browser != nil {
		about.Version = browser.Version()
	}
	ended, end := context.WithCancelCause(d.ended)
	browserContext.OnClose(func(playwright.BrowserContext) { end(lostBecause(browserGone)) })
	return &lease{context: browserContext, browser: about, tap: line, ended: ended, release: sync.OnceValue(func() error {
		_ = within(closeLimit, func() error { return browserContext.Close() }) // it ends with the driver at the latest
		end(nil)
		return lock.Unlock()
	})}, nil
}

func (p *Pool) share(ctx context.Context, d *driver, launch Launch) (*launched, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	b := p.browsers[launch]
	if b == nil || b.ended.Err() != nil {
		b = &launched{}
		var err error
		b.about, b.tap, err = d.launch(ctx, launch, func(options playwright.BrowserTypeLaunchOptions) (err error) {
			b.Browser, err = d.Chromium.Launch(options)
			return err
		})
		if err != nil {
			return nil, err
		}
		ended, end := context.WithCancelCause(d.ended)
		b.OnDisconnected(func(playwright.Browser) { end(lostBecause(browserGone)) })
		b.ended, b.about.Version = ended, b.Version()
		p.browsers[launch] = b
	}
	b.users++
	return b, nil
}

func (p *Pool) leave(b *launched) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if b.users--; b.users > 0 || p.KeepsBrowser {
		return
	}
	for launch, other := range p.browsers {
		if other == b {
			delete(p.browsers, launch)
		}
	}
	if b.ended.Err() == nil {
		_ = within(closeLimit, func() error { return b.Close() }) // it ends with the driver at the latest
	}
}

// launch starts a browser with Chromium's sandbox, or without where the system refuses it.
func (d *driver) launch(ctx context.Context, launch Launch, start func(playwright.BrowserTypeLaunchOptions) error) (Browser, *tap.Tap, error) {
	executable, err := d.FindBrowser(launch.Executable, launch.Headed)
	if err != nil {
		return Browser{}, nil, err
	}
	if launch.Headed && runtime.GOOS == "linux" && !strings.Contains(launch.Display, "DISPLAY=") {
		return Browser{}, nil, noDisplay("neither DISPLAY nor WAYLAND_DISPLAY is set")
	}
	environment := map[string]string{}
	for _, variable := range append(os.Environ(), strings.Split(launch.Display, "\n")...) {
		if name, value, ok := strings.Cut(variable, "="); ok && name != "" {
			environment[name] = value
		}
	}
	environment["TMPDIR"] = d.tempDir
	about := Browser{Source: executable, Sandbox: "on"}
	if os.Geteuid() == 0 {
		about.Sandbox = "off, as Chromium has none for root"
	}
	attempt := func() (*tap.Tap, error) {
		return tap.Launch(d.tempDir, executable, environment, func(executable string, env map[string]string) error {
			return start(playwright.BrowserTypeLaunchOptions{
				ExecutablePath: &executable, Headless: new(!launch.Headed), ChromiumSandbox: new(about.Sandbox == "on"),
				Env: env, Timeout: millisLeft(ctx), Args: []string{"--allow-insecure-localhost"},
			})
		})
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

func noDisplay(evidence string) error {
	return fault.New(fault.BrowserFailed, "there is no display for a headed browser: %s", evidence).WithHint("leave out --headed, or run under `xvfb-run`")
}

func launchFailure(executable string, err error) error {
	if displayRefused().MatchString(err.Error()) {
		return noDisplay("the display cannot be opened")
	}
	failure := fault.New(fault.BrowserFailed, "cannot launch %s: %s", executable, firstLine(err.Error())).WithHint("run `agent-browser doctor`")
	said := browserSaid().FindAllStringSubmatch(err.Error(), -1)
	for _, line := range said[max(0, len(said)-3):] {
		_ = failure.WithDetails(text.Clip(line[1], 300))
	}
	if strings.Contains(err.Error(), "ENOSPC") || strings.Contains(err.Error(), "No space left") {
		return failure.WithHint("the disk is full: free some space and retry")
	}
	return failure
}

// Retire keeps later sessions out of a running browser, which ends with the last session that it has.
func (p *Pool) Retire(launch Launch) {
	p.dropSpare()
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.browsers, launch)
}
