//go:build !unix

package apps

import (
	"errors"
	"os"
	"os/exec"
)

func confine(*exec.Cmd, bool) error { return errors.New("apps with a server of their own need Unix") }

func stopGroup(*os.Process, <-chan struct{}) {}
