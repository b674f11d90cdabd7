package daemon

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/home"
	"agent-browser/internal/command"
	"agent-browser/internal/command/registry"
	"agent-browser/internal/host"
)

// errNobodyThere means that no daemon took the request, so that it is safe to send again.
var errNobodyThere = errors.New("no daemon answers")

// Client runs commands in a project's daemon.
type Client struct {
	Project home.Project
}

// Run implements command.Runner. It starts the daemon only for a command that starts a session.
func (c Client) Run(ctx context.Context, request command.Request) command.Reply {
	reply, err := c.run(ctx, request)
	if err != nil {
		return command.NewReply(request.Session, nil, err, request.JSON)
	}
	return reply
}

func (c Client) run(ctx context.Context, request command.Request) (reply command.Reply, err error) {
	dir, err := c.Project.RuntimeDir()
	if err != nil {
		return reply, err
	}
	body, err := json.Marshal(request)
	if err != nil {
		return reply, err
	}
	if len(body) > command.LargestRequest {
		return reply, fault.New(fault.LimitExceeded, "the command has %d bytes; the limit is %d", len(body), command.LargestRequest).WithHint("pass large content as a file")
	}
	spec, _ := registry.Dispatched.Lookup(request.Command)
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	defer watchDaemon(ctx, paths(dir), request.Timeout(), giveUp)()
	for deadline := time.Now().Add(2 * handoverLimit); time.Now().Before(deadline) && ctx.Err() == nil; {
		if reply, err = send(ctx, paths(dir), body, request.OnProgress); !errors.Is(err, errNobodyThere) {
			return reply, causeOf(ctx, err)
		}
		if spec.Needs == command.NeedsDaemon {
			err = c.start(ctx, paths(dir))
		} else if reply, err = c.runWithoutDaemon(ctx, paths(dir), request); err == nil {
			return reply, nil
		}
		if err != nil && !errors.Is(err, errNobodyThere) {
			return reply, causeOf(ctx, err)
		}
	}
	return reply, causeOf(ctx, unresponsive(paths(dir)))
}

// causeOf says why the context ended, in place of the failure that this led to.
func causeOf(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// runWithoutDaemon answers from an empty host, which can still tell of sessions that were lost.
func (c Client) runWithoutDaemon(ctx context.Context, at paths, request command.Request) (command.Reply, error) {
	lock := flock.New(at.lock())
	free, err := lock.TryRLock()
	if err == nil && !free {
		time.Sleep(5 * time.Millisecond) // a daemon is starting or stopping
		return command.Reply{}, errNobodyThere
	}
	// No daemon can start meanwhile, which must not keep one from starting for long.
	defer func() { _ = lock.Unlock() }()
	empty := host.New(host.Options{Project: c.Project, Dir: string(at), Log: io.Discard})
	return command.Dispatcher{Commands: registry.Dispatched, Host: empty}.Run(ctx, request), nil
}

func dial(ctx context.Context, at paths) (net.Conn, error) {
	conn, err := (&net.Dialer{}).DialContext(ctx, "unix", at.socket())
	if err == nil || ctx.Err() != nil {
		return conn, errors.Join(err, ctx.Err())
	}
	if errors.Is(err, os.ErrPermission) || errors.Is(err, syscall.EINVAL) || errors.Is(err, syscall.EAFNOSUPPORT) {
		return nil, socketFailure(err)
	}
	return nil, errNobodyThere
}

func socketFailure(err error) error {
	failure := fault.New(fault.DaemonFailed, "cannot use the daemon's socket: %v", err)
	switch {
	case errors.Is(err, syscall.EINVAL):
		return failure.WithHint("its path is too long: set %s to a short one", home.RuntimeDirVariable)
	case errors.Is(err, syscall.ENOSPC):
		return failure.WithHint("the disk is full: free some space, or set %s to another disk", home.RuntimeDirVariable)
	}
	return failure.WithHint("a sandbox may forbid Unix sockets: allow them, run outside it, or register `agent-browser mcp` as an MCP server")
}

func send(ctx context.Context, at paths, body []byte, onProgress func(string)) (reply command.Reply, err error) {
	conn, err := dial(ctx, at)
	if err != nil {
		return reply, err
	}
	defer func() { _ = conn.Close() }()
	// Hanging up is what cancels the work.
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://daemon/", bytes.NewReader(body))
	if err != nil {
		return reply, err
	}
	if request.Close = true; request.Write(conn) != nil {
		return reply, errNobodyThere
	}
	build := buildID() // while the daemon works
	answers := bufio.NewReader(conn)
	response, err := http.ReadResponse(answers, request)
	for ; err == nil && response.StatusCode == http.StatusProcessing; response, err = http.ReadResponse(answers, request) {
		if onProgress != nil {
			onProgress(response.Header.Get(progressHeader))
		}
	}
	if err == nil {
		defer func() { _ = response.Body.Close() }()
		if response.StatusCode == http.StatusServiceUnavailable {
			return reply, errNobodyThere
		}
		err = json.NewDecoder(response.Body).Decode(&reply)
	}
	switch {
	case ctx.Err() != nil:
		return reply, ctx.Err()
	case errors.Is(err, errConnectionReset):
		// The socket closed with our request unread.
		return reply, errNobodyThere
	case err != nil:
		return reply, fault.New(fault.SessionLost, "the daemon was killed or crashed during this command, and its sessions were lost with their tabs, cookies and storage").
			WithHint("start again with `agent-browser open URL`; see %s", at.log())
	case response.Header.Get(buildHeader) != build:
		reply.Warning = "Note: the daemon runs another build of agent-browser than this command. Its sessions still work; after `agent-browser close --all` this build takes over."
	}
	return reply, nil
}
