//go:build !windows

package home

import (
	"fmt"
	"os"
	"syscall"
)

// TMPDIR differs between a shell and an agent's MCP server, which must find the same daemon.
func sharedTempDir() string {
	const writable = 2
	if syscall.Access("/tmp", writable) == nil {
		return "/tmp"
	}
	return os.TempDir()
}

// Anyone can make a folder in /tmp ahead of us, or a link to one.
func checkPrivate(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || !info.IsDir() || int(stat.Uid) != os.Getuid() {
		return fmt.Errorf("%s is not a folder that you own", dir)
	}
	if info.Mode().Perm() != 0o700 {
		return os.Chmod(dir, 0o700)
	}
	return nil
}
