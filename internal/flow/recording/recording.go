// Package recording keeps a session's successful steps, and writes them as a flow.
package recording

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/home"
	"agent-browser/internal/flow/format"
	"agent-browser/internal/secret"
)

const mostLines = 10000

// Word is one argument. It is Text, followed by either a secret or paths.
type Word struct {
	Text string
	// SecretName is the name of the variable that stands for Secret.
	SecretName, Secret string
	// Paths are absolute, and are written from the flow's folder.
	Paths []string
}

// Line is one command.
type Line struct {
	Command          string
	Arguments, Flags []Word
	// Checks means that the line asserts something.
	Checks bool

	order   int64
	session string
}

// linesAdded orders the lines of different sessions.
var linesAdded atomic.Int64

// Recording is the steps of one session.
type Recording struct {
	mu    sync.Mutex
	lines []Line
	// overflowed means that steps were lost, so that a flow would not replay.
	overflowed    bool
	failedChanges atomic.Int64
}

// NoteFailedChange counts a step that failed, and so is left out, although it changed the page.
func (r *Recording) NoteFailedChange() { r.failedChanges.Add(1) }

// FailedChanges is that count.
func (r *Recording) FailedChanges() int { return int(r.failedChanges.Load()) }

// Add adds a line.
func (r *Recording) Add(line Line) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.overflowed = r.overflowed || len(r.lines) == mostLines; !r.overflowed {
		line.order = linesAdded.Add(1)
		r.lines = append(r.lines, line)
	}
}

// Lines returns the steps so far, as those of a flow's session. The name is empty for lines that name none.
func (r *Recording) Lines(session string) ([]Line, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.overflowed:
		return nil, fault.New(fault.LimitExceeded, "the session has had over %d steps, and the rest were not recorded", mostLines).WithHint("do the steps that matter in a new session")
	case len(r.lines) == 0:
		return nil, fault.New(fault.NotFound, "no step of the session has succeeded").WithHint("open the app and act on it first")
	}
	lines := slices.Clone(r.lines)
	for i := range lines {
		lines[i].session = session
	}
	return lines, nil
}

func (l Line) words() []Word {
	flags := l.Flags
	if l.session != "" {
		flags = slices.Concat(flags, []Word{{Text: "-s"}, {Text: l.session}})
	}
	if slices.ContainsFunc(l.Arguments, func(w Word) bool { return strings.HasPrefix(w.Text, "-") }) {
		return slices.Concat(flags, []Word{{Text: "--"}}, l.Arguments)
	}
	return slices.Concat(l.Arguments, flags)
}

// Flow is a recording as a file.
type Flow struct {
	format.Writer
	Lines int
	// Checks means that some line asserts something.
	Checks bool
}

// Write makes a flow of lines, in the order in which they ran, that is to be saved in a folder. Each secret becomes a variable.
func Write(lines []Line, dir string, secrets *secret.Finder) *Flow {
	flow := &Flow{Lines: len(lines)}
	for _, line := range slices.SortedFunc(slices.Values(lines), func(a, b Line) int { return cmp.Compare(a.order, b.order) }) {
		var words []format.Word
		for _, word := range line.words() {
			words = append(words, word.resolve(&flow.Writer, secrets, dir))
		}
		flow.Add(line.Command, words)
		flow.Checks = flow.Checks || line.Checks
	}
	return flow
}

func (w Word) resolve(writer *format.Writer, secrets *secret.Finder, dir string) (word format.Word) {
	if w.Paths != nil {
		var relative []string
		for _, path := range w.Paths {
			written := home.Relative(dir, path)
			if strings.HasPrefix(written, "-") {
				written = "./" + written
			}
			relative = append(relative, written)
		}
		return format.Word{{Text: w.Text + strings.Join(relative, ",")}}
	}
	if w.SecretName != "" {
		return format.Word{{Text: w.Text}, {Variable: writer.Variable(w.SecretName, w.Secret)}}
	}
	for _, piece := range secrets.Split(w.Text) {
		if piece.Secret {
			word = append(word, format.Part{Variable: writer.Variable("secret", piece.Text)})
		} else {
			word = append(word, format.Part{Text: piece.Text})
		}
	}
	return word
}
