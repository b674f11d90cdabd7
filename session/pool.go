package session

import (
	"context"
	"io"
	"os"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser/guest"
	"agent-browser/internal/browser/install"
	"agent-browser/internal/browser/tap"
)

// Pool owns the driver and the browsers that sessions share. It starts each when first needed.
type Pool struct {
	// TempDir holds the driver's temporary files, and is removed with the pool.
	TempDir string
	// Log takes the driver's diagnostics.
	Log io.Writer
	// KeepsSpare keeps a blank session ready for the next Open.
	KeepsSpare bool
	// KeepsBrowser keeps a browser that has no session running.
	KeepsBrowser bool

	// opening lets Close wait for a browser that was given up on, which may be rented.
	opening sync.WaitGroup

	mu       sync.Mutex
	driver   *driver
	browsers map[Launch]*launched

	// Each of these is taken before mu, never after.
	dialing sync.Mutex
	hosts   map[Attach]*hosted
	sparing sync.Mutex
	spare   *Session
}

// driver is a running Playwright.
type driver struct {
	*playwright.Playwright
	install.Driver
	version, tempDir string
	// ended is cancelled, with the cause, when the process exits.
	ended context.Context
}

// lease is a browser context that a session may use, however it was come by.
type lease struct {
	context playwright.BrowserContext
	browser Browser
	// ended is cancelled, with the cause, when the context is gone.
	ended   context.Context
	release func() error
	// tap is set for a browser that we launched, where the system allows it.
	tap *tap.Tap
	// host and relay are set where we are a guest.
	host  *guest.Browser
	relay *guest.Relay
}

func lostBecause(reason string) error {
	return fault.New(fault.SessionLost, "%s", reason).WithHint("start again with `agent-browser open URL`")
}

// Open starts a session on a blank tab, with the login if there is one.
func (p *Pool) Open(ctx context.Context, options Options, login Login) (s *Session, err error) {
	if login == nil {
		s = p.takeSpare(options)
	}
	if s == nil {
		if s, err = p.open(ctx, options, login); err != nil {
			return nil, err
		}
	}
	p.prepareSpare(s)
	return s, nil
}

func (p *Pool) open(ctx context.Context, options Options, login Login) (*Session, error) {
	type outcome struct {
		lease *lease
		err   error
	}
	done := make(chan outcome)
	p.opening.Go(func() {
		var result outcome
		result.err = guard(func() (err error) {
			result.lease, err = p.acquire(ctx, &options)
			return err
		})
		select {
		case done <- result:
		case <-ctx.Done():
			if result.lease != nil {
				_ = result.lease.release()
			}
		}
	})
	select {
	case result := <-done:
		if result.err != nil {
			return nil, result.err
		}
		return newSession(ctx, result.lease, options, login, p.TempDir)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p *Pool) acquire(ctx context.Context, options *Options) (*lease, error) {
	d, err := p.runningDriver(ctx)
	if err != nil {
		return nil, err
	}
	if options.Attach.IsGuest() {
		return p.guestContext(ctx, d, options.Attach)
	}
	made, err := d.contextOptions(options)
	switch {
	case err != nil:
		return nil, err
	case options.Attach.Route == ViaServer:
		return d.remoteContext(ctx, options.Attach, made)
	case options.UserDataDir != "":
		return d.persistentContext(ctx, *options, made)
	}
	return p.launchedContext(ctx, d, options.Launch, made)
}

func (p *Pool) runningDriver(ctx context.Context) (*driver, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.driver != nil && p.driver.ended.Err() == nil {
		return p.driver, nil
	}
	installed, err := install.EnsureDriver(ctx)
	if err != nil {
		return nil, err
	}
	// A driver that was killed left its profiles here.
	_ = os.RemoveAll(p.TempDir)
	if err := os.MkdirAll(p.TempDir, 0o700); err != nil {
		return nil, fault.File(err, "make the browser's temporary folder")
	}
	// A dead driver fires no event, but the end of its standard error shows at once.
	stderr, driverEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	ended, end := context.WithCancelCause(context.Background())
	go func() {
		_, _ = io.Copy(p.Log, stderr)
		_, _ = io.Copy(io.Discard, stderr) // in case the log is full
		_ = stderr.Close()
		end(lostBecause("Playwright's driver stopped unexpectedly"))
	}()
	pw, err := installed.Start(p.TempDir, driverEnd)
	_ = driverEnd.Close()
	if err != nil {
		return nil, fault.New(fault.BrowserFailed, "cannot start Playwright's driver: %v", err).WithHint("run `agent-browser doctor`")
	}
	p.driver, p.browsers = &driver{pw, installed, install.DriverVersion(), p.TempDir, ended}, map[Launch]*launched{}
	return p.driver, nil
}

// Close stops the driver, which stops its browsers.
func (p *Pool) Close() {
	p.sparing.Lock()
	defer p.sparing.Unlock()
	p.opening.Wait()
	p.mu.Lock()
	defer p.mu.Unlock()
	if d := p.driver; d != nil && d.ended.Err() == nil && within(closeLimit, d.Stop) != nil && d.ended.Err() == nil {
		if process, err := os.FindProcess(d.Pid()); err == nil {
			_ = process.Kill()
		}
	}
	if p.driver == nil {
		return
	}
	p.driver = nil
	// A browser whose driver was killed is still writing there as it exits.
	for range 20 {
		if os.RemoveAll(p.TempDir) == nil {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
}
