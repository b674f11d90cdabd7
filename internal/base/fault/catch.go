package fault

import (
	"fmt"
	"os"
	"runtime/debug"
)

// Catch turns a panic in work into a failure. The stack goes to standard error, which for the daemon is its log.
func Catch(work func() error) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			_, _ = fmt.Fprintf(os.Stderr, "panic: %v\n%s", problem, debug.Stack())
			err = New(DaemonFailed, "agent-browser has a bug: %v", problem).WithHint("please report it with the log that `agent-browser status` names")
		}
	}()
	return work()
}
