package command

import (
	"cmp"
	"context"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/host/devserver"
)

// ServeLimit is how long a dev server has to answer.
const ServeLimit = time.Minute

// Serving are the flags that start the app's dev server.
type Serving struct {
	Serve string `placeholder:"CMD" json:"serve,omitempty" help:"Start the app's dev server, and stop it at the end."`
	Reuse bool   `json:"reuse,omitempty" help:"Accept a server that already answers there."`
}

// ServerOptions are the flags over the settings. Command is empty where no server is wanted.
func (s Serving) ServerOptions(caller Caller, root, address string) devserver.Options {
	options := devserver.Options{Command: s.Serve, Dir: caller.Dir, Environment: caller.Environment, URL: address, Reuse: s.Reuse}
	if s.Serve == "" {
		options.Command, options.Dir = caller.Settings.Serve, cmp.Or(root, caller.Dir)
	}
	return options
}

// serve gives the session its dev server: one that another session has started, or a new one.
func (c *Call) serve(ctx context.Context, flags Serving, address string) error {
	options := flags.ServerOptions(c.Caller, c.project().Root, address)
	if flags.Serve == "" && !c.isAppURL(address) || options.Command == "" {
		return nil
	}
	h := c.host
	h.serving.Lock()
	defer h.serving.Unlock()
	var server *devserver.Server
	for _, l := range h.all() {
		if other := l.devServer(); other != nil && other.Serves(address, options.Command) && other.Died() == nil {
			server = other
		}
	}
	if server == nil {
		h.handServer(c.live, nil)
		ctx, cancel := context.WithTimeout(ctx, c.limit(ServeLimit))
		defer cancel()
		var err error
		if server, err = devserver.Start(ctx, options); err != nil {
			return err
		}
	}
	h.handServer(c.live, server)
	return nil
}

// isAppURL says whether the serve setting is meant for a URL: the base URL's, or without one, the first that a session opens on this machine.
func (c *Call) isAppURL(address string) bool {
	if c.Settings.BaseURL != "" {
		base, _ := c.runner().ResolveURL("/")
		return devserver.Address(base) == devserver.Address(address)
	}
	own := c.live.devServer()
	return isLocalApp(address) && (c.view() == nil || own != nil && own.Serves(address, own.Command))
}

func (l *live) devServer() *devserver.Server {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.server
}

// handServer replaces a session's server, and stops the old one unless another session uses it.
func (h *Host) handServer(l *live, server *devserver.Server) {
	l.mu.Lock()
	old, ended := l.server, l.ended
	if l.server = server; ended && server != nil {
		old, l.server = server, nil
	}
	l.mu.Unlock()
	for _, other := range h.all() {
		if other.devServer() == old {
			return
		}
	}
	if old != nil {
		old.Stop()
	}
}

// markServerLog starts the stretch of the server's log that a report may show.
func (c *Call) markServerLog() {
	var log devserver.Log = devserver.NextLog{c.Dir, c.project().Root}
	if server := c.live.devServer(); server != nil {
		log = server
	} else if c.host.ServerLog != nil {
		log = c.host.ServerLog
	}
	c.live.serverLog = log.Mark()
}

// serverDeath tells, once, of a dev server that has ended by itself.
func (c *Call) serverDeath() error {
	server := c.live.devServer()
	if server == nil || server.Died() == nil {
		return nil
	}
	c.host.handServer(c.live, nil)
	failure := fault.From(server.Died())
	for i, line := range failure.Details {
		failure.Details[i] = c.masker().Text(line)
	}
	return failure
}
