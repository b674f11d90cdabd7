package command

import (
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"agent-browser/actions"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/internal/flow/format"
	"agent-browser/internal/secret"
	"agent-browser/state"
)

const mostRecorded = 10000

// recording is a session's successful steps, as flow save will write them.
type recording struct {
	lines []recordedLine
	// overflowed means that steps were lost, so that a flow would not replay.
	overflowed bool
}

type recordedLine struct {
	command string
	// dir is where the line's relative paths start.
	dir   string
	words []recordedWord
}

type recordedWord struct {
	// text may wait for a durable target.
	text func() string
	// secretName is set where the word ends in a secret, which then follows text.
	secretName, secret string
	isPath             bool
}

func fixed(s string) recordedWord { return recordedWord{text: func() string { return s }} }

func (c *Call) addLine(words ...recordedWord) *recordedLine {
	r := &c.live.recording
	if r.overflowed = r.overflowed || len(r.lines) == mostRecorded; r.overflowed {
		return &recordedLine{}
	}
	r.lines = append(r.lines, recordedLine{c.Command, c.Dir, words})
	return &r.lines[len(r.lines)-1]
}

// record adds a command that succeeded. Its struct's replay tags say which flags to leave out, and which hold secrets.
func (c *Call) record(command any) {
	spec, _ := Lookup(c.Command)
	var words []recordedWord
	for _, field := range spec.Fields() {
		value := reflect.ValueOf(command).Elem().FieldByName(field.Name)
		if field.Replay == "-" || field.Key == "" || value.IsZero() && !field.Required {
			continue
		}
		var texts []string
		switch typed := reflect.Indirect(value).Interface().(type) {
		case bool:
			words = append(words, fixed(map[bool]string{true: "--", false: "--no-"}[typed]+field.Flag))
		case []string:
			texts = typed
		default:
			texts = []string{fmt.Sprint(typed)}
		}
		for _, one := range texts {
			if !field.Positional {
				words = append(words, fixed("--"+field.Flag))
			}
			word := fixed(one)
			word.isPath = field.Placeholder == "FILE"
			if name, value, _ := strings.Cut(one, ":"); field.Replay == "header" && c.view().Secrets.Named(name, "") != "" {
				word = recordedWord{text: fixed(name + ": ").text, secretName: name, secret: strings.TrimSpace(value)}
			} else if field.Replay == "secret" {
				word = recordedWord{text: fixed("").text, secretName: strings.Fields(c.Command)[0] + "_" + field.Flag, secret: one}
			}
			words = append(words, word)
		}
	}
	c.addLine(words...)
}

// recorder returns the function that adds a batch's steps, as one line.
func (c *Call) recorder(timeout int) func(actions.Done) {
	var line *recordedLine
	return func(done actions.Done) {
		if line == nil {
			if line = c.addLine(); timeout > 0 {
				line.words = []recordedWord{fixed("--timeout"), fixed(fmt.Sprint(timeout))}
			}
		}
		action := done.Action
		label := func() string {
			durable := actions.Action{Name: action.Name, Words: action.Words, Targets: slices.Clone(action.Targets)}
			for i, target := range durable.Targets {
				if replace := done.Durable[target.Written]; replace != nil {
					durable.Targets[i].Written = replace()
				}
			}
			return durable.Label()
		}
		word := recordedWord{text: label}
		switch {
		case action.Value == nil:
		case done.Secret:
			word = recordedWord{text: func() string { return label() + ":" }, secretName: "password", secret: *action.Value}
		case action.Name == "upload":
			word = recordedWord{text: func() string { return label() + ":\x00" + *action.Value }, isPath: true}
		default:
			word.text = func() string { return label() + ":" + *action.Value }
		}
		line.words = append(line.words, word)
	}
}

// durable replaces a ref in a target that has just been used.
func (c *Call) durable(ctx context.Context, written string) string {
	target, err := state.ParseTarget(written)
	if err != nil || target.Ref == "" || !c.view().WasShown(target.Ref) {
		return written
	}
	replacement := c.view().DurableRef(target.Ref)
	if match, err := c.locate(ctx, target.Ref, false); err == nil {
		if address, err := match.Document.Address(ctx, match.ID); err == nil {
			replacement = match.Durable(address)()
		}
	}
	_, rest, _ := strings.Cut(written, target.Ref)
	return replacement + rest
}

