package browser

import "agent-browser/internal/browser/cloud"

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
	// Coverage has the browser count the code that runs.
	Coverage bool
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
	// TrustedKeys holds the hashes of public keys whose certificates count as valid, with commas between them.
	TrustedKeys string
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

// About describes a running browser.
type About struct {
	// Source is the executable, or how the browser was attached.
	Source  string `json:"source"`
	Version string `json:"version"`
	// Sandbox is "on", or "off" and the reason. It is empty for a browser that we did not launch.
	Sandbox string `json:"sandbox,omitempty"`
}
