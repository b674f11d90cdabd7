// Package loop holds the commands that an agent repeats: open, act, wait, expect and state.
package loop

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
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
	"agent-browser/internal/base/urls"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/launch"
	"agent-browser/internal/command"
	"agent-browser/internal/flow/export"
	"agent-browser/internal/flow/format"
	"agent-browser/internal/flow/recording"
	"agent-browser/internal/host"
	"agent-browser/internal/profile"
	"agent-browser/internal/report"
)

var localePattern = lazy.Regexp(`^[a-zA-Z]{2,3}(-\w{2,8})*$`)

// Open loads a page, starting whatever is needed.
type Open struct {
	URL               string `arg:"" placeholder:"URL" json:"url" help:"A URL, localhost:3000, a /path or a local file."`
	Headed            bool   `json:"headed,omitempty" replay:"-" help:"Show the browser's window."`
	Headless          bool   `json:"headless,omitempty" replay:"-" help:"Switch back to a headless browser."`
	New               bool   `short:"n" json:"new,omitempty" replay:"-" help:"Start a session with a generated name."`
	Width             int    `short:"W" placeholder:"PX" json:"width,omitempty" help:"Viewport width (default 1280)."`
	Height            int    `short:"H" placeholder:"PX" json:"height,omitempty" help:"Viewport height (default 720)."`
	Device            string `placeholder:"NAME" json:"device,omitempty" help:"Such as \"iPhone 15\"; none goes back to the desktop."`
	Locale            string `placeholder:"TAG" json:"locale,omitempty" help:"Such as de-DE."`
	Timezone          string `placeholder:"ZONE" json:"timezone,omitempty" help:"Such as Europe/Berlin."`
	Auth              string `placeholder:"USER:PASSWORD" json:"auth,omitempty" secret:"login" help:"Basic authentication, for this origin alone."`
	Profile           string `short:"p" placeholder:"NAME" json:"profile,omitempty" help:"Start from a saved login."`
	SaveProfile       bool   `json:"saveProfile,omitempty" replay:"-" help:"Write the login back when the session closes."`
	UserDataDir       string `placeholder:"DIR" json:"userDataDir,omitempty" replay:"-" help:"A browser profile folder that outlives the session."`
	Serving           `replay:"-"`
	Attaching         `replay:"-"`
	Measuring         `replay:"-"`
	command.Reporting `replay:"-"`
	command.Common
}

// Check finds bad usage.
func (o *Open) Check() error {
	_, unknownZone := time.LoadLocation(o.Timezone)
	switch {
	case o.Headed && o.Headless:
		return command.Usage("--headed and --headless contradict each other").WithHint("give one")
	case o.New && o.Session != "":
		return command.Usage("--new and --session cannot be used together").WithHint("give one")
	case min(o.Width, o.Height) < 0 || max(o.Width, o.Height) > actions.LargestViewport:
		return command.Usage("--width and --height must be from 1 to %d", actions.LargestViewport).WithHint("as in -W 1440 -H 900")
	case o.Auth != "" && strings.Index(o.Auth, ":") < 1 && !strings.HasPrefix(o.Auth, format.VariableStart):
		return command.Usage("--auth needs a user and a password").WithHint("write it as --auth USER:PASSWORD")
	case o.Locale != "" && !localePattern().MatchString(o.Locale):
		return command.Usage("%s is not a locale", text.Quote(o.Locale)).WithHint("as in --locale de-DE")
	case unknownZone != nil || o.Timezone == "Local":
		return command.Usage("%s is not a time zone", text.Quote(o.Timezone)).WithHint("as in --timezone Europe/Berlin")
	case o.Profile != "":
		if err := files.CheckName("profile", o.Profile); err != nil {
			return err
		}
	}
	return cmp.Or(o.check(), urls.Check(o.URL))
}

// SessionName implements command.NamesSession.
func (o *Open) SessionName() string {
	if !o.New {
		return ""
	}
	return strings.ToLower(rand.Text()[:6])
}

// Duration implements command.Lasting.
func (o *Open) Duration(timeout time.Duration) time.Duration {
	return cmp.Or(timeout, ServeLimit) + host.StartLimit + actions.StepDuration(timeout) + o.extraTime()
}

// Perform implements command.Reporter.
func (o *Open) Perform(ctx context.Context, c *command.Call) (outcome report.Outcome, err error) {
	before := c.View()
	if o.URL, err = c.Paths().Resolve(o.URL); err == nil {
		err = o.prepare(ctx, c)
	}
	if err != nil || c.InFlow.StartsOnly {
		return outcome, err
	}
	// A flag that a flow leaves out, such as --headed, has cost the session its mocks and tabs.
	if before != nil && before != c.View() && o.Profile == "" && before.Session.Browser.Options().Identity == c.Session().Browser.Options().Identity {
		c.Slot.Recording.Add(recording.Line{Command: "restart"})
	}
	pointToNotes(c, o.URL)
	c.Slot.MarkSteps(c.Dir)
	outcome = o.measure(ctx, c, func(ctx context.Context) report.Outcome { return c.Runner().Open(ctx, o.URL) })
	if o.New {
		outcome.Generated = c.SessionName
	}
	return outcome, nil
}

