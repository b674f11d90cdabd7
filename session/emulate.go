package session

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/page"
)

// Emulation is what the session pretends. The zero value pretends nothing.
type Emulation struct {
	ColorScheme   string `json:"colorScheme,omitempty"`
	ReducedMotion bool   `json:"reducedMotion,omitempty"`
	Offline       bool   `json:"offline,omitempty"`
	Place         *Place `json:"geolocation,omitempty"`
	// Headers are sent to HeaderOrigin alone, since they often hold a token.
	Headers      map[string]string `json:"headers,omitempty"`
	HeaderOrigin string            `json:"headerOrigin,omitempty"`
	ClockShift   time.Duration     `json:"-"`
}

// Place is a point on the globe.
type Place struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
}

// Emulation is what is in force.
func (s *Session) Emulation() Emulation {
	s.mu.Lock()
	defer s.mu.Unlock()
	emulation := s.emulation
	emulation.Headers = maps.Clone(emulation.Headers)
	return emulation
}

// Emulate changes what differs, in every tab and in those that open later.
func (s *Session) Emulate(ctx context.Context, wanted Emulation) error {
	old, browser := s.Emulation(), s.lease.context
	changes := []struct {
		differs bool
		apply   func() error
		keep    func(*Emulation)
	}{
		{wanted.Place != old.Place, func() error { return s.locate(wanted.Place) }, func(e *Emulation) { e.Place = wanted.Place }},
		{wanted.Offline != old.Offline, func() error { return browser.SetOffline(wanted.Offline) }, func(e *Emulation) { e.Offline = wanted.Offline }},
		{wanted.ClockShift != old.ClockShift, func() error { return s.shiftClock(wanted.ClockShift) }, func(e *Emulation) { e.ClockShift = wanted.ClockShift }},
		{
			wanted.HeaderOrigin != old.HeaderOrigin || !maps.Equal(wanted.Headers, old.Headers), func() error { return s.routeHeaders(old.HeaderOrigin, wanted.HeaderOrigin) },
			func(e *Emulation) { e.Headers, e.HeaderOrigin = wanted.Headers, wanted.HeaderOrigin },
		},
		{
			wanted.ColorScheme != old.ColorScheme || wanted.ReducedMotion != old.ReducedMotion, func() error { return s.eachPage(wanted.applyMedia) },
			func(e *Emulation) { e.ColorScheme, e.ReducedMotion = wanted.ColorScheme, wanted.ReducedMotion },
		},
	}
	for _, change := range changes {
		if !change.differs {
			continue
		}
		s.wakeDriver(ctx)
		if err := s.do(ctx, change.apply); err != nil {
			return err
		}
		s.update(func() { change.keep(&s.emulation) })
	}
	return nil
}

func (s *Session) eachPage(apply func(playwright.Page) error) error {
	for _, tab := range s.Tabs() {
		if err := apply(tab.Tab.page); err != nil {
			return err
		}
	}
	return nil
}

func (e Emulation) applyMedia(p playwright.Page) error {
	options := playwright.PageEmulateMediaOptions{ColorScheme: playwright.ColorSchemeNoOverride, ReducedMotion: playwright.ReducedMotionNoOverride}
	if e.ColorScheme != "" {
		options.ColorScheme = new(playwright.ColorScheme(e.ColorScheme))
	}
	if e.ReducedMotion {
		options.ReducedMotion = playwright.ReducedMotionReduce
	}
	return p.EmulateMedia(options)
}

func (s *Session) locate(place *Place) error {
	browser := s.lease.context
	if place == nil {
		return browser.SetGeolocation(nil)
	}
	if err := browser.GrantPermissions([]string{"geolocation"}); err != nil {
		return err
	}
	return browser.SetGeolocation(&playwright.Geolocation{Latitude: place.Latitude, Longitude: place.Longitude})
}

func (s *Session) shiftClock(by time.Duration) error {
	script := page.ClockScript(by)
	if err := s.lease.context.AddInitScript(playwright.Script{Content: &script}); err != nil {
		return err
	}
	return s.eachPage(func(p playwright.Page) error {
		for _, frame := range slices.Clone(p.Frames()) {
			if _, err := frame.Evaluate(script); err != nil && frame == p.MainFrame() {
				return err
			}
		}
		return nil
	})
}

func originPattern(origin string) *regexp.Regexp {
	return regexp.MustCompile("^" + regexp.QuoteMeta(origin) + "/")
}

func (s *Session) routeHeaders(old, origin string) error {
	if old != "" {
		if err := s.lease.context.Unroute(originPattern(old)); err != nil {
			return err
		}
	}
	if origin == "" {
		return nil
	}
	return s.lease.context.Route(originPattern(origin), func(route playwright.Route) {
		_ = guard(func() error { // a request that is cancelled meanwhile needs no headers
			headers := maps.Clone(route.Request().Headers())
			for name, value := range s.Emulation().Headers {
				headers[strings.ToLower(name)] = value
			}
			return route.Fallback(playwright.RouteFallbackOptions{Headers: headers})
		})
	})
}
