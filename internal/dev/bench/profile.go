package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// The parts of a tool. A command's time includes that of the processes that it starts and waits for.
const (
	inPage = iota
	inBrowser
	inDriver
	inDaemon
	inCommand
)

var partNames = [...]string{"page", "rest of the browser", "Playwright's driver", "daemon", "command"}

// timing holds the samples of one tool, and the CPU time that each of its parts took in them.
type timing struct {
	times []time.Duration
	cpu   [len(partNames)]time.Duration
}

// take adds a sample. The parts other than the command are known only where there is a /proc.
func (t *timing) take(of tool, timed sample) {
	before, commands := of.threads(), commandsCPU()
	t.times = append(t.times, timed())
	t.cpu[inCommand] += commandsCPU() - commands
	for thread, spent := range of.threads() {
		t.cpu[thread.part] += spent - before[thread]
	}
}

func (t *timing) add(other timing) {
	t.times = append(t.times, other.times...)
	for part, spent := range other.cpu {
		t.cpu[part] += spent
	}
}

func (t *timing) median() float64 { return median(t.times) }

// profile is a line of the list under a goal that falls short.
func (t *timing) profile(label string) string {
	var parts []string
	for part, spent := range t.cpu {
		if spent > 0 {
			parts = append(parts, fmt.Sprintf("%s %.1f", partNames[part], spent.Seconds()*1000/float64(len(t.times))))
		}
	}
	return fmt.Sprintf("  - CPU ms, %s: %s\n", label, strings.Join(parts, ", "))
}

func commandsCPU() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

type thread struct {
	path string
	part int
}

// threads gives the CPU time of each thread of the tool's daemon and of all that it has started.
func (t tool) threads() map[thread]time.Duration {
	children := map[string][]string{}
	var family []string
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		status := readProc(process, "stat")
		if fields := strings.Fields(status[strings.LastIndex(status, ")")+1:]); len(fields) > 1 {
			children["/proc/"+fields[1]] = append(children["/proc/"+fields[1]], process)
		}
		if strings.HasPrefix(readProc(process, "cmdline"), t.binary) {
			family = append(family, process)
		}
	}
	spent := map[thread]time.Duration{}
	for i := 0; i < len(family); i++ {
		family = append(family, children[family[i]]...)
		part := t.partOf(readProc(family[i], "cmdline"))
		paths, _ := filepath.Glob(family[i] + "/task/*")
		for _, path := range paths {
			running, _, _ := strings.Cut(readProc(path, "schedstat"), " ")
			nanoseconds, _ := strconv.Atoi(running)
			spent[thread{path, part}] = time.Duration(nanoseconds)
		}
	}
	return spent
}

func (t tool) partOf(commandLine string) int {
	switch {
	case strings.HasPrefix(commandLine, t.binary):
		return inDaemon
	case strings.Contains(commandLine, "--type=renderer"):
		return inPage
	case strings.Contains(commandLine, "run-driver"):
		return inDriver
	}
	return inBrowser
}

// readProc gives "" for a process that has gone.
func readProc(folder, name string) string {
	content, _ := os.ReadFile(filepath.Join(folder, name))
	return string(content)
}
