package devserver

import (
	"fmt"
	"io"
	"os"
	"time"
)

// KeeperArgument is the first argument that makes the program the keeper of the command that follows.
const KeeperArgument = "__serve"

// stopGrace is how long a server has to end by itself.
const stopGrace = 2 * time.Second

// Keep runs a command until its own standard input ends, and then stops the command's whole process tree.
// A separate process does this so that the server stops even when its owner is killed.
func Keep(command string) (exitStatus int) {
	adoptOrphans()
	server := shell(command)
	server.Stdout, server.Stderr = os.Stdout, os.Stderr
	// Some dev servers exit when their input ends.
	if _, err := server.StdinPipe(); err != nil {
		return 1
	}
	if err := server.Start(); err != nil {
		_, _ = fmt.Fprintln(os.Stderr, err)
		return 1
	}
	exited, released := make(chan struct{}), make(chan struct{})
	go func() {
		_ = server.Wait() // the status is passed on below
		close(exited)
	}()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		close(released)
	}()
	select {
	case <-exited:
	case <-released:
	}
	stopTree(server.Process, exited)
	<-exited
	return server.ProcessState.ExitCode()
}
