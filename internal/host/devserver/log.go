// Package devserver starts and stops the app's dev server, and reads what it logs.
package devserver

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
)

const (
	keptLines   = 2000
	longestLine = 400
	shownLines  = 15
	// LogLag is how long after its answer a server may still log a failure.
	LogLag = 60 * time.Millisecond
)

var noise = lazy.Regexp(`^\s*at .*(node_modules|node:internal|ignore-listed)|^\s*$|^\[browser\]`)

// Log is what a server has said.
type Log interface {
	// Mark returns a function that gives the lines logged from now on.
	Mark() func() []string
}

// output keeps the last lines of a process, without their colours.
type output struct {
	mu      sync.Mutex
	lines   []string
	total   int
	partial []byte
	thrown  exceptionReader
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for piece := range bytes.Lines(p) {
		o.partial = append(o.partial, piece[:min(len(piece), max(0, 4*longestLine-len(o.partial)))]...)
		if piece[len(piece)-1] == '\n' {
			line := plain(string(o.partial))
			o.lines = append(o.lines[max(0, len(o.lines)-keptLines+1):], line)
			o.total, o.partial = o.total+1, nil
			o.thrown.read(line, time.Now())
		}
	}
	return len(p), nil
}

func plain(line string) string {
	return strings.TrimRight(text.WithoutColours(line), "\r\n ")
}

// Lines returns all that is kept, and counts the older lines that are not.
func (o *output) Lines() (lines []string, dropped int) { return o.linesSince(0) }

func (o *output) linesSince(mark int) (lines []string, dropped int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	lines = slices.Clone(o.lines[max(0, len(o.lines)-(o.total-mark)):])
	if dropped = o.total - mark - len(lines); len(o.partial) > 0 {
		lines = append(lines, plain(string(o.partial)))
	}
	return lines, dropped
}

func (o *output) since(mark int) []string {
	lines, _ := o.linesSince(mark)
	return tidy(lines)
}

// TakeExceptions offers each logged exception, and forgets those that are taken.
func (o *output) TakeExceptions(take func(Exception) bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.thrown.found = slices.DeleteFunc(o.thrown.found, func(e *Exception) bool { return take(*e) })
}

func (o *output) Mark() func() []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	mark := o.total
	return func() []string {
		time.Sleep(LogLag)
		return o.since(mark)
	}
}

// tidy leaves out colours and library frames. Of a long log it keeps both ends: the cause is at one of them.
func tidy(lines []string) (kept []string) {
	for _, line := range lines {
		if line = plain(line); !noise().MatchString(line) {
			kept = append(kept, text.Clip(line, longestLine))
		}
	}
	if extra := len(kept) - shownLines; extra > 0 {
		return slices.Concat(kept[:shownLines/2], []string{"… " + text.Count(extra, "line")}, kept[shownLines/2+extra:])
	}
	return kept
}

// NextLog is the log file of a Next.js dev server that runs in one of the folders, whoever started it.
// Next.js answers a failed route handler with an empty 500, so the cause is only there.
type NextLog []string

// Mark implements Log.
func (dirs NextLog) Mark() func() []string {
	for _, dir := range dirs {
		path := filepath.Join(dir, ".next", "dev", "logs", "next-development.log")
		if info, err := os.Stat(path); err == nil && dir != "" {
			return func() []string { return awaitNextErrors(path, info.Size()) }
		}
	}
	return nil
}

func awaitNextErrors(path string, from int64) (lines []string) {
	// Next.js writes the file in batches.
	const flushLimit = 1200 * time.Millisecond
	for end := time.Now().Add(flushLimit); len(lines) == 0 && time.Now().Before(end); {
		time.Sleep(LogLag)
		lines = nextErrors(path, from)
	}
	return lines
}

func nextErrors(path string, from int64) (lines []string) {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	for entries := json.NewDecoder(io.NewSectionReader(file, from, 1<<20)); ; {
		var entry struct{ Source, Level, Message string }
		if entries.Decode(&entry) != nil {
			return tidy(lines)
		}
		if entry.Source == "Server" && entry.Level == "ERROR" && !noise().MatchString(entry.Message) {
			lines = append(lines, strings.Split(entry.Message, "\n")...)
		}
	}
}
