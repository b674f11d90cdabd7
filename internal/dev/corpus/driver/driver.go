// Package driver runs a built agent-browser from outside, as a user would, and reads its JSON.
package driver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const commandLimit = 45 * time.Second

// Browser is one session, in a project folder of its own and so with a daemon of its own.
type Browser struct {
	binary, folder string
	env            []string
}

// New prepares a session, which the first open starts. The caller must call Close.
func New(binary string, env []string) (*Browser, error) {
	folder, err := os.MkdirTemp("", "corpus-project-")
	if err != nil {
		return nil, err
	}
	return NewIn(folder, binary, env)
}

// NewIn is New in a given folder, which Close removes.
func NewIn(folder, binary string, env []string) (*Browser, error) {
	// The settings file makes the folder a project. Outside one, the user's other commands would share the daemon.
	if err := os.WriteFile(filepath.Join(folder, "agent.browser.config.json"), []byte("{}\n"), 0o644); err != nil {
		return nil, err
	}
	return &Browser{binary, folder, slices.Concat(env, []string{"AGENT_BROWSER_SESSION=" + filepath.Base(folder)})}, nil
}

// Close ends the session and its daemon, also after an interrupt.
func (b *Browser) Close() {
	_ = b.Call(context.Background(), &struct{}{}, "close") // it may never have started
	_ = os.RemoveAll(b.folder)
}

// Failure is the error of a command.
type Failure struct{ Code, Message string }

func (f *Failure) Error() string { return f.Code + ": " + f.Message }

func (b *Browser) command(ctx context.Context, args []string) *exec.Cmd {
	return b.Program(ctx, b.binary, args...)
}

// Program prepares any program to run in the session's folder and environment.
func (b *Browser) Program(ctx context.Context, name string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, name, args...)
	command.Dir, command.Env = b.folder, slices.Concat(os.Environ(), b.env)
	return command
}

// Text returns what a command prints for an agent.
func (b *Browser) Text(ctx context.Context, args ...string) (output string, exitCode int) {
	ctx, cancel := context.WithTimeout(ctx, commandLimit)
	defer cancel()
	command := b.command(ctx, args)
	printed, _ := command.CombinedOutput() // the exit code is -1 for one that did not run to its end
	return string(printed), command.ProcessState.ExitCode()
}

// Call decodes a command's answer. A command that fails also answers, so that is not an error here.
func (b *Browser) Call(ctx context.Context, answer any, args ...string) error {
	ctx, cancel := context.WithTimeout(ctx, commandLimit)
	defer cancel()
	output, runErr := b.command(ctx, slices.Concat(args, []string{"--json"})).Output()
	if err := json.Unmarshal(output, answer); err != nil {
		return fmt.Errorf("%s: %w", strings.Join(args[:min(2, len(args))], " "), errors.Join(ctx.Err(), runErr, err))
	}
	return nil
}

// Run runs a command that prints a report, with nothing cut or masked.
func (b *Browser) Run(ctx context.Context, args ...string) (*Report, error) {
	report, began := &Report{}, time.Now()
	err := b.Call(ctx, report, slices.Concat(args, []string{"--full", "--reveal"})...)
	report.Returned = time.Now()
	report.Took = report.Returned.Sub(began)
	return report, err
}

// CloseTab closes the current tab.
func (b *Browser) CloseTab(ctx context.Context) error {
	var answer struct{ Error *Failure }
	if err := b.Call(ctx, &answer, "tab", "close"); err != nil || answer.Error == nil {
		return err
	}
	return answer.Error
}

// CDP asks Chromium itself. The product only carries the call and its answer.
func (b *Browser) CDP(ctx context.Context, method string, params map[string]any, result any) error {
	encoded, err := json.Marshal(params)
	if err != nil {
		return err
	}
	answer := struct {
		Error *Failure
		Value any
	}{Value: result}
	if err := b.Call(ctx, &answer, "cdp", method, string(encoded), "--full", "--reveal"); err != nil {
		return err
	}
	if answer.Error != nil {
		return fmt.Errorf("%s: %w", method, answer.Error)
	}
	return nil
}

// Inspected says which element a ref means.
type Inspected struct {
	Tag        string
	Attributes struct{ Class string }
	Box        struct{ X, Y, Width, Height float64 }
}

// Inspect returns nil for a ref that the product cannot find any more.
func (b *Browser) Inspect(ctx context.Context, ref string) *Inspected {
	var answer struct{ Elements []Inspected }
	if err := b.Call(ctx, &answer, "inspect", ref, "--timeout", "1000"); err != nil || len(answer.Elements) != 1 {
		return nil
	}
	return &answer.Elements[0]
}
