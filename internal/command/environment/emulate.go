// Package environment holds the commands that set the surroundings of a page: mocks, emulation, cookies and storage.
package environment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"agent-browser/actions"
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/browser/driver"
	"agent-browser/internal/browser/intercept"
	"agent-browser/internal/command"
	"agent-browser/internal/flow/export"
	"agent-browser/session"
	"agent-browser/wait"
)

const slowestCPU = 20

// Emulate changes what the session pretends. What is left out stays.
type Emulate struct {
	ColorScheme   string   `placeholder:"dark|light" json:"colorScheme,omitempty" help:"The preferred colour scheme."`
	ReducedMotion *bool    `negatable:"" json:"reducedMotion,omitempty" help:"Prefer less motion; --no-reduced-motion ends it."`
	Offline       *bool    `negatable:"" json:"offline,omitempty" help:"Cut the network; --no-offline ends it."`
	Geolocation   string   `placeholder:"LAT,LON" json:"geolocation,omitempty" help:"Set the location, and grant the permission."`
	Header        []string `sep:"none" placeholder:"'NAME: VALUE'" json:"header,omitempty" secret:"header" help:"Add this header to requests to the current page's origin."`
	Time          string   `placeholder:"TIME" json:"time,omitempty" help:"Set the date, as in 2030-01-31T09:00:00Z; it goes on ticking."`
	Grant         []string `placeholder:"NAME" json:"grant,omitempty" help:"Allow camera, microphone or notifications; the devices are fake."`
	CPU           *int     `name:"cpu" placeholder:"N" json:"cpu,omitempty" help:"Run N times slower; 1 ends it."`
	Network       string   `placeholder:"slow|fast" json:"network,omitempty" help:"A poor or a good mobile connection; normal ends it."`
	Media         string   `placeholder:"print|screen" json:"media,omitempty" help:"The CSS media type."`
	Hidden        *bool    `negatable:"" json:"hidden,omitempty" help:"Tell the page that its tab is in the background; --no-hidden ends it."`
	Passkeys      *bool    `negatable:"" json:"passkeys,omitempty" help:"Make and use passkeys with a virtual authenticator; --no-passkeys ends it."`
	Reset         bool     `json:"reset,omitempty" help:"Undo all earlier emulation."`
	command.Common
}

// place reads --geolocation, which may be empty.
func (e *Emulate) place() (*driver.Place, error) {
	if e.Geolocation == "" {
		return nil, nil
	}
	north, east, _ := strings.Cut(e.Geolocation, ",")
	latitude, bad := strconv.ParseFloat(strings.TrimSpace(north), 64)
	longitude, alsoBad := strconv.ParseFloat(strings.TrimSpace(east), 64)
	if onGlobe := math.Abs(latitude) <= 90 && math.Abs(longitude) <= 180; bad != nil || alsoBad != nil || !onGlobe {
		return nil, command.Usage("%s is not a latitude and longitude", text.Quote(e.Geolocation)).WithHint("as in --geolocation 52.52,13.40")
	}
	return &driver.Place{Latitude: latitude, Longitude: longitude}, nil
}

// moment reads --time, in a zone for a time that names none.
func (e *Emulate) moment(zone *time.Location) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if moment, err := time.ParseInLocation(layout, strings.Replace(e.Time, " ", "T", 1), zone); err == nil && moment.Year() > 1800 && moment.Year() < 2200 {
			return moment, nil
		}
	}
	return time.Time{}, command.Usage("%s is not a time between 1800 and 2200", text.Quote(e.Time)).WithHint("as in --time 2030-01-31T09:00:00Z")
}

// Check finds bad usage.
func (e *Emulate) Check() error {
	_, badPlace := e.place()
	_, badHeader := command.ParseHeaders(e.Header)
	_, badTime := e.moment(time.UTC)
	if e.Time == "" {
		badTime = nil
	}
	if e.CPU != nil && (*e.CPU < 1 || *e.CPU > slowestCPU) {
		return command.Usage("--cpu must be from 1 to %d", slowestCPU).WithHint("as in --cpu 4")
	}
	for _, permission := range e.Grant {
		if err := command.OneOf("--grant", permission, driver.Grants...); err != nil {
			return err
		}
	}
	return cmp.Or(
		command.OneOf("--color-scheme", e.ColorScheme, "dark", "light"), command.OneOf("--network", e.Network, "slow", "fast", "normal"),
		command.OneOf("--media", e.Media, "print", "screen"), badPlace, badHeader, badTime,
	)
}

type emulation struct {
	driver.Emulation
	Headers      map[string]string `json:"headers,omitempty"`
	HeaderOrigin string            `json:"headerOrigin,omitempty"`
	Time         string            `json:"time,omitempty"`
}

func (e *emulation) Text() string {
	var parts []string
	add := func(holds bool, part string) {
		if holds {
			parts = append(parts, part)
		}
	}
	add(e.ColorScheme != "", e.ColorScheme+" colour scheme")
	add(e.ReducedMotion, "reduced motion")
	add(e.Media != "", e.Media+" media")
	add(e.Hidden, "a hidden tab")
	add(e.CPU != 0, fmt.Sprintf("a CPU %d times slower", e.CPU))
	add(e.Network != "", "a "+e.Network+" mobile network")
	add(e.Offline, "offline")
	add(len(e.Granted) > 0, "permission for "+strings.Join(e.Granted, " and "))
	add(e.Passkeys, "passkeys")
	if e.Place != nil {
		parts = append(parts, fmt.Sprintf("at %v,%v", e.Place.Latitude, e.Place.Longitude))
	}
	for _, name := range slices.Sorted(maps.Keys(e.Headers)) {
		parts = append(parts, fmt.Sprintf("%s: %s to %s", name, e.Headers[name], e.HeaderOrigin))
	}
	add(e.Time != "", "time "+e.Time)
	return text.OneLine("emulating " + cmp.Or(strings.Join(parts, ", "), "nothing"))
}

