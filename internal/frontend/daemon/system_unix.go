//go:build !windows

package daemon

import "syscall"

const errConnectionReset = syscall.ECONNRESET

// detached lists the ways to part a process from the caller's terminal, best first.
func detached() []*syscall.SysProcAttr { return []*syscall.SysProcAttr{{Setsid: true}} }
