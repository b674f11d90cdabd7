//go:build unix

package apps

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

const nobody = 65534

// confine gives a command a process group of its own, and takes root's rights from it if asked to.
func confine(command *exec.Cmd, unprivileged bool) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if !unprivileged || os.Geteuid() != 0 {
		return nil
	}
	command.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	// Root's cache folder is closed to other users, so the program runs from a copy.
	copied := filepath.Join(command.Dir, filepath.Base(command.Path))
	if _, err := os.Stat(copied); err != nil {
		if err := run(exec.Command("cp", command.Path, copied)); err != nil {
			return err
		}
	}
	command.Path, command.Args[0] = copied, copied
	return filepath.WalkDir(command.Dir, func(name string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Lchown(name, nobody, nobody)
	})
}

// stopGroup asks first, so that a server can end children that left its group, as Jupyter's kernels do.
func stopGroup(leader *os.Process, ended <-chan struct{}) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGTERM) // it may have ended already
	select {
	case <-ended:
	case <-time.After(3 * time.Second):
	}
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL)
	<-ended
}
