package script

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser/install"
	"agent-browser/internal/command"
	"agent-browser/internal/command/flags"
	"agent-browser/internal/source"
)

//go:generate go run agent-browser/internal/dev/typegen generated/protocol.ts start message answer
//go:generate go run agent-browser/internal/dev/bundle node src/runner.ts generated/runner.js

//go:embed generated/runner.js
var runner string

// start is the first line that the runner reads.
type start struct {
	Mark   string          `json:"mark"`
	File   string          `json:"file"`
	Code   string          `json:"code"`
	Params json.RawMessage `json:"params"`
	// Commands holds the keys of each command's positional arguments. A last one that ends in … takes all that are left.
	Commands map[string][]string `json:"commands"`
}

// message is a command to run or, with Done, how the script ended.
type message struct {
	ID      int                        `json:"id,omitempty"`
	Command string                     `json:"command,omitempty"`
	Session string                     `json:"session,omitempty"`
	Args    map[string]json.RawMessage `json:"args,omitempty"`

	Done  bool   `json:"done,omitempty"`
	Value string `json:"value,omitempty"`
	Error string `json:"error,omitempty"`
	Code  string `json:"code,omitempty"`
}

// answer is the reply to a message that named a command.
type answer struct {
	ID     int             `json:"id"`
	Text   string          `json:"text"`
	Result json.RawMessage `json:"result"`
}

// process is a script under way.
type process struct {
	here    command.Surroundings
	session string
	reveal  bool

	mu      sync.Mutex
	replies *json.Encoder
}

// Positionals is the table from which the methods of browser are made.
func Positionals(specs command.Registry) map[string][]string {
	commands := map[string][]string{}
	for _, spec := range specs {
		keys := []string{}
		for _, field := range spec.Fields() {
			if field.Positional && field.IsList() {
				keys = append(keys, field.Key+"…")
			} else if field.Positional {
				keys = append(keys, field.Key)
			}
		}
		commands[spec.Name] = keys
	}
	return commands
}

func (p *process) run(ctx context.Context, path, code string, params json.RawMessage) (json.RawMessage, error) {
	driver, err := install.EnsureDriver(ctx)
	if err != nil {
		return nil, err
	}
	node := exec.CommandContext(ctx, driver.Node, "-e", runner)
	said, says := io.Pipe()
	output := &lockedWriter{to: p.here.Terminal.Out}
	node.Dir, node.Stdout, node.Stderr, node.WaitDelay = p.here.Dir, output, says, time.Second
	input, err := node.StdinPipe()
	if err == nil {
		err = node.Start()
	}
	if err != nil {
		return nil, err
	}
	go func() { says.CloseWithError(node.Wait()) }()
	mark := rand.Text()
	p.replies = json.NewEncoder(input)
	go p.send(start{mark, path, code, params, Positionals(p.here.Commands)})

	commands, cancel := context.WithCancel(ctx)
	defer cancel()
	var end message
	for lines := bufio.NewReader(said); err == nil; {
		var line []byte
		line, err = lines.ReadBytes('\n')
		printed, encoded, _ := bytes.Cut(line, []byte(mark))
		output.mu.Lock()
		_, _ = p.here.Terminal.Err.Write(printed)
		output.mu.Unlock()
		var m message
		if json.Unmarshal(encoded, &m) != nil {
			continue
		}
		if m.Done {
			end = m
		} else {
			go p.answer(commands, m)
		}
	}
	switch {
	case end.Error != "":
		return nil, thrown(end, path)
	case end.Done || err == io.EOF: //nolint:errorlint // a pipe does not wrap it
		return json.RawMessage(end.Value), nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	return nil, fault.New(fault.ScriptFailed, "the script ended with %v", err).WithHint("see what it printed")
}

// thrown keeps the code of a command that failed, so that a lost session still exits as one.
func thrown(end message, path string) error {
	said, frames := source.Split(end.Error)
	lines := strings.Split(said, "\n")
	failure := fault.New(fault.ScriptFailed, "%s", lines[0]).WithDetails(lines[1:]...).WithHint("fix the script, or catch the error: it has code, hint and text")
	if code := fault.Code(end.Code); code.Exit() == fault.ExitBroken && slices.ContainsFunc(fault.Meanings, func(m fault.Meaning) bool { return m.Code == code }) {
		failure.Code, failure.Hint = code, "start a session with `agent-browser open URL`, or browser.open(url)"
	}
	for _, frame := range frames {
		if frame.File == path {
			failure.Details = append(failure.Details, frame.String())
		}
	}
	return failure
}

func (p *process) send(value any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	_ = p.replies.Encode(value) // the script may have ended
}

func (p *process) answer(ctx context.Context, m message) {
	p.send(answerWith(m, p.runCommand(ctx, m)))
}

func answerWith(m message, reply command.Reply) answer {
	return answer{m.ID, reply.Whole(), reply.JSON}
}

func (p *process) runCommand(ctx context.Context, m message) command.Reply {
	spec, known := p.here.Commands.Lookup(m.Command)
	if !known || m.Args == nil {
		return command.NewReply("", nil, command.Usage("%q is not a call that this build knows", m.Command).WithHint("install the package again"), true)
	}
	fields := spec.Fields()
	// Data is for the script, not for a reader, so it is not cut. A report keeps its budget.
	if takes := func(key string) bool {
		return slices.ContainsFunc(fields, func(f flags.Field) bool { return f.Key == key })
	}; takes("full") {
		if m.Args["full"] == nil && !takes("noState") {
			m.Args["full"] = []byte("true")
		}
		if p.reveal {
			m.Args["reveal"] = []byte("true")
		}
	}
	args, _ := json.Marshal(m.Args) // they came from JSON
	return p.here.RunJSON(ctx, spec, cmp.Or(m.Session, p.session), args, true)
}

// lockedWriter lets both of the script's streams go to one buffer.
type lockedWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *lockedWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(p)
}
