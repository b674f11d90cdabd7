package loop

import (
	"cmp"
	"context"
	"time"

	"agent-browser/internal/base/urls"
	"agent-browser/internal/command"
	"agent-browser/internal/host/devserver"
)

// ServeLimit is how long a dev server has to answer.
const ServeLimit = time.Minute

// Serving are the flags that start the app's dev server.
type Serving struct {
	Serve string `placeholder:"CMD" json:"serve,omitempty" help:"Start the app's dev server, and stop it at the end."`
	Reuse bool   `json:"reuse,omitempty" help:"With --serve, use a server that is already running."`
}

// ServerOptions are the flags over the settings. Command is empty where no server is wanted.
func (s Serving) ServerOptions(caller command.Caller, root, address string) devserver.Options {
	options := devserver.Options{Command: s.Serve, Dir: caller.Dir, Environment: caller.Environment, URL: address, Reuse: s.Reuse}
	if s.Serve == "" {
		options.Command, options.Dir = caller.Settings.Serve, cmp.Or(root, caller.Dir)
	}
	return options
}

// serve gives the session its dev server, if one is wanted for the address.
func (s Serving) serve(ctx context.Context, c *command.Call, address string) error {
	options := s.ServerOptions(c.Caller, c.Host.Project.Root, address)
	if options.Command == "" || s.Serve == "" && !isAppURL(c, address) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(c.Timeout, ServeLimit))
	defer cancel()
	return c.Slot.Serve(ctx, options)
}

// isAppURL says whether the serve setting is meant for a URL: the base URL's, or without one, the first that a session opens on this machine.
func isAppURL(c *command.Call, address string) bool {
	if c.Settings.BaseURL != "" {
		base, _ := c.Paths().Resolve("/")
		return devserver.Address(base) == devserver.Address(address)
	}
	own := c.Slot.Server()
	return urls.IsLocal(address) && (c.View() == nil || own != nil && own.Serves(address, own.Command))
}
