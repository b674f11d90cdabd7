// Package profile stores logins, as Playwright storage state, where only the user can read them and git ignores them.
package profile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
)

const (
	folder      = "profiles"
	largestFile = 100 << 20
)

// State is what we read of a storage state. The file is kept as it is, with whatever else it has.
type State struct {
	Cookies []struct {
		Name, Value, Domain, Path, URL, SameSite string
		Expires                                  float64
	}
	Origins []struct {
		Origin       string
		LocalStorage []struct{ Name, Value string }
		IndexedDB    []struct{ Name string }
	}
}

// ReadFile reads a storage state from anywhere.
func ReadFile(path string) ([]byte, State, error) {
	data, err := files.ReadText(path, largestFile)
	if err != nil {
		return nil, State{}, fault.File(err, "read the storage state")
	}
	state, err := Parse(data)
	if err != nil {
		return nil, state, fault.New(fault.FileError, "%s is not a Playwright storage state: %v", path, err).WithHint("write one with `agent-browser profile save NAME`, or Playwright's storageState()")
	}
	return data, state, nil
}

// Store is a project's profiles.
type Store struct {
	Project home.Project
}

// Path is a profile's file.
func (s Store) Path(name string) string {
	return filepath.Join(s.Project.DataDir(), folder, name+".json")
}

// Exists says whether there is such a profile.
func (s Store) Exists(name string) bool {
	_, err := os.Stat(s.Path(name))
	return !errors.Is(err, fs.ErrNotExist)
}

func (s Store) missing(name string) error {
	var names []string
	for _, entry := range s.List() {
		names = append(names, entry.Name)
	}
	return fault.New(fault.NotFound, "there is no profile %s", text.Quote(name)).WithHint("%s", text.DidYouMean(name, names, "sign in, then run `agent-browser profile save "+name+"`"))
}

// Read returns a profile.
func (s Store) Read(name string) ([]byte, State, error) {
	if !s.Exists(name) {
		return nil, State{}, s.missing(name)
	}
	return ReadFile(s.Path(name))
}

// Write replaces a profile whole, so that of two writers one wins.
func (s Store) Write(name string, data []byte) error {
	if _, err := s.Project.PrivateDir(folder); err != nil {
		return err
	}
	return files.Write(s.Path(name), data)
}

// Delete removes a profile.
func (s Store) Delete(name string) error {
	if !s.Exists(name) {
		return s.missing(name)
	}
	if err := os.Remove(s.Path(name)); err != nil {
		return fault.File(err, "delete the profile")
	}
	return nil
}

// Entry is a profile in a list.
type Entry struct {
	Name  string    `json:"name"`
	Saved time.Time `json:"saved"`
}

// List lists the profiles by name.
func (s Store) List() []Entry {
	entries := []Entry{}
	found, _ := os.ReadDir(filepath.Join(s.Project.DataDir(), folder)) // no folder, no profiles
	for _, file := range found {
		name, isProfile := strings.CutSuffix(file.Name(), ".json")
		if info, err := file.Info(); err == nil && isProfile && files.CheckName("profile", name) == nil {
			entries = append(entries, Entry{name, info.ModTime()})
		}
	}
	return entries
}
