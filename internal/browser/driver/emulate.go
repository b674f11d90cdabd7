package driver

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/parallel"
	"agent-browser/internal/browser/cdp"
	"agent-browser/internal/browser/chromium"
	"agent-browser/internal/page"
)

// Emulation is what the context pretends. The zero value pretends nothing.
type Emulation struct {
	ColorScheme   string        `json:"colorScheme,omitempty"`
	ReducedMotion bool          `json:"reducedMotion,omitempty"`
	Offline       bool          `json:"offline,omitempty"`
	Place         *Place        `json:"geolocation,omitempty"`
	ClockShift    time.Duration `json:"-"`
	// Granted holds some of Grants.
	Granted []string `json:"granted,omitempty"`
	// CPU is how many times slower the page runs.
	CPU int `json:"cpu,omitempty"`
	// Network names one of the links.
	Network  string `json:"network,omitempty"`
	Media    string `json:"media,omitempty"`
	Hidden   bool   `json:"hidden,omitempty"`
	Passkeys bool   `json:"passkeys,omitempty"`
}

// links are the slower connections by name: a poor mobile one and a good one.
var links = map[string]chromium.Link{
	"slow": {LatencyMS: 560, Down: 180_000, Up: 85_000},
	"fast": {LatencyMS: 165, Down: 1_000_000, Up: 170_000},
}

// Place is a point on the globe.
type Place struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
}

// Emulation is what is in force.
func (c *Context) Emulation() (emulation Emulation) {
	c.locked(func() { emulation = c.emulation })
	return emulation
}

// Emulate changes what differs, in the pages and in those that open later.
func (c *Context) Emulate(ctx context.Context, wanted Emulation, pages []Page) error {
	old := c.Emulation()
	inTabs := func(apply func(*chromium.Target) error) func() error {
		return func() error {
			return errors.Join(parallel.Each(c.ownContext().Tabs(), func(_ int, tab *chromium.Target) error { return apply(tab) })...)
		}
	}
	regranted := !slices.Equal(wanted.Granted, old.Granted)
	changes := []struct {
		differs bool
		apply   func() error
		keep    func(*Emulation)
	}{
		{wanted.Place != old.Place, func() error { return c.locate(ctx, wanted.Place) }, func(e *Emulation) { e.Place = wanted.Place }},
		{wanted.Offline != old.Offline, func() error { return c.lease.Playwright.SetOffline(wanted.Offline) }, func(e *Emulation) { e.Offline = wanted.Offline }},
		{wanted.ClockShift != old.ClockShift, func() error { return c.runEverywhere(page.ClockScript(wanted.ClockShift), pages) }, func(e *Emulation) { e.ClockShift = wanted.ClockShift }},
		{
			wanted.ColorScheme != old.ColorScheme || wanted.ReducedMotion != old.ReducedMotion || wanted.Media != old.Media, func() error { return wanted.applyMedia(pages...) },
			func(e *Emulation) { e.ColorScheme, e.ReducedMotion = wanted.ColorScheme, wanted.ReducedMotion },
		},
		{wanted.Media != old.Media, inTabs(func(tab *chromium.Target) error { return tab.KeepMediaType(ctx, wanted.Media) }), func(e *Emulation) { e.Media = wanted.Media }},
		{regranted, func() error { return c.grant(ctx, old.Granted, wanted.Granted) }, func(e *Emulation) { e.Granted = wanted.Granted }},
		{
			regranted || wanted.Hidden != old.Hidden, func() error { return c.runEverywhere(c.pretenceScript(wanted), pages) },
			func(e *Emulation) { e.Hidden = wanted.Hidden },
		},
		{wanted.CPU != old.CPU, inTabs(func(tab *chromium.Target) error { return tab.SlowCPU(ctx, max(wanted.CPU, 1)) }), func(e *Emulation) { e.CPU = wanted.CPU }},
		{
			wanted.Network != old.Network || wanted.Network != "" && wanted.Offline != old.Offline,
			inTabs(func(tab *chromium.Target) error { return tab.Throttle(ctx, links[wanted.Network], wanted.Offline) }), func(e *Emulation) { e.Network = wanted.Network },
		},
		{
			wanted.Passkeys != old.Passkeys, inTabs(func(tab *chromium.Target) error {
				if wanted.Passkeys {
					return tab.AddAuthenticator(ctx, nil)
				}
				return tab.RemoveAuthenticator(ctx)
			}), func(e *Emulation) { e.Passkeys = wanted.Passkeys },
		},
	}
	for _, change := range changes {
		if !change.differs {
			continue
		}
		if err := c.do(ctx, change.apply); err != nil {
			return err
		}
		c.locked(func() { change.keep(&c.emulation) })
	}
	return nil
}

