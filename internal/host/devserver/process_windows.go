package devserver

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP, HideWindow: true}
}

func shell(command string) *exec.Cmd {
	server := exec.Command("cmd.exe")
	server.SysProcAttr = ownGroup()
	server.SysProcAttr.CmdLine = `cmd.exe /d /s /c "` + command + `"`
	return server
}

func stopTree(root *os.Process, exited <-chan struct{}) {
	select {
	case <-exited:
		return // its pid may be another process's by now
	default:
	}
	_ = exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(root.Pid)).Run()
	select {
	case <-exited:
	case <-time.After(stopGrace):
		_ = root.Kill()
	}
}
