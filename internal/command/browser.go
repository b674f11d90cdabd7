package command

import (
	"context"
	"time"

	"agent-browser/session"
)

// The first start may have to fetch the driver, and a user may have to approve a connection.
const startLimit = 3 * time.Minute

// provideBrowser gives the session a browser that suits the options. A login always takes a new context.
func (c *Call) provideBrowser(ctx context.Context, options session.Options, login session.Login) error {
	ctx, cancel := context.WithTimeout(ctx, max(startLimit, c.timeout))
	defer cancel()
	old := c.view()
	switch {
	case old == nil:
		return c.start(ctx, options, login)
	case old.Lost() != nil:
		return c.startAnew(ctx, options, login, lostSession(c.Session, old.WhyEnded(), "").Message)
	case login != nil:
		if err := c.host.saveProfile(c.live, old); err != nil {
			return err
		}
		return c.startAnew(ctx, options, login, "the profile replaced the session's cookies, storage and tabs")
	case !old.Options().Suits(options):
		return c.replaceBrowser(ctx, options, "started a new browser for the changed options")
	case old.Options() == options:
		return nil
	}
	tab, err := old.Ready(ctx)
	if err != nil {
		return err
	}
	return tab.Resize(ctx, options.Width, options.Height)
}

func (c *Call) start(ctx context.Context, options session.Options, login session.Login) error {
	s, err := c.host.pool.Open(ctx, options, login)
	if err != nil {
		return err
	}
	c.live.mu.Lock()
	// A window that a person may be looking at is never closed for idleness.
	if c.live.idleLimit = 0; !options.Launch.Headed && (!options.Attach.IsGuest() || options.Attach.Route == session.ViaCloud) {
		c.live.idleLimit = time.Duration(c.Settings.IdleTimeout) * time.Millisecond
	}
	c.live.mu.Unlock()
	return c.host.adopt(c.live, s)
}

// startAnew replaces the session's browser context, and says so. The old one stays if the new one cannot start.
func (c *Call) startAnew(ctx context.Context, options session.Options, login session.Login, note string) error {
	old := c.view()
	// A profile folder serves one browser at a time.
	if dir := old.Options().UserDataDir; dir != "" && dir == options.UserDataDir {
		c.live.mu.Lock()
		c.live.view = nil
		c.live.mu.Unlock()
		if err := old.Close(); err != nil {
			return err
		}
	}
	if err := c.start(ctx, options, login); err != nil {
		return err
	}
	c.view().Secrets.Inherit(old.Secrets)
	c.view().Note(note)
	return nil
}

// replaceBrowser is startAnew with the present login, unless that would mix it with a browser profile that is not ours.
func (c *Call) replaceBrowser(ctx context.Context, options session.Options, note string) error {
	old := c.view()
	was := old.Options()
	if options.Attach.IsGuest() || was.Attach.IsGuest() || options.UserDataDir != "" && options.UserDataDir != was.UserDataDir {
		return c.startAnew(ctx, options, nil, note+"; it has its own cookies and storage")
	}
	if _, err := old.Ready(ctx); err != nil {
		return err
	}
	login, err := old.Login(ctx)
	if err != nil {
		return err
	}
	return c.startAnew(ctx, options, login, note+"; cookies and storage were carried over, but not other tabs, mocks or emulation")
}
