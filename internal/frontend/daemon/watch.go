package daemon

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/wait"
)

const (
	// A command that has taken this long makes us ask whether the daemon still runs.
	probeEvery = time.Second
	// The daemon may be silent for the command's timeout, but within these bounds.
	leastSilence = 2 * time.Second
	mostSilence  = 10 * time.Second
)

// watchDaemon gives up on a daemon that has stopped running, as under SIGSTOP, and so cannot keep its own deadlines.
// A long command says nothing of that, so the daemon is asked on a second connection. Timeout may be 0.
func watchDaemon(ctx context.Context, at paths, timeout time.Duration, giveUp context.CancelCauseFunc) (stop func() bool) {
	silence := min(max(cmp.Or(timeout, mostSilence), leastSilence), mostSilence)
	return time.AfterFunc(probeEvery, func() {
		for ctx.Err() == nil {
			probing, cancel := context.WithTimeout(ctx, silence)
			// Any daemon refuses an empty request at once.
			if _, err := send(probing, at, nil, nil); errors.Is(err, context.DeadlineExceeded) {
				giveUp(unresponsive(at))
			}
			cancel()
			wait.Sleep(ctx, probeEvery)
		}
	}).Stop
}

func unresponsive(at paths) error {
	pid, _ := os.ReadFile(at.pid()) // an older daemon wrote none
	return fault.New(fault.DaemonFailed, "the daemon does not answer: its process may be suspended, or the machine overloaded").
		WithHint("retry when it runs again, as nothing was lost; or end process %s, and see %s", cmp.Or(string(pid), "`agent-browser "+Argument+"`"), at.log())
}
