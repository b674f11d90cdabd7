package command

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/url"
	"strings"
	"time"

	"agent-browser/actions"
	"agent-browser/session"
)

// The first start may have to fetch the driver.
const startLimit = 3 * time.Minute

// Open loads a page, starting whatever is needed.
type Open struct {
	URL      string `arg:"" placeholder:"URL" json:"url" help:"A URL, localhost:3000, a /path or a local file."`
	Headed   bool   `json:"headed,omitempty" help:"Show the browser's window."`
	Headless bool   `json:"headless,omitempty" help:"Go back to no window."`
	New      bool   `short:"n" json:"new,omitempty" help:"Start a session with a generated name."`
	Width    int    `short:"W" placeholder:"PX" json:"width,omitempty" help:"Viewport width (default 1280)."`
	Height   int    `short:"H" placeholder:"PX" json:"height,omitempty" help:"Viewport height (default 720)."`
	Serving
	Reporting
	Common
}

// Check implements the dispatcher's check of usage.
func (o *Open) Check() error {
	switch {
	case o.Headed && o.Headless:
		return usage("--headed and --headless contradict each other").WithHint("give one")
	case o.New && o.Session != "":
		return usage("--new makes up a name, and --session gives one").WithHint("give one")
	case min(o.Width, o.Height) < 0 || max(o.Width, o.Height) > actions.LargestViewport:
		return usage("--width and --height must be from 1 to %d", actions.LargestViewport).WithHint("as in -W 1440 -H 900")
	}
	return actions.CheckURL(o.URL)
}

// Run implements Command.
func (o *Open) Run(ctx context.Context, c *Call) (result Result, err error) {
	generated := ""
	if o.New {
		generated = strings.ToLower(rand.Text()[:6])
		c.Session = generated
	}
	l, lost, done, err := c.host.claim(c.Session)
	if err != nil {
		return nil, err
	}
	defer done()
	c.live = l
	err = l.withTurn(ctx, func() error {
		address, err := c.runner().ResolveURL(o.URL)
		if err == nil {
			err = c.serve(ctx, o.Serving, address)
		}
		if err == nil {
			err = o.prepare(ctx, c)
		}
		if err != nil {
			return err
		}
		if lost != nil {
			c.view().Note(lost.Message)
		}
		c.beginSteps()
		outcome := c.runner().Open(ctx, address)
		outcome.Generated = generated
		result, err = c.report(ctx, nil, outcome, c.reportOptions(o.Reporting))
		return err
	})
	if lost := c.host.takeLoss(l); lost != nil && err != nil {
		return nil, lost
	}
	return result, err
}

// options are the flags over what the session has, or for a new one, over the settings.
func (o *Open) options(c *Call) session.Options {
	settings := c.Settings
	options := session.Options{
		Root: c.project().Root, Width: settings.ViewportWidth, Height: settings.ViewportHeight,
		Launch: session.Launch{Executable: settings.ExecutablePath, Headed: !settings.Headless},
	}
	if view := c.view(); view != nil {
		options = view.Options()
	}
	options.Width, options.Height = cmp.Or(o.Width, options.Width), cmp.Or(o.Height, options.Height)
	options.Launch.Headed = (options.Launch.Headed || o.Headed) && !o.Headless
	if !options.Launch.Headed {
		options.Launch.Display = ""
	} else if options.Launch.Display == "" {
		for _, name := range session.DisplayVariables {
			if value := c.Variable(name); value != "" {
				options.Launch.Display += name + "=" + value + "\n"
			}
		}
	}
	return options
}

// prepare gives the session a browser that suits the options.
func (o *Open) prepare(ctx context.Context, c *Call) error {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	options, old := o.options(c), c.view()
	switch {
	case old == nil:
		return c.start(ctx, options, nil)
	case old.Lost() != nil:
		lost := lostSession(c.Session, old.WhyEnded(), "")
		if err := c.start(ctx, options, nil); err != nil {
			return err
		}
		c.view().Note(lost.Message)
		return nil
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
	if c.live.idleLimit = 0; !options.Launch.Headed {
		c.live.idleLimit = time.Duration(c.Settings.IdleTimeout) * time.Millisecond
	}
	c.live.mu.Unlock()
	return c.host.adopt(c.live, s)
}

// replaceBrowser moves the session to a new browser context. The old one stays if the new one cannot start.
func (c *Call) replaceBrowser(ctx context.Context, options session.Options, note string) error {
	old := c.view()
	if _, err := old.Ready(ctx); err != nil {
		return err
	}
	login, err := old.Login(ctx)
	if err == nil {
		err = c.start(ctx, options, login)
	}
	if err != nil {
		return err
	}
	c.view().Secrets.Inherit(old.Secrets)
	c.view().Note(note + "; cookies and storage were carried over, but not other tabs")
	return nil
}

func isLocalApp(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && session.IsLoopback(parsed.Hostname())
}