// InheritEmulation gives a new tab the part of the emulation that is kept for each tab.
func (p Page) InheritEmulation(ctx context.Context, tab *chromium.Target) (err error) {
	e := p.context.Emulation()
	if e.ColorScheme != "" || e.ReducedMotion || e.Media != "" {
		err = e.applyMedia(p)
	}
	if err == nil && e.Media != "" {
		err = tab.KeepMediaType(ctx, e.Media)
	}
	if err == nil && e.CPU != 0 {
		err = tab.SlowCPU(ctx, e.CPU)
	}
	if err == nil && e.Network != "" {
		err = tab.Throttle(ctx, links[e.Network], e.Offline)
	}
	if err == nil && e.Passkeys {
		err = tab.AddAuthenticator(ctx, passkeysOf(ctx, tab.BrowserContext().Tabs()))
	}
	return err
}

// passkeysOf gathers the passkeys of all the tabs, since an authenticator serves only one. Of several copies, the most used is kept.
func passkeysOf(ctx context.Context, tabs []*chromium.Target) []chromium.Passkey {
	type summary struct {
		CredentialID string
		SignCount    int
	}
	latest := map[string]chromium.Passkey{}
	for _, tab := range tabs {
		passkeys, _ := tab.Passkeys(ctx) // a tab that has gone holds none
		for _, passkey := range passkeys {
			if about := cdp.Decode[summary](passkey); about.SignCount >= cdp.Decode[summary](latest[about.CredentialID]).SignCount {
				latest[about.CredentialID] = passkey
			}
		}
	}
	return slices.Collect(maps.Values(latest))
}

func (e Emulation) applyMedia(pages ...Page) error {
	options := playwright.PageEmulateMediaOptions{ColorScheme: playwright.ColorSchemeNoOverride, ReducedMotion: playwright.ReducedMotionNoOverride, Media: playwright.MediaNoOverride}
	if e.Media != "" {
		options.Media = new(playwright.Media(e.Media))
	}
	if e.ColorScheme != "" {
		options.ColorScheme = new(playwright.ColorScheme(e.ColorScheme))
	}
	if e.ReducedMotion {
		options.ReducedMotion = playwright.ReducedMotionReduce
	}
	for _, p := range pages {
		if err := p.page.EmulateMedia(options); err != nil {
			return err
		}
	}
	return nil
}

func (c *Context) locate(ctx context.Context, place *Place) error {
	pw := c.lease.Playwright
	if place == nil {
		return pw.SetGeolocation(nil)
	}
	if err := c.permit(ctx, "geolocation", true); err != nil {
		return err
	}
	return pw.SetGeolocation(&playwright.Geolocation{Latitude: place.Latitude, Longitude: place.Longitude})
}

// runEverywhere runs a script in every document, present and future.
func (c *Context) runEverywhere(script string, pages []Page) error {
	if err := c.lease.Playwright.AddInitScript(playwright.Script{Content: &script}); err != nil {
		return err
	}
	for _, p := range pages {
		for _, frame := range slices.Clone(p.page.Frames()) {
			if _, err := frame.Evaluate(script); err != nil && frame == p.page.MainFrame() {
				return err
			}
		}
	}
	return nil
}
