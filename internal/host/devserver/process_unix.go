//go:build !windows

package devserver

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func shell(command string) *exec.Cmd {
	server := exec.Command("/bin/sh", "-c", command)
	server.SysProcAttr = ownGroup()
	return server
}

// groupsUnder lists the process groups of a process and its descendants, since a child may have left its parent's.
func groupsUnder(root int) map[int]bool {
	groups, inTree := map[int]bool{root: true}, map[int]bool{root: true, os.Getpid(): true}
	table, _ := exec.Command("ps", "-A", "-o", "pid=,ppid=,pgid=").Output() // without ps, the first group is still stopped
	for grew := true; grew; {
		grew = false
		for row := range strings.Lines(string(table)) {
			var ids [3]int
			for i, field := range strings.Fields(row)[:min(3, len(strings.Fields(row)))] {
				ids[i], _ = strconv.Atoi(field)
			}
			if pid, parent, group := ids[0], ids[1], ids[2]; !inTree[pid] && (inTree[parent] || groups[group]) && group > 1 && group != syscall.Getpgrp() {
				inTree[pid], groups[group], grew = true, true, true
			}
		}
	}
	return groups
}

func stopTree(root *os.Process, exited <-chan struct{}) {
	groups := groupsUnder(root.Pid)
	signal := func(which syscall.Signal) (alive bool) {
		for group := range groups {
			alive = syscall.Kill(-group, which) == nil || alive
		}
		return alive
	}
	signal(syscall.SIGTERM)
	select {
	case <-exited:
	case <-time.After(stopGrace):
	}
	// Its children get a moment more. Zombies count as alive, so this cannot wait for the last.
	for end := time.Now().Add(stopGrace / 8); signal(0) && time.Now().Before(end); {
		time.Sleep(probePause)
	}
	signal(syscall.SIGKILL)
}
