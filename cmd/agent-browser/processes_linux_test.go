package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

func init() { programs["without-sockets"] = execWithoutSockets }

// execWithoutSockets runs its arguments as an agent's sandbox would: socket(2) fails with EPERM.
func execWithoutSockets() {
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_SOCKET, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	path, _ := exec.LookPath(os.Args[1])
	_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program))); errno != 0 {
		panic(errno)
	}
	panic(syscall.Exec(path, os.Args[1:], os.Environ()))
}

type process struct {
	pid, parent int
	command     string
}

// readProcess returns false for a process that has ended, zombies included.
func readProcess(pid int) (process, bool) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return process{}, false
	}
	fields := strings.Fields(string(stat[strings.LastIndex(string(stat), ")")+1:]))
	parent, _ := strconv.Atoi(fields[1])
	command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return process{pid, parent, strings.ReplaceAll(string(command), "\x00", " ")}, fields[0] != "Z"
}

// family lists a process, first, and its descendants.
func family(root int) []process {
	var all []process
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if found, alive := readProcess(pid); alive {
				all = append(all, found)
			}
		}
	}
	found := slices.DeleteFunc(slices.Clone(all), func(p process) bool { return p.pid != root })
	for i := 0; i < len(found); i++ {
		for _, other := range all {
			if other.parent == found[i].pid {
				found = append(found, other)
			}
		}
	}
	return found
}

// daemon returns the project's daemon with all that it started, and its runtime folder.
func (p *project) daemon() (processes []process, dir string) {
	p.Helper()
	var status struct {
		Daemon struct {
			PID int
			Log string
		}
	}
	if err := json.Unmarshal([]byte(p.run("status", "--json")), &status); err != nil || status.Daemon.PID == 0 {
		p.Fatalf("no daemon: %v", err)
	}
	return family(status.Daemon.PID), filepath.Dir(status.Daemon.Log)
}

func (p *project) eventually(what string, holds func() bool) {
	p.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("never: %s", what)
		}
	}
}

func (p *project) awaitEnd(processes ...process) {
	p.Helper()
	for _, each := range processes {
		p.eventually("the end of "+each.command, func() bool {
			_, alive := readProcess(each.pid)
			return !alive
		})
	}
}
