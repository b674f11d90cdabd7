package main

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// idleShare counts looks at the machine, and those at which nothing else was running or ready to run.
type idleShare struct{ idle, looks int }

func (s idleShare) plus(other idleShare) idleShare {
	return idleShare{s.idle + other.idle, s.looks + other.looks}
}

func (s idleShare) String() string {
	if s.looks == 0 {
		return "unknown"
	}
	return fmt.Sprintf("%d%%", (100*s.idle+s.looks/2)/s.looks)
}

// idleDuring looks about once a millisecond, which costs time itself, so the work must not be a timed sample. It needs Linux.
func idleDuring(work func()) (share idleShare) {
	done, counted := make(chan struct{}), make(chan idleShare, 1)
	go func() { counted <- countIdle(done) }()
	defer func() {
		close(done)
		share = <-counted
	}()
	work()
	return share
}

func countIdle(done <-chan struct{}) (share idleShare) {
	for {
		select {
		case <-done:
			return share
		case <-time.After(time.Millisecond):
		}
		// The fourth field is "runnable/all", and this reader is one of the runnable.
		load, _ := os.ReadFile("/proc/loadavg")
		if fields := strings.Fields(string(load)); len(fields) > 3 {
			if share.looks++; strings.HasPrefix(fields[3], "1/") {
				share.idle++
			}
		}
	}
}
