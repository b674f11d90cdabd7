// Package launch gets a browser context for a session: it runs Playwright's driver, and launches, shares or attaches to browsers.
package launch

import (
	"context"
	"io"
	"sync"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/driver"
)

const closeLimit = 5 * time.Second

// Pool owns the driver and the browsers that sessions share. It starts each when first needed.
type Pool struct {
	// TempDir holds the driver's temporary files, and is removed with the pool.
	TempDir string
	// Log takes the driver's diagnostics.
	Log io.Writer
	// KeepsBrowser keeps a browser that has no session running.
	KeepsBrowser bool

	// opening lets Close wait for a browser that was given up on, which may be rented.
	opening  sync.WaitGroup
	drivers  shared[struct{}, *process]
	browsers shared[browser.Launch, *launched]
	hosts    shared[browser.Attach, *hosted]
}

// Open makes a browser context with no tab.
func (p *Pool) Open(ctx context.Context, options browser.Options) (*driver.Context, error) {
	type outcome struct {
		lease driver.Lease
		err   error
	}
	done := make(chan outcome)
	p.opening.Go(func() {
		var result outcome
		result.err = fault.Catch(func() (err error) {
			result.lease, err = p.acquire(ctx, &options)
			return err
		})
		select {
		case done <- result:
		case <-ctx.Done():
			if result.err == nil {
				_ = result.lease.Release()
			}
		}
	})
	select {
	case result := <-done:
		if result.err != nil {
			return nil, result.err
		}
		return driver.NewContext(result.lease, options, p.TempDir), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p *Pool) acquire(ctx context.Context, options *browser.Options) (lease driver.Lease, err error) {
	// The driver is never left, so it runs until Close.
	d, _, err := p.drivers.join(ctx, struct{}{}, func() (*process, error) { return startProcess(ctx, p.TempDir, p.Log) })
	if err != nil {
		return driver.Lease{}, err
	}
	if options.Attach.IsGuest() {
		return p.guestContext(ctx, d, options.Attach)
	}
	made, err := d.contextOptions(options)
	switch {
	case err != nil:
	case options.Attach.Route == browser.ViaServer:
		lease, err = d.remoteContext(ctx, options.Attach, made)
	case options.UserDataDir != "":
		lease, err = d.persistentContext(ctx, *options, made)
	default:
		lease, err = p.launchedContext(ctx, d, options.Launch, made)
	}
	lease.HasTouch = made.HasTouch != nil && *made.HasTouch
	return lease, err
}

// IsRunning says whether a new session would share a browser that runs already.
func (p *Pool) IsRunning(launch browser.Launch) bool {
	b, running := p.browsers.peek(launch)
	return running && b.isAlive()
}

// Retire keeps later sessions out of a running browser, which ends with the last session that it has.
func (p *Pool) Retire(launch browser.Launch) { p.browsers.retire(launch) }

// Close stops the driver, which stops its browsers.
func (p *Pool) Close() {
	p.opening.Wait()
	if d, started := p.drivers.peek(struct{}{}); started {
		p.drivers.retire(struct{}{})
		d.stop()
	}
}
