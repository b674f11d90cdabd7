package driver

import (
	"context"
	"slices"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/chromium"
	"agent-browser/internal/page"
)

// Grants are the permissions that an Emulation can hold.
var Grants = []string{"camera", "microphone", "notifications"}

// bind names the context on our own connection, and lets its pages copy, which a headless shell would refuse.
func (c *Context) bind(ctx context.Context, own chromium.BrowserContext) error {
	var known bool
	if c.locked(func() { known, c.own = c.own != nil, &own }); known {
		return nil
	}
	if c.Requests.Bind(own); c.Guest() != nil {
		return nil
	}
	return c.permit(ctx, "clipboard-write", true)
}

func (c *Context) ownContext() (own *chromium.BrowserContext) {
	c.locked(func() { own = c.own })
	return own
}

func (c *Context) permit(ctx context.Context, permission string, granted bool) error {
	options := c.Options()
	switch {
	case c.Guest() != nil:
		return fault.New(fault.Unsupported, "%s: the permission for %s would affect the user's tabs", browser.GuestRefusal, permission).WithHint("for that, use a session that launches its own browser")
	case options.Attach.Route != "" && (permission == "camera" || permission == "microphone"):
		return fault.New(fault.Unsupported, "a remote browser has no fake %s", permission).WithHint("for that, use a session that launches its own browser")
	}
	return c.ownContext().Permit(ctx, permission, granted, options.UserDataDir != "")
}

func (c *Context) grant(ctx context.Context, old, wanted []string) error {
	for _, permission := range Grants {
		if granted := slices.Contains(wanted, permission); granted != slices.Contains(old, permission) {
			if err := c.permit(ctx, permission, granted); err != nil {
				return err
			}
		}
	}
	return nil
}

// captureScript refuses what was not granted, since a headless browser of ours is launched to accept every request for a device.
func (c *Context) captureScript(granted []string) string {
	if options := c.Options(); options.Attach.Route != "" || options.Launch.Headed {
		return ""
	}
	var refused []string
	for permission, kind := range map[string]string{"camera": "video", "microphone": "audio"} {
		if !slices.Contains(granted, permission) {
			refused = append(refused, kind)
		}
	}
	return page.CaptureScript(refused)
}

// pretenceScript does the part of an emulation that the browser cannot do.
func (c *Context) pretenceScript(e Emulation) string {
	return c.captureScript(e.Granted) + page.PretenceScript(page.Pretence{Hidden: e.Hidden, Notifies: slices.Contains(e.Granted, "notifications")})
}
