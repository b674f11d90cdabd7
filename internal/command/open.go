package command

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // time zones are checked on systems that have no list of them too

	"agent-browser/actions"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/internal/flow/format"
	"agent-browser/session"
)

var localePattern = lazy.Regexp(`^[a-zA-Z]{2,3}(-\w{2,8})*$`)

// Open loads a page, starting whatever is needed.
type Open struct {
	URL         string `arg:"" placeholder:"URL" json:"url" help:"A URL, localhost:3000, a /path or a local file."`
	Headed      bool   `json:"headed,omitempty" replay:"-" help:"Show the browser's window."`
	Headless    bool   `json:"headless,omitempty" replay:"-" help:"Go back to a browser of our own, with no window."`
	New         bool   `short:"n" json:"new,omitempty" replay:"-" help:"Start a session with a generated name."`
	Width       int    `short:"W" placeholder:"PX" json:"width,omitempty" help:"Viewport width (default 1280)."`
	Height      int    `short:"H" placeholder:"PX" json:"height,omitempty" help:"Viewport height (default 720)."`
	Device      string `placeholder:"NAME" json:"device,omitempty" help:"Such as \"iPhone 15\"; none goes back to the desktop."`
	Locale      string `placeholder:"TAG" json:"locale,omitempty" help:"Such as de-DE."`
	Timezone    string `placeholder:"ZONE" json:"timezone,omitempty" help:"Such as Europe/Berlin."`
	Auth        string `placeholder:"USER:PASSWORD" json:"auth,omitempty" replay:"secret" help:"Basic authentication, for this origin alone."`
	Profile     string `short:"p" placeholder:"NAME" json:"profile,omitempty" help:"Start from a saved login."`
	SaveProfile bool   `json:"saveProfile,omitempty" replay:"-" help:"Write the login back when the session closes."`
	UserDataDir string `placeholder:"DIR" json:"userDataDir,omitempty" replay:"-" help:"A browser profile folder that outlives the session."`
	Serving     `replay:"-"`
	Attaching   `replay:"-"`
	Reporting   `replay:"-"`
	Common
}

// Check implements the dispatcher's check of usage.
func (o *Open) Check() error {
	_, unknownZone := time.LoadLocation(o.Timezone)
	switch {
	case o.Headed && o.Headless:
		return usage("--headed and --headless contradict each other").WithHint("give one")
	case o.New && o.Session != "":
		return usage("--new makes up a name, and --session gives one").WithHint("give one")
	case min(o.Width, o.Height) < 0 || max(o.Width, o.Height) > actions.LargestViewport:
		return usage("--width and --height must be from 1 to %d", actions.LargestViewport).WithHint("as in -W 1440 -H 900")
	case o.Auth != "" && strings.Index(o.Auth, ":") < 1 && !strings.HasPrefix(o.Auth, format.VariableStart):
		return usage("--auth needs a user and a password").WithHint("write it as --auth USER:PASSWORD")
	case o.Locale != "" && !localePattern().MatchString(o.Locale):
		return usage("%s is not a locale", text.Quote(o.Locale)).WithHint("as in --locale de-DE")
	case unknownZone != nil || o.Timezone == "Local":
		return usage("%s is not a time zone", text.Quote(o.Timezone)).WithHint("as in --timezone Europe/Berlin")
	case o.Profile != "":
		if err := files.CheckName("profile", o.Profile); err != nil {
			return err
		}
	}
	return cmp.Or(o.check(), actions.CheckURL(o.URL))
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
		address, err := o.prepare(ctx, c)
		if err != nil {
			return err
		}
		if lost != nil {
			c.view().Note(lost.Message)
		}
		c.pointToNotes(address)
		c.beginSteps()
		outcome := c.runner().Open(ctx, address)
		if outcome.Generated = generated; outcome.Failure == nil {
			replayed := *o
			replayed.URL = address
			c.record(&replayed)
		}
		result, err = c.report(ctx, nil, outcome, c.reportOptions(o.Reporting))
		return err
	})
	if lost := c.host.takeLoss(l); lost != nil && err != nil {
		return nil, lost
	}
	return result, err
}

