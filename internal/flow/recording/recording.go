// Package recording keeps a session's successful steps, and writes them as a flow.
package recording

import (
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/home"
	"agent-browser/internal/flow/format"
	"agent-browser/internal/secret"
)

const mostLines = 10000

// Word is one argument. It is Text, followed by either a secret or paths.
type Word struct {
	// Text may wait for a durable target.
	Text func() string
	// SecretName is the name of the variable that stands for Secret.
	SecretName, Secret string
	// Paths are absolute, and are written from the flow's folder.
	Paths []string
}

// Fixed is a word that is known now.
func Fixed(text string) Word { return Word{Text: func() string { return text }} }

// Line is one command.
type Line struct {
	Command string
	Words   []Word
	// Checks means that the line asserts something.
	Checks bool
}

// Recording is the steps of one session.
type Recording struct {
	lines []Line
	// overflowed means that steps were lost, so that a flow would not replay.
	overflowed bool
}

// Add adds a line.
func (r *Recording) Add(line Line) {
	if r.overflowed = r.overflowed || len(r.lines) == mostLines; !r.overflowed {
		r.lines = append(r.lines, line)
	}
}

// Flow is a recording as a file.
type Flow struct {
	format.Writer
	Lines int
	// Checks means that some line asserts something.
	Checks bool
}

// Write makes a flow that is to be saved in a folder. Each secret becomes a variable.
func (r *Recording) Write(dir string, secrets *secret.Finder) (*Flow, error) {
	switch {
	case r.overflowed:
		return nil, fault.New(fault.LimitExceeded, "the session has had over %d steps, and the rest were not recorded", mostLines).WithHint("do the steps that matter in a new session")
	case len(r.lines) == 0:
		return nil, fault.New(fault.NotFound, "no step of the session has succeeded").WithHint("open the app and act on it first")
	}
	flow := &Flow{Lines: len(r.lines)}
	for _, line := range r.lines {
		var words []format.Word
		for _, word := range line.Words {
			words = append(words, word.resolve(&flow.Writer, secrets, dir))
		}
		flow.Add(line.Command, words)
		flow.Checks = flow.Checks || line.Checks
	}
	return flow, nil
}

func (w Word) resolve(writer *format.Writer, secrets *secret.Finder, dir string) (word format.Word) {
	if w.Paths != nil {
		var relative []string
		for _, path := range w.Paths {
			relative = append(relative, home.Relative(dir, path))
		}
		return format.Word{{Text: w.Text() + strings.Join(relative, ",")}}
	}
	if w.SecretName != "" {
		return format.Word{{Text: w.Text()}, {Variable: writer.Variable(w.SecretName, w.Secret)}}
	}
	for _, piece := range secrets.Split(w.Text()) {
		if piece.Secret {
			word = append(word, format.Part{Variable: writer.Variable("secret", piece.Text)})
		} else {
			word = append(word, format.Part{Text: piece.Text})
		}
	}
	return word
}
