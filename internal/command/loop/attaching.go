package loop

import (
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/cloud"
	"agent-browser/internal/command"
)

// Attaching are the flags that choose a browser that we do not launch.
type Attaching struct {
	Chrome       bool     `json:"chrome,omitempty" help:"Attach to the running Chrome, Chromium, Edge or Brave."`
	CDP          string   `placeholder:"PORT|URL" json:"cdp,omitempty" help:"Attach to the browser at a debugging endpoint."`
	Extension    bool     `json:"extension,omitempty" help:"Use the user's browser through the companion extension."`
	Connect      string   `placeholder:"URL" json:"connect,omitempty" help:"Use a Playwright server."`
	CDPHeader    []string `sep:"none" placeholder:"'NAME: VALUE'" json:"cdpHeader,omitempty" secret:"header" help:"A header for --cdp or --connect."`
	Cloud        bool     `json:"cloud,omitempty" help:"Rent a Browser Use Cloud browser."`
	CloudCountry string   `placeholder:"CODE" json:"cloudCountry,omitempty" help:"The cloud proxy's country (default: no proxy)."`
	CloudProfile string   `placeholder:"ID" json:"cloudProfile,omitempty" help:"The cloud browser's profile."`
}

func (a Attaching) routes() (routes []browser.Route) {
	for route, given := range map[browser.Route]bool{
		browser.ViaChrome: a.Chrome, browser.ViaCDP: a.CDP != "", browser.ViaExtension: a.Extension, browser.ViaServer: a.Connect != "", browser.ViaCloud: a.Cloud,
	} {
		if given {
			routes = append(routes, route)
		}
	}
	slices.Sort(routes)
	return routes
}

// IsAttaching says whether any of the flags names a way to a browser.
func (a Attaching) IsAttaching() bool { return len(a.routes()) > 0 }

func (a Attaching) check() error {
	switch routes := a.routes(); {
	case len(routes) > 1:
		return command.Usage("--%s and --%s each choose a browser", routes[0], routes[1]).WithHint("give one")
	case len(a.CDPHeader) > 0 && a.CDP+a.Connect == "":
		return command.Usage("--cdp-header goes with --cdp or --connect").WithHint("add one")
	case a.CloudCountry+a.CloudProfile != "" && !a.Cloud:
		return command.Usage("--cloud-country and --cloud-profile go with --cloud").WithHint("add it")
	}
	_, err := command.ParseHeaders(a.CDPHeader)
	return err
}

// Waiting is what the caller is told when the command takes a while.
func (a Attaching) Waiting() string {
	switch {
	case a.Chrome || a.CDP != "":
		return "Note: if Chrome asks whether to allow remote debugging, it is waiting for the user's approval."
	case a.Extension:
		return "Note: waiting for the extension to connect; one that was asleep takes up to 30 s."
	}
	return ""
}

// attach is the route that the flags name, or else the one that the session has.
func (a Attaching) attach(c *command.Call, options browser.Options) (browser.Attach, error) {
	routes := a.routes()
	if len(routes) == 0 {
		return options.Attach, nil
	}
	attach := browser.Attach{Route: routes[0], Endpoint: a.CDP + a.Connect, Headers: strings.Join(a.CDPHeader, "\n")}
	switch attach.Route {
	case browser.ViaChrome:
		if attach.Endpoint = options.UserDataDir; attach.Endpoint == "" && options.Attach.Route == browser.ViaChrome {
			attach.Endpoint = options.Attach.Endpoint
		}
	case browser.ViaExtension:
		attach.KeepGrant = c.Settings.KeepGrant
	case browser.ViaCloud:
		attach.Cloud = cloud.Options{API: c.Variable(cloud.APIVariable), Key: c.Variable(cloud.KeyVariable), Country: strings.ToLower(a.CloudCountry), Profile: a.CloudProfile}
		if attach.Cloud.Key == "" {
			return attach, command.Usage("--cloud needs an API key").WithHint("set %s", cloud.KeyVariable)
		}
	}
	return attach, nil
}

// checkRoute refuses what the way to the browser cannot do.
func (o *Open) checkRoute(options browser.Options, address string) error {
	attach := options.Attach
	switch {
	case attach.Route == browser.ViaCloud && (urls.IsLocal(address) || strings.HasPrefix(address, "file:")):
		return command.Usage("a cloud browser cannot reach this machine").WithHint("open a staging site, or use --connect, which can")
	case attach.IsGuest() && (options.Identity != browser.Identity{} || o.Profile != ""):
		return fault.New(fault.Unsupported, "a browser attached by --%s keeps its own device, locale, time zone and logins", attach.Route).
			WithHint("leave out --device, --locale, --timezone, --auth and --profile, or use another session")
	}
	return nil
}
