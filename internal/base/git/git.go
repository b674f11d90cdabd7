// Package git asks git about a project's files.
package git

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
)

// Folder is a folder in a repository. Paths are relative to it, with slashes, and nothing outside it is listed.
type Folder string

func (f Folder) run(ctx context.Context, args ...string) (string, error) {
	return f.feed(ctx, "", args...)
}

func (f Folder) feed(ctx context.Context, input string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks"}, args...)...)
	command.Dir, command.Stdin = string(f), strings.NewReader(input)
	out, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = errors.New(string(bytes.TrimSpace(exit.Stderr)))
	}
	return string(out), err
}

func (f Folder) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := f.run(ctx, args...)
	paths := strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// Files lists those that are tracked or that git does not ignore. Installed packages are left out even where nothing ignores them.
func (f Folder) Files(ctx context.Context) ([]string, error) {
	return f.list(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--exclude=node_modules")
}

// Base is the commit to compare with: HEAD, or its merge base with a ref. It is empty before the first commit.
func (f Folder) Base(ctx context.Context, ref string) (string, error) {
	if _, err := f.run(ctx, "rev-parse", "--git-dir"); err != nil || f == "" {
		return "", fault.New(fault.Unsupported, "git is needed to tell which lines have changed, and finds no repository here").
			WithHint("install git, run `git init` in the project's folder, and commit the code from before the change")
	}
	if ref == "" {
		head, _ := f.run(ctx, "rev-parse", "--quiet", "--verify", "HEAD") // there may be no commit yet
		return strings.TrimSpace(head), nil
	}
	base, err := f.run(ctx, "merge-base", "--end-of-options", ref, "HEAD")
	if err != nil {
		return "", fault.New(fault.Usage, "git finds no commit that %s and HEAD share", text.Quote(ref)).WithHint("name a branch or a commit; a shallow clone must first fetch it")
	}
	return strings.TrimSpace(base), nil
}

// Change is a file that differs from a commit.
type Change struct {
	// Path is where it is, or was if it has been deleted. Was is its path in the commit, or "" for a new file.
	Path, Was string
}

// Changes lists the files that differ from a commit, untracked ones included.
func (f Folder) Changes(ctx context.Context, commit string) (changes []Change, err error) {
	var added []string
	if commit == "" {
		added, err = f.Files(ctx)
	} else if added, err = f.list(ctx, "ls-files", "-z", "--others", "--exclude-standard", "--exclude=node_modules"); err == nil {
		changes, err = f.trackedChanges(ctx, commit)
	}
	for _, path := range added {
		changes = append(changes, Change{Path: path})
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return changes, err
}

func (f Folder) trackedChanges(ctx context.Context, commit string) (changes []Change, err error) {
	out, err := f.run(ctx, "diff", "-z", "--name-status", "--find-renames", "--relative", "--no-ext-diff", commit, "--")
	for fields := strings.Split(out, "\x00"); len(fields) > 2; fields = fields[2:] {
		change := Change{fields[1], fields[1]}
		switch fields[0][0] {
		case 'A':
			change.Was = ""
		case 'R':
			change.Path, fields = fields[2], fields[1:]
		}
		changes = append(changes, change)
	}
	return changes, err
}

// Contents reads the changed files as a commit has them. A new one is empty.
func (f Folder) Contents(ctx context.Context, commit string, changes []Change) ([]string, error) {
	var names strings.Builder
	for _, change := range changes {
		if change.Was != "" {
			names.WriteString(commit + ":./" + change.Was + "\x00")
		}
	}
	out, err := f.feed(ctx, names.String(), "cat-file", "--batch=%(objectsize)", "-z")
	contents := make([]string, len(changes))
	for i, change := range changes {
		if change.Was == "" {
			continue
		}
		var header string
		header, out, _ = strings.Cut(out, "\n")
		if size, err := strconv.Atoi(header); err == nil && size < len(out) {
			contents[i], out = out[:size], out[size+1:]
		}
	}
	return contents, err
}
