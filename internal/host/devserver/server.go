package devserver

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"sync"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
)

const (
	probePause = 25 * time.Millisecond
	probeLimit = time.Second
)

// Options say how to start a server.
type Options struct {
	// Command is run by the shell.
	Command     string
	Dir         string
	Environment []string
	// URL is where it will answer.
	URL string
	// Reuse accepts a server that already answers there.
	Reuse bool
}

// Server is a dev server that we started.
type Server struct {
	*output
	Command string

	address string
	// leash stops the server when it is closed, as it is when this process dies.
	leash  io.Closer
	exited chan struct{}
	status error
	once   sync.Once
}

// Address is the host and port of a URL, or "" where it has none.
func Address(rawURL string) string {
	parsed, err := url.Parse(rawURL)
	if err != nil || parsed.Hostname() == "" {
		return ""
	}
	if parsed.Port() == "" {
		return net.JoinHostPort(parsed.Hostname(), map[string]string{"http": "80", "https": "443"}[parsed.Scheme])
	}
	return parsed.Host
}

// Answers says whether something listens at a host and port.
func Answers(address string) bool {
	conn, err := net.DialTimeout("tcp", address, probeLimit)
	return err == nil && conn.Close() == nil
}

// Start runs the command and waits until its port answers. It returns nil for a server that is reused.
func Start(ctx context.Context, options Options) (*Server, error) {
	s := &Server{output: &output{}, Command: options.Command, address: Address(options.URL), exited: make(chan struct{})}
	if s.address == "" {
		return nil, fault.New(fault.Usage, "a dev server needs an http URL to answer at").WithHint("give the app's URL, or set baseURL")
	}
	if Answers(s.address) {
		if options.Reuse {
			return nil, nil
		}
		return nil, fault.New(fault.ServerFailed, "a server that we did not start already answers at %s; it may be another worktree's app", s.address).
			WithHint("stop it or choose another port; if it is the right one, add --reuse")
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	keeper := exec.Command(self, KeeperArgument, options.Command)
	keeper.Dir, keeper.Env, keeper.Stdout, keeper.Stderr, keeper.SysProcAttr = options.Dir, options.Environment, s.output, s.output, ownGroup()
	keeper.WaitDelay = time.Second
	if s.leash, err = keeper.StdinPipe(); err == nil {
		err = keeper.Start()
	}
	if err != nil {
		return nil, fault.New(fault.ServerFailed, "cannot start the dev server: %v", err).WithHint("check the folder and the command")
	}
	go func() {
		s.status = keeper.Wait()
		close(s.exited)
	}()
	if err := s.awaitPort(ctx); err != nil {
		s.Stop()
		return nil, err
	}
	// No step caused what it logged as it started.
	s.TakeExceptions(func(Exception) bool { return true })
	return s, nil
}

func (s *Server) awaitPort(ctx context.Context) error {
	for !Answers(s.address) {
		select {
		case <-s.exited:
			return s.Died()
		case <-ctx.Done():
			if context.Cause(ctx) != context.DeadlineExceeded { //nolint:errorlint // a cause is never wrapped
				return ctx.Err()
			}
			return fault.New(fault.ServerFailed, "the dev server did not answer at %s in time", s.address).WithDetails(s.since(0)...).
				WithHint("see whether it listens on another port; if it is only slow, allow more with --timeout MS")
		case <-time.After(probePause):
		}
	}
	return nil
}

// Serves says whether the server is the one at a URL, started by that command.
func (s *Server) Serves(rawURL, command string) bool {
	return s.address == Address(rawURL) && s.Command == command
}

// Died says how the server ended, with its last words, or is nil while it runs.
func (s *Server) Died() error {
	select {
	case <-s.exited:
	default:
		return nil
	}
	how := "exit status 0"
	if s.status != nil {
		how = fmt.Sprint(s.status)
	}
	return fault.New(fault.ServerFailed, "the dev server %s ended with %s", text.Quote(s.Command), how).WithDetails(s.since(0)...).
		WithHint("fix it, then run open with --serve again")
}

// Stop ends the server and all that it started.
func (s *Server) Stop() {
	s.once.Do(func() {
		_ = s.leash.Close()
		<-s.exited
	})
}
