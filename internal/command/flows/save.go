// Package flows holds flow save. The commands that read flows run in the caller, and are in package flow.
package flows

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/flow/format"
	"agent-browser/internal/flow/recording"
	"agent-browser/internal/host"
	"agent-browser/internal/secret"
)

// Save writes the session's steps as a flow.
type Save struct {
	File  string `arg:"" placeholder:"FILE" json:"file" help:"Where to write it; .flow is added if missing."`
	Force bool   `json:"force,omitempty" help:"Overwrite a file that is there."`
	command.Several
}

// Check finds bad usage.
func (f *Save) Check() error { return command.Required(f.File, "flow save needs a file") }

type savedFlow struct {
	File          string   `json:"file"`
	Lines         int      `json:"lines"`
	BaseURL       string   `json:"baseURL,omitempty"`
	Variables     []string `json:"variables"`
	Checks        bool     `json:"-"`
	FailedChanges int      `json:"-"`
}

func (s *savedFlow) Text() string {
	var run []string
	for _, name := range s.Variables {
		run = append(run, name+"=…")
	}
	if run = append(run, "agent-browser test "+format.Quote(s.File)); s.BaseURL != "" {
		run = append(run, "--base-url "+s.BaseURL)
	}
	lines := []string{fmt.Sprintf("saved %s (%s)", s.File, text.Count(s.Lines, "line")), "Run it with: " + strings.Join(run, " ")}
	if !s.Checks {
		lines = append(lines, "Note: it has no expect, so it checks only that its steps work and cause no error")
	}
	if s.FailedChanges > 0 {
		lines = append(lines, fmt.Sprintf("Note: it leaves out %s that changed the page, so it may not do what the session did", text.Count(s.FailedChanges, "failed step")))
	}
	return strings.Join(lines, "\n")
}

// Run implements the command.
func (f *Save) Run(_ context.Context, c *command.Call) (*savedFlow, error) {
	path := strings.TrimSuffix(home.Resolve(c.Dir, f.File), format.Extension) + format.Extension
	all, err := f.gather(c)
	if err != nil {
		return nil, err
	}
	flow := recording.Write(all.lines, filepath.Dir(path), all.secrets.Finder())
	if !f.Force && files.Exists(path) {
		return nil, fault.New(fault.FileError, "%s exists, and may have been edited", home.Shown(c.Dir, path)).WithHint("add --force to replace it, or choose another name")
	}
	return &savedFlow{home.Shown(c.Dir, path), flow.Lines, flow.BaseURL, append([]string{}, flow.Variables...), flow.Checks, all.failedChanges}, files.WriteShared(path, flow.Bytes())
}

// recorded is what the sessions of a flow have done between them.
type recorded struct {
	lines         []recording.Line
	secrets       secret.Masker
	failedChanges int
}

func (f *Save) gather(c *command.Call) (*recorded, error) {
	names := slices.Compact(slices.Sorted(slices.Values(f.Sessions)))
	if len(names) == 0 {
		names = []string{c.SessionName}
	}
	all := &recorded{}
	for _, name := range names {
		slot, err := c.Host.Find(name)
		if err != nil {
			return nil, err
		}
		if len(names) == 1 || name == host.DefaultSession {
			name = ""
		}
		lines, err := slot.Recording.Lines(name)
		if err != nil {
			return nil, err
		}
		all.failedChanges += slot.Recording.FailedChanges()
		if all.lines = append(all.lines, lines...); slot.View() != nil {
			all.secrets.Inherit(slot.View().Session.Secrets)
		}
	}
	return all, nil
}
