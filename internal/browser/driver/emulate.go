package driver

import (
	"context"
	"slices"
	"time"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/page"
)

// Emulation is what the context pretends. The zero value pretends nothing.
type Emulation struct {
	ColorScheme   string        `json:"colorScheme,omitempty"`
	ReducedMotion bool          `json:"reducedMotion,omitempty"`
	Offline       bool          `json:"offline,omitempty"`
	Place         *Place        `json:"geolocation,omitempty"`
	ClockShift    time.Duration `json:"-"`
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
	changes := []struct {
		differs bool
		apply   func() error
		keep    func(*Emulation)
	}{
		{wanted.Place != old.Place, func() error { return c.locate(wanted.Place) }, func(e *Emulation) { e.Place = wanted.Place }},
		{wanted.Offline != old.Offline, func() error { return c.lease.Playwright.SetOffline(wanted.Offline) }, func(e *Emulation) { e.Offline = wanted.Offline }},
		{wanted.ClockShift != old.ClockShift, func() error { return c.shiftClock(wanted.ClockShift, pages) }, func(e *Emulation) { e.ClockShift = wanted.ClockShift }},
		{
			wanted.ColorScheme != old.ColorScheme || wanted.ReducedMotion != old.ReducedMotion, func() error { return wanted.applyMedia(pages...) },
			func(e *Emulation) { e.ColorScheme, e.ReducedMotion = wanted.ColorScheme, wanted.ReducedMotion },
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

// InheritEmulation gives a new tab the part of the emulation that Playwright keeps for each tab.
func (p Page) InheritEmulation() error {
	if emulation := p.context.Emulation(); emulation.ColorScheme != "" || emulation.ReducedMotion {
		return emulation.applyMedia(p)
	}
	return nil
}

func (e Emulation) applyMedia(pages ...Page) error {
	options := playwright.PageEmulateMediaOptions{ColorScheme: playwright.ColorSchemeNoOverride, ReducedMotion: playwright.ReducedMotionNoOverride}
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

func (c *Context) locate(place *Place) error {
	pw := c.lease.Playwright
	if place == nil {
		return pw.SetGeolocation(nil)
	}
	if err := pw.GrantPermissions([]string{"geolocation"}); err != nil {
		return err
	}
	return pw.SetGeolocation(&playwright.Geolocation{Latitude: place.Latitude, Longitude: place.Longitude})
}

func (c *Context) shiftClock(by time.Duration, pages []Page) error {
	script := page.ClockScript(by)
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
