package flow

import (
	"cmp"
	"context"
	"io"
	"os"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser"
	"agent-browser/internal/command"
	"agent-browser/internal/command/loop"
	"agent-browser/internal/host"
	"agent-browser/internal/host/devserver"
)

// Stage is where a run takes place: a host in the caller's own process, so that no interactive session is disturbed, and the app's dev server.
type Stage struct {
	// Surroundings send commands to Host, through the dispatcher that every command goes through.
	command.Surroundings
	Host *host.Host
	// Server is nil unless the stage has started one.
	Server *devserver.Server
	// SignedIn is set by a run whose flows share a login.
	SignedIn *SignedIn
	strays   strayExceptions
}

// StageOptions say what a Stage starts.
type StageOptions struct {
	loop.Serving
	// AppURL is where the dev server is to answer. Without it, none is started.
	AppURL string
	// Attach is the way to a browser, unless we launch one.
	Attach browser.Attach
}

// NewStage starts the dev server, if the flags or the settings ask for one. The browser starts with the first session.
func NewStage(ctx context.Context, here command.Surroundings, options StageOptions) (*Stage, error) {
	runtimeDir, err := here.Project.RuntimeDir()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(runtimeDir, "t")
	if err != nil {
		return nil, fault.File(err, "make a temporary folder")
	}
	s := &Stage{Surroundings: here}
	if s.Server, err = startServer(ctx, here, options); err != nil {
		_ = os.Remove(dir)
		return nil, err
	}
	hosting := host.Options{Project: here.Project, Dir: dir, Log: io.Discard, KeepsBrowser: true, Attach: options.Attach}
	if s.Server != nil {
		hosting.Server, hosting.OnStrayException = s.Server, s.strays.add
	}
	host.YieldToBrowser()
	s.Host = host.New(hosting)
	s.Runner, s.Settings.Serve, s.Settings.UserDataDir = command.Dispatcher{Commands: here.Commands, Host: s.Host}, "", ""
	return s, nil
}

func startServer(ctx context.Context, here command.Surroundings, options StageOptions) (*devserver.Server, error) {
	serving := options.ServerOptions(here.Caller, here.Project.Root, options.AppURL)
	if serving.Command == "" || options.AppURL == "" {
		return nil, nil
	}
	defer here.Terminal.Progress("starting the dev server")()
	ctx, cancel := context.WithTimeout(ctx, max(loop.ServeLimit, time.Duration(here.Settings.Timeout)*time.Millisecond))
	defer cancel()
	return devserver.Start(ctx, serving)
}

// Failure says what has gone wrong with the stage itself, which fails the whole run.
func (s *Stage) Failure() error {
	if s.Server == nil {
		return nil
	}
	s.Server.TakeExceptions(func(e devserver.Exception) bool { s.strays.add(e); return true })
	return cmp.Or(s.Server.Died(), s.strays.verdict(s.Settings.IgnoreErrors))
}

// Close ends the sessions, the browser and the dev server.
func (s *Stage) Close() {
	if s.Host.Close(""); s.Server != nil {
		s.Server.Stop()
	}
	_ = os.RemoveAll(s.Host.Dir)
}
