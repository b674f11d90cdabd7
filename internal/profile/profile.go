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

// ReadFile reads a storage state from anywhere.
func ReadFile(path string) (*Login, error) {
	data, err := files.ReadText(path, largestFile)
	if err != nil {
		return nil, fault.File(err, "read the storage state")
	}
	login, err := Parse(data)
	if err != nil {
		return nil, fault.New(fault.FileError, "%s is not a Playwright storage state: %v", path, err).WithHint("write one with `agent-browser profile save NAME`, or Playwright's storageState()")
	}
	return login, nil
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
func (s Store) Read(name string) (*Login, error) {
	if !s.Exists(name) {
		return nil, s.missing(name)
	}
	return ReadFile(s.Path(name))
}

// Write replaces a profile whole, so that of two writers one wins.
func (s Store) Write(name string, login *Login) error {
	if _, err := s.Project.PrivateDir(folder); err != nil {
		return err
	}
	return files.Write(s.Path(name), login.JSON)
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

// Listing is a profile in a list.
type Listing struct {
	Name  string    `json:"name"`
	Saved time.Time `json:"saved"`
}

// List lists the profiles by name.
func (s Store) List() []Listing {
	entries := []Listing{}
	found, _ := os.ReadDir(filepath.Join(s.Project.DataDir(), folder)) // no folder, no profiles
	for _, file := range found {
		name, isProfile := strings.CutSuffix(file.Name(), ".json")
		if info, err := file.Info(); err == nil && isProfile && files.CheckName("profile", name) == nil {
			entries = append(entries, Listing{name, info.ModTime()})
		}
	}
	return entries
}
