package session

import (
	"maps"
	"slices"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser/cloud"
)

// Options say what a session runs in, and how. They can be compared.
type Options struct {
	// Root is the project's folder.
	Root   string
	Launch Launch
	Attach Attach
	// UserDataDir is a browser profile that outlives the session.
	UserDataDir string
	// Width and Height are 0 for the device's own.
	Width, Height int
	Identity      Identity
}

// Identity is what a browser context is made with, and cannot change later.
type Identity struct {
	Device, Locale, TimeZone string
	// User and Password answer basic authentication at AuthOrigin, and nowhere else.
	User, Password, AuthOrigin string
}

// Suits says whether a running session can take on other options, or needs a new browser context for them.
func (o Options) Suits(other Options) bool {
	o.Width, o.Height = other.Width, other.Height
	return o == other
}

// Launch is all that a launched browser is fixed with. Sessions that agree on it share the browser.
type Launch struct {
	Executable string
	Headed     bool
	// Display holds the caller's variables for reaching a screen, a line each.
	Display string
}

// Route is a way to a browser that we do not launch.
type Route string

// The routes, named after their flags.
const (
	ViaCDP       Route = "cdp"
	ViaChrome    Route = "chrome"
	ViaExtension Route = "extension"
	ViaServer    Route = "connect"
	ViaCloud     Route = "cloud"
)

// Attach says how to reach a browser that we do not launch. It is zero for one that we do.
type Attach struct {
	Route Route
	// Endpoint is a port or a URL, or for ViaChrome the folder to look in.
	Endpoint string
	// Headers holds a "Name: value" to a line.
	Headers   string
	Cloud     cloud.Options
	KeepGrant bool
}

// IsGuest says whether the session shares a browser profile that is not its own.
func (a Attach) IsGuest() bool { return a.Route != "" && a.Route != ViaServer }

// Browser describes a running browser.
type Browser struct {
	// Source is the executable, or how the browser was attached.
	Source  string `json:"source"`
	Version string `json:"version"`
	// Sandbox is "on", or "off" and the reason. It is empty for a browser that we did not launch.
	Sandbox string `json:"sandbox,omitempty"`
}

func unlessEmpty(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}

// contextOptions also fills in the size of a device.
func (d *driver) contextOptions(options *Options) (playwright.BrowserNewContextOptions, error) {
	identity := options.Identity
	made := playwright.BrowserNewContextOptions{Locale: unlessEmpty(identity.Locale), TimezoneId: unlessEmpty(identity.TimeZone)}
	if identity.User != "" {
		made.HttpCredentials = &playwright.HttpCredentials{Username: identity.User, Password: identity.Password, Origin: &identity.AuthOrigin}
	}
	if identity.Device != "" {
		names := slices.Sorted(maps.Keys(d.Devices))
		at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, identity.Device) })
		if at < 0 {
			return made, fault.New(fault.Usage, "%s is not a known device", text.Quote(identity.Device)).
				WithHint("%s", text.DidYouMean(identity.Device, names, `Playwright's names work, such as "iPhone 15", "Pixel 7" and "iPad Mini"`))
		}
		device := d.Devices[names[at]]
		made.UserAgent, made.DeviceScaleFactor, made.IsMobile, made.HasTouch = &device.UserAgent, &device.DeviceScaleFactor, &device.IsMobile, &device.HasTouch
		if options.Width == 0 {
			options.Width = device.Viewport.Width
		}
		if options.Height == 0 {
			options.Height = device.Viewport.Height
		}
	}
	made.Viewport = &playwright.Size{Width: options.Width, Height: options.Height}
	return made, nil
}