// prepare finds every mistake, and then starts the dev server and the browser.
func (o *Open) prepare(ctx context.Context, c *command.Call) (err error) {
	start := c.Start()
	if start.Options, err = o.options(c, o.URL); err != nil {
		return err
	}
	if start.Login, err = o.login(c, start.Options); err != nil {
		return err
	}
	if err := o.serve(ctx, c, o.URL); err != nil {
		return err
	}
	c.Slot.Trust(ctx, &start, o.URL)
	if err := c.Slot.Provide(ctx, start); err != nil {
		return err
	}
	c.Slot.LinkProfile(o.Profile, start.Login, o.SaveProfile)
	return nil
}

// login is what a new context is to start from, or nil to keep or carry over what the session has.
func (o *Open) login(c *command.Call, options browser.Options) (*profile.Login, error) {
	current, savesBack := c.Slot.Profile()
	switch profiles := c.Host.Profiles(); {
	case c.InFlow.Login != nil && o.Profile == "":
		return c.InFlow.Login, nil
	case o.SaveProfile && o.Profile+current == "":
		return nil, command.Usage("--save-profile needs a profile to save to").WithHint("add --profile NAME")
	case o.Profile != "" && options.UserDataDir != "":
		return nil, command.Usage("a profile would replace the logins in the user data folder").WithHint("use one or the other")
	case o.Profile != "" && (!o.SaveProfile || profiles.Exists(o.Profile)) && (o.Profile != current || !savesBack):
		return profiles.Read(o.Profile)
	case c.View() == nil && o.Profile == "" && c.Settings.StorageStatePath != "" && !options.Attach.IsGuest() && options.UserDataDir == "":
		return profile.ReadFile(c.Settings.StorageStatePath)
	}
	return nil, nil
}

// options are the flags over what the session has, or for a new one, over the settings.
func (o *Open) options(c *command.Call, address string) (options browser.Options, err error) {
	settings := c.Settings
	options = browser.Options{
		Root: c.Host.Project.Root, Width: settings.ViewportWidth, Height: settings.ViewportHeight, UserDataDir: settings.UserDataDir, Coverage: settings.Coverage,
		Launch: browser.Launch{Executable: settings.ExecutablePath, Headed: !settings.Headless}, Attach: c.Host.Attach,
	}
	if c.View() != nil {
		options = c.Session().Browser.Options()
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
		identity.AuthOrigin = urls.Origin(address)
	}
	if o.UserDataDir != "" {
		options.UserDataDir = home.Resolve(c.Dir, o.UserDataDir)
	}
	if o.Headless {
		options.Attach = browser.Attach{}
	}
	if options.Attach, err = o.attach(c, options); err != nil {
		return options, err
	}
	options.Launch.Headed = (options.Launch.Headed || o.Headed) && !o.Headless
	if options.Attach.Route != "" {
		options.Launch, options.UserDataDir = browser.Launch{Executable: options.Launch.Executable}, ""
	}
	if !options.Launch.Headed {
		options.Launch.Display = ""
	} else if options.Launch.Display == "" {
		for _, name := range launch.DisplayVariables {
			if value := c.Variable(name); value != "" {
				options.Launch.Display += name + "=" + value + "\n"
			}
		}
	}
	return options, o.checkRoute(options, address)
}

// pointToNotes names what an agent wrote down about an app, when a session first opens its host.
func pointToNotes(c *command.Call, address string) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || slices.Contains(c.Slot.Hosts, parsed.Host) {
		return
	}
	c.Slot.Hosts = append(c.Slot.Hosts, parsed.Host)
	// Windows allows no colon in a name.
	for _, name := range []string{parsed.Host, strings.ReplaceAll(parsed.Host, ":", "_"), parsed.Hostname()} {
		path := filepath.Join(c.Host.Project.DataDir(), "notes", name+".md")
		if _, err := os.Stat(path); err == nil {
			c.Session().Note("read the notes on this app in " + home.Shown(c.Dir, path))
			return
		}
	}
}

// Export implements export.Line.
func (o *Open) Export(s *export.Spec) error {
	var options []string
	for _, option := range [][2]string{
		{o.Device, "...devices[%s]"}, {o.Locale, "locale: %s"}, {o.Timezone, "timezoneId: %s"},
		{o.Auth, `httpCredentials: /^(?<username>[^:]*):(?<password>.*)$/.exec(%s).groups`},
	} {
		if option[0] != "" && option[0] != "none" {
			options = append(options, fmt.Sprintf(option[1], export.JS(option[0])))
		}
	}
	if o.Device == "none" && s.HasPage {
		return export.ErrNoEqual
	}
	// Of Playwright's devices, only the desktops have no touch screen.
	s.HasTouch = s.HasTouch || o.Device != "" && o.Device != "none" && !strings.HasPrefix(strings.ToLower(o.Device), "desktop")
	if o.Profile != "" {
		options = append(options, "storageState: "+export.JS(".agent-browser/profiles/"+o.Profile+".json"))
	}
	if err := s.Use(options...); err != nil {
		return err
	}
	if o.Width+o.Height > 0 {
		size := strings.TrimSuffix(strings.ReplaceAll(fmt.Sprintf(", width: %d, height: %d", o.Width, o.Height), ", width: 0", ""), ", height: 0")
		s.Add("await page.setViewportSize({ ...page.viewportSize()%s })", size)
	}
	address, err := s.URL(o.URL)
	s.Call("open", address)
	return err
}
