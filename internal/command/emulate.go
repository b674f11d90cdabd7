package command

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"agent-browser/actions"
	"agent-browser/internal/base/text"
	"agent-browser/session"
	"agent-browser/wait"
)

// Emulate changes what the session pretends. What is left out stays.
type Emulate struct {
	ColorScheme   string   `placeholder:"dark|light" json:"colorScheme,omitempty" help:"The preferred colour scheme."`
	ReducedMotion *bool    `negatable:"" json:"reducedMotion,omitempty" help:"Prefer less motion; --no-reduced-motion ends it."`
	Offline       *bool    `negatable:"" json:"offline,omitempty" help:"Cut the network; --no-offline ends it."`
	Geolocation   string   `placeholder:"LAT,LON" json:"geolocation,omitempty" help:"Be there, and allow the page to know."`
	Header        []string `sep:"none" placeholder:"'NAME: VALUE'" json:"header,omitempty" replay:"header" help:"Send it to the current page's origin."`
	Time          string   `placeholder:"TIME" json:"time,omitempty" help:"Set the date, as in 2030-01-31T09:00:00Z; it goes on ticking."`
	Reset         bool     `json:"reset,omitempty" help:"End all that was set before."`
	Common
}

// Place reads --geolocation, which may be empty.
func (e *Emulate) Place() (*session.Place, error) {
	if e.Geolocation == "" {
		return nil, nil
	}
	north, east, _ := strings.Cut(e.Geolocation, ",")
	latitude, bad := strconv.ParseFloat(strings.TrimSpace(north), 64)
	longitude, alsoBad := strconv.ParseFloat(strings.TrimSpace(east), 64)
	if onGlobe := math.Abs(latitude) <= 90 && math.Abs(longitude) <= 180; bad != nil || alsoBad != nil || !onGlobe {
		return nil, usage("%s is not a place", text.Quote(e.Geolocation)).WithHint("as in --geolocation 52.52,13.40")
	}
	return &session.Place{Latitude: latitude, Longitude: longitude}, nil
}

// Moment reads --time, in a zone for a time that names none.
func (e *Emulate) Moment(zone *time.Location) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if moment, err := time.ParseInLocation(layout, strings.Replace(e.Time, " ", "T", 1), zone); err == nil && moment.Year() > 1800 && moment.Year() < 2200 {
			return moment, nil
		}
	}
	return time.Time{}, usage("%s is not a time between 1800 and 2200", text.Quote(e.Time)).WithHint("as in --time 2030-01-31T09:00:00Z")
}

// Headers reads --header.
func (e *Emulate) Headers() (map[string]string, error) { return parseHeaders(e.Header) }

// Check implements the dispatcher's check of usage.
func (e *Emulate) Check() error {
	_, badPlace := e.Place()
	_, badHeader := e.Headers()
	_, badTime := e.Moment(time.UTC)
	if e.Time == "" {
		badTime = nil
	}
	return cmp.Or(oneOf("--color-scheme", e.ColorScheme, []string{"dark", "light"}), badPlace, badHeader, badTime)
}

type emulation struct {
	session.Emulation
	Time string `json:"time,omitempty"`
}

func (e emulation) Text() string {
	var parts []string
	add := func(holds bool, part string) {
		if holds {
			parts = append(parts, part)
		}
	}
	add(e.ColorScheme != "", e.ColorScheme+" colour scheme")
	add(e.ReducedMotion, "reduced motion")
	add(e.Offline, "offline")
	if e.Place != nil {
		parts = append(parts, fmt.Sprintf("at %v,%v", e.Place.Latitude, e.Place.Longitude))
	}
	for _, name := range slices.Sorted(maps.Keys(e.Headers)) {
		parts = append(parts, fmt.Sprintf("%s: %s to %s", name, e.Headers[name], e.HeaderOrigin))
	}
	add(e.Time != "", "time "+e.Time)
	return text.OneLine("emulating " + cmp.Or(strings.Join(parts, ", "), "nothing"))
}

func (e *Emulate) wanted(view *session.Session) (wanted session.Emulation, err error) {
	if !e.Reset {
		wanted = view.Emulation()
	}
	place, _ := e.Place()
	wanted.ColorScheme, wanted.Place = cmp.Or(e.ColorScheme, wanted.ColorScheme), cmp.Or(place, wanted.Place)
	wanted.ReducedMotion, wanted.Offline = *cmp.Or(e.ReducedMotion, &wanted.ReducedMotion), *cmp.Or(e.Offline, &wanted.Offline)
	if e.Time != "" {
		zone, _ := time.LoadLocation(cmp.Or(view.Options().Identity.TimeZone, "Local")) // checked by open
		moment, _ := e.Moment(zone)
		wanted.ClockShift = time.Until(moment)
	}
	if headers, _ := e.Headers(); len(headers) > 0 {
		origin := session.OriginOf(view.LastURL())
		if origin == "" {
			return wanted, usage("headers go to the current page's origin, and this page has none").WithHint("open the app first")
		}
		if origin == wanted.HeaderOrigin {
			maps.Copy(wanted.Headers, headers)
		} else {
			wanted.Headers, wanted.HeaderOrigin = headers, origin
		}
	}
	return wanted, nil
}

// Run implements Command.
func (e *Emulate) Run(ctx context.Context, c *Call) (Result, error) {
	view := c.view()
	wanted, err := e.wanted(view.Session)
	if err == nil {
		_, err = c.runner().Change(ctx, "emulate", func(ctx context.Context, _ *session.Tab) error {
			if err := view.Emulate(ctx, wanted); err != nil {
				return err
			}
			// Media queries tell their listeners at the next frame.
			_, err := wait.Settle(ctx, view.Session, c.limit(actions.StepLimit), true, "")
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	c.record(e)
	result := emulation{Emulation: wanted}
	if result.Headers = c.maskHeaders(wanted.Headers); wanted.ClockShift != 0 {
		result.Time = time.Now().Add(wanted.ClockShift).UTC().Format(time.RFC3339)
	}
	return result, nil
}
