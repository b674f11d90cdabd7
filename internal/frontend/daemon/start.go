package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/gofrs/flock"

	"agent-browser/internal/base/fault"
)

// start starts the daemon, unless another command does so first.
func (c Client) start(ctx context.Context, at paths) error {
	lock := flock.New(at.startLock())
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return startFailure(ctx, err)
	}
	defer func() { _ = lock.Unlock() }()
	if conn, err := dial(ctx, at); err == nil {
		return conn.Close()
	}
	said, err := spawn(at, c.Project.Root)
	if err != nil {
		return startFailure(ctx, err)
	}
	if said == readyLine {
		return nil
	}
	var failure fault.Error
	if json.Unmarshal([]byte(said), &failure) != nil {
		return fault.New(fault.DaemonFailed, "the daemon stopped as it started").WithHint("see %s", at.log())
	}
	return &failure
}

func startFailure(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	failure := fault.File(err, "start the daemon")
	failure.Code = fault.DaemonFailed
	return failure
}

// spawn returns what the daemon says before it lets go of its standard output.
func spawn(at paths, root string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	log, err := os.OpenFile(at.log(), os.O_CREATE|os.O_WRONLY|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return "", err
	}
	defer func() { _ = log.Close() }()
	said, says, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer func() { _ = said.Close() }()
	var daemon *exec.Cmd
	for _, attributes := range detached() {
		daemon = exec.Command(self, Argument, root)
		// It holds none of the caller's pipes, which would keep an agent's shell call from returning.
		daemon.Dir, daemon.Stdout, daemon.Stderr, daemon.SysProcAttr = string(at), says, log, attributes
		if err = daemon.Start(); err == nil {
			break
		}
	}
	if err = errors.Join(err, says.Close()); err != nil {
		return "", err
	}
	go func() { _ = daemon.Wait() }() // a long-lived caller must leave no zombie
	message, err := io.ReadAll(said)
	return string(message), err
}
