package launch

import (
	"maps"
	"slices"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser"
)

func unlessEmpty(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}

// contextOptions also fills in the size of a device.
func (d *process) contextOptions(options *browser.Options) (playwright.BrowserNewContextOptions, error) {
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