func (e *Emulate) wanted(s *session.Session) (wanted emulation, err error) {
	if !e.Reset {
		headers := s.Browser.Requests.Headers()
		wanted = emulation{Emulation: s.Browser.Emulation(), Headers: headers.Values, HeaderOrigin: headers.Origin}
	}
	place, _ := e.place()
	wanted.ColorScheme, wanted.Place = cmp.Or(e.ColorScheme, wanted.ColorScheme), cmp.Or(place, wanted.Place)
	wanted.ReducedMotion, wanted.Offline = *cmp.Or(e.ReducedMotion, &wanted.ReducedMotion), *cmp.Or(e.Offline, &wanted.Offline)
	wanted.Hidden, wanted.Passkeys = *cmp.Or(e.Hidden, &wanted.Hidden), *cmp.Or(e.Passkeys, &wanted.Passkeys)
	wanted.CPU = unless(*cmp.Or(e.CPU, &wanted.CPU), 1)
	wanted.Network, wanted.Media = unless(cmp.Or(e.Network, wanted.Network), "normal"), unless(cmp.Or(e.Media, wanted.Media), "screen")
	wanted.Granted = slices.DeleteFunc(slices.Clone(driver.Grants), func(permission string) bool {
		return !slices.Contains(e.Grant, permission) && !slices.Contains(wanted.Granted, permission)
	})
	if e.Time != "" {
		zone, _ := time.LoadLocation(cmp.Or(s.Browser.Options().Identity.TimeZone, "Local")) // checked by open
		moment, _ := e.moment(zone)
		wanted.ClockShift = time.Until(moment)
	}
	if headers, _ := command.ParseHeaders(e.Header); len(headers) > 0 {
		origin := urls.Origin(s.LastURL())
		if origin == "" {
			return wanted, command.Usage("headers go to the current page's origin, and this page has none").WithHint("open the app first")
		}
		if origin == wanted.HeaderOrigin {
			maps.Copy(wanted.Headers, text.LowerKeys(headers))
		} else {
			wanted.Headers, wanted.HeaderOrigin = text.LowerKeys(headers), origin
		}
	}
	return wanted, nil
}

// unless turns the value that ends an emulation into the zero value.
func unless[T comparable](value, ending T) (zero T) {
	if value == ending {
		return zero
	}
	return value
}

// Duration implements command.Lasting.
func (*Emulate) Duration(timeout time.Duration) time.Duration { return actions.StepDuration(timeout) }

// Run implements the command.
func (e *Emulate) Run(ctx context.Context, c *command.Call) (*emulation, error) {
	s := c.Session()
	wanted, err := e.wanted(s)
	if err == nil {
		_, err = c.Runner().Change(ctx, "emulate", func(ctx context.Context, _ *session.Tab) (bool, error) {
			if err := s.Emulate(ctx, wanted.Emulation); err != nil {
				return false, err
			}
			if err := s.Browser.Requests.SetHeaders(ctx, intercept.Headers{Origin: wanted.HeaderOrigin, Values: wanted.Headers}); err != nil {
				return false, err
			}
			// Media queries tell their listeners at the next frame.
			_, err := wait.Settle(ctx, s, c.Limit, true, "")
			return false, err
		})
	}
	if err != nil {
		return nil, err
	}
	if wanted.ClockShift != 0 {
		wanted.Time = time.Now().Add(wanted.ClockShift).UTC().Format(time.RFC3339)
	}
	return &wanted, nil
}

// Export implements export.Line.
func (e *Emulate) Export(s *export.Spec) error {
	if e.Reset {
		return errors.New("set each value back instead of --reset")
	}
	if e.CPU != nil || e.Network != "" || e.Hidden != nil || e.Passkeys != nil && !*e.Passkeys || slices.ContainsFunc(e.Grant, func(name string) bool { return name != "notifications" }) {
		return fmt.Errorf("%w: --cpu, --network, --hidden, --no-passkeys, or a fake camera or microphone", export.ErrNoEqual)
	}
	if len(e.Grant) > 0 {
		s.Add("await context.grantPermissions(%s)", export.List(e.Grant))
	}
	if e.Passkeys != nil {
		s.Add("await context.credentials.install()")
	}
	if e.Media != "" {
		s.Add("await app.emulateMedia({ media: %s })", export.JS(e.Media))
	}
	if e.ColorScheme != "" {
		s.Add("await app.emulateMedia({ colorScheme: %s })", export.JS(e.ColorScheme))
	}
	if e.ReducedMotion != nil {
		s.Add("await app.emulateMedia({ reducedMotion: %s })", export.JS(map[bool]string{true: "reduce", false: "no-preference"}[*e.ReducedMotion]))
	}
	if e.Offline != nil {
		s.Add("await context.setOffline(%v)", *e.Offline)
	}
	if place, _ := e.place(); place != nil {
		s.Add(`await context.grantPermissions(["geolocation"])`)
		s.Add("await context.setGeolocation({ latitude: %v, longitude: %v })", place.Latitude, place.Longitude)
	}
	if headers, _ := command.ParseHeaders(e.Header); len(headers) > 0 {
		s.Add("await context.route(app.url(\"/**\"), (route) => route.fallback({ headers: { ...route.request().headers(), ...%s } }))", export.Object(headers))
	}
	if moment, err := e.moment(time.Local); err == nil {
		s.Add("await app.setTime(%s)", export.JS(moment.Format(time.RFC3339)))
	}
	return nil
}
