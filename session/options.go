package session

// Options say what a session runs in, and how.
type Options struct {
	// Root is the project's folder.
	Root   string
	Launch Launch
	Width  int
	Height int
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

// Browser describes a running browser.
type Browser struct {
	// Source is the executable, or how the browser was attached.
	Source  string `json:"source"`
	Version string `json:"version"`
	// Sandbox is "on", or "off" and the reason. It is empty for a browser that we did not launch.
	Sandbox string `json:"sandbox,omitempty"`
}