// FlowSave writes the session's steps as a flow.
type FlowSave struct {
	File  string `arg:"" placeholder:"FILE" json:"file" help:"Where to write it; .flow is added if missing."`
	Force bool   `json:"force,omitempty" help:"Overwrite a file that is there."`
	Common
}

// Check implements the dispatcher's check of usage.
func (f *FlowSave) Check() error { return required(f.File, "flow save needs a file") }

type savedFlow struct {
	File      string   `json:"file"`
	Lines     int      `json:"lines"`
	BaseURL   string   `json:"baseURL,omitempty"`
	Variables []string `json:"variables"`
	checks    bool
}

func (s savedFlow) Text() string {
	var run []string
	for _, name := range s.Variables {
		run = append(run, name+"=…")
	}
	if run = append(run, "agent-browser test "+format.Quote(s.File)); s.BaseURL != "" {
		run = append(run, "--base-url "+s.BaseURL)
	}
	lines := []string{fmt.Sprintf("saved %s (%s)", s.File, text.Count(s.Lines, "line")), "Run it with: " + strings.Join(run, " ")}
	if !s.checks {
		lines = append(lines, "Note: it has no expect, so it checks only that its steps work and cause no error")
	}
	return strings.Join(lines, "\n")
}

// Run implements Command.
func (f *FlowSave) Run(_ context.Context, c *Call) (Result, error) {
	path := strings.TrimSuffix(home.Resolve(c.Dir, f.File), format.Extension) + format.Extension
	lines := c.live.recording.lines
	switch {
	case c.live.recording.overflowed:
		return nil, fault.New(fault.LimitExceeded, "the session has had over %d steps, and the rest were not recorded", mostRecorded).WithHint("do the steps that matter in a new session")
	case len(lines) == 0:
		return nil, fault.New(fault.NotFound, "no step of the session has succeeded").WithHint("open the app and act on it first")
	case !f.Force && files.Exists(path):
		return nil, fault.New(fault.FileError, "%s exists, and may have been edited", c.shownPath(path)).WithHint("add --force to replace it, or choose another name")
	}
	writer := format.Writer{}
	result := savedFlow{File: c.shownPath(path), Lines: len(lines)}
	for _, line := range lines {
		result.checks = result.checks || line.command == "expect" || line.command == "wait" || line.command == "screenshot"
		var words []format.Word
		for _, word := range line.words {
			words = append(words, word.resolve(&writer, c.view().Secrets, line.dir, filepath.Dir(path)))
		}
		writer.Add(line.command, words)
	}
	result.BaseURL, result.Variables = writer.BaseURL, append([]string{}, writer.Variables...)
	return result, files.WriteShared(path, writer.Bytes())
}

// resolve puts variables in place of secrets, and makes a path start from the flow's folder.
func (w recordedWord) resolve(writer *format.Writer, secrets *secret.Masker, from, flowDir string) format.Word {
	written := w.text()
	if w.isPath {
		prefix, path := "", written
		if at := strings.IndexByte(written, 0); at >= 0 {
			prefix, path = written[:at], written[at+1:]
		}
		paths := []string{path}
		if !files.Exists(home.Resolve(from, path)) {
			paths = strings.Split(path, ",")
		}
		for i := range paths {
			if relative, err := filepath.Rel(flowDir, home.Resolve(from, paths[i])); err == nil {
				paths[i] = filepath.ToSlash(relative)
			}
		}
		return format.Word{{Text: prefix + strings.Join(paths, ",")}}
	}
	if w.secretName != "" {
		return format.Word{{Text: written}, {Variable: writer.Variable(w.secretName, w.secret)}}
	}
	var word format.Word
	for _, piece := range secrets.Split(written) {
		if piece.Secret {
			word = append(word, format.Part{Variable: writer.Variable("secret", piece.Text)})
		} else {
			word = append(word, format.Part{Text: piece.Text})
		}
	}
	return word
}