// prepare finds every mistake, and then starts the dev server and the browser.
func (o *Open) prepare(ctx context.Context, c *Call) (address string, err error) {
	if address, err = c.runner().ResolveURL(o.URL); err != nil {
		return "", err
	}
	options, err := o.options(c, address)
	if err != nil {
		return "", err
	}
	login, err := o.login(c, options)
	if err == nil {
		err = c.serve(ctx, o.Serving, address)
	}
	if err == nil {
		err = c.provideBrowser(ctx, options, login)
	}
	if err != nil {
		return "", err
	}
	c.view().Secrets.Remember(options.Identity.Password)
	c.live.mu.Lock()
	defer c.live.mu.Unlock()
	if o.Profile != "" && o.Profile != c.live.profile {
		c.live.profile, c.live.saveBack = o.Profile, false
	}
	c.live.saveBack = c.live.saveBack || o.SaveProfile
	return address, nil
}

// options are the flags over what the session has, or for a new one, over the settings.
func (o *Open) options(c *Call, address string) (options session.Options, err error) {
	settings := c.Settings
	options = session.Options{
		Root: c.project().Root, Width: settings.ViewportWidth, Height: settings.ViewportHeight, UserDataDir: settings.UserDataDir,
		Launch: session.Launch{Executable: settings.ExecutablePath, Headed: !settings.Headless}, Attach: c.host.Attach,
	}
	if view := c.view(); view != nil {
		options = view.Options()
	}
	identity := &options.Identity
	if o.Device == "none" {
		identity.Device, options.Width, options.Height = "", settings.ViewportWidth, settings.ViewportHeight
	} else if o.Device != "" && o.Device != identity.Device {
		identity.Device, options.Width, options.Height = o.Device, 0, 0
	}
	options.Width, options.Height = cmp.Or(o.Width, options.Width), cmp.Or(o.Height, options.Height)
	identity.Locale, identity.TimeZone = cmp.Or(o.Locale, identity.Locale), cmp.Or(o.Timezone, identity.TimeZone)
	if o.Auth != "" {
		identity.User, identity.Password, _ = strings.Cut(o.Auth, ":")
		identity.AuthOrigin = session.OriginOf(address)
	}
	if o.UserDataDir != "" {
		options.UserDataDir = home.Resolve(c.Dir, o.UserDataDir)
	}
	if o.Headless {
		options.Attach = session.Attach{}
	}
	if options.Attach, err = o.attach(c, options); err != nil {
		return options, err
	}
	options.Launch.Headed = (options.Launch.Headed || o.Headed) && !o.Headless
	if options.Attach.Route != "" {
		options.Launch, options.UserDataDir = session.Launch{Executable: options.Launch.Executable}, ""
	}
	if !options.Launch.Headed {
		options.Launch.Display = ""
	} else if options.Launch.Display == "" {
		for _, name := range session.DisplayVariables {
			if value := c.Variable(name); value != "" {
				options.Launch.Display += name + "=" + value + "\n"
			}
		}
	}
	return options, o.checkRoute(options, address)
}

func isLocalApp(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && session.IsLoopback(parsed.Hostname())
}

// pointToNotes names what an agent wrote down about an app, when a session first opens its host.
func (c *Call) pointToNotes(address string) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || slices.Contains(c.live.hosts, parsed.Host) {
		return
	}
	c.live.hosts = append(c.live.hosts, parsed.Host)
	// Windows allows no colon in a name.
	for _, name := range []string{parsed.Host, strings.ReplaceAll(parsed.Host, ":", "_"), parsed.Hostname()} {
		path := filepath.Join(c.project().DataDir(), "notes", name+".md")
		if _, err := os.Stat(path); err == nil {
			c.view().Note("read the notes on this app in " + c.shownPath(path))
			return
		}
	}
}

// shownPath is a path as the caller would type it.
func (c *Call) shownPath(path string) string {
	if relative, err := filepath.Rel(c.Dir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}
