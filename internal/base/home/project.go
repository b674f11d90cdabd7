// Package home says where things are: the project, its daemon's files, and the user's cache.
package home

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
)

// ConfigNames are the files that hold a project's settings, in order of preference.
var ConfigNames = []string{"agent.browser.config.json", "agent.browser.config.ts", "agent.browser.config.js", "agent.browser.config.mjs"}

// Project is the scope of one daemon. Root is empty outside any project, where the user has one scope.
type Project struct {
	Root string
}

// FindProject returns the nearest folder at or above dir that has .git or a config file.
func FindProject(dir string) Project {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	for {
		for _, marker := range append([]string{".git"}, ConfigNames...) {
			if _, err := os.Lstat(filepath.Join(dir, marker)); err == nil {
				return Project{Root: dir}
			}
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return Project{}
		}
		dir = parent
	}
}

// RuntimeDir makes and returns the private folder of the project's daemon. Its path is short enough for a socket.
func (p Project) RuntimeDir() (string, error) {
	base, err := UserRuntimeDir()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(p.Root))
	dir := filepath.Join(base, hex.EncodeToString(sum[:6]))
	return dir, makePrivate(dir)
}

// DataDir is where the project keeps its scripts, notes, profiles and artifacts.
func (p Project) DataDir() string {
	if p.Root == "" {
		return ConfigDir()
	}
	return filepath.Join(p.Root, ".agent-browser")
}

// PrivateDir makes and returns a folder in DataDir that only the user can read and git ignores.
func (p Project) PrivateDir(name string) (string, error) {
	dir := filepath.Join(p.DataDir(), name)
	if err := os.MkdirAll(p.DataDir(), 0o755); err != nil {
		return "", fault.File(err, "make "+dir)
	}
	ignore := filepath.Join(dir, ".gitignore")
	if _, err := os.Stat(ignore); err == nil {
		return dir, nil
	}
	return dir, files.Write(ignore, []byte("*\n"))
}
