// Package profiles holds the commands that save, list and remove logins.
package profiles

import (
	"context"
	"fmt"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/profile"
)

// Named is the argument of the commands on one profile.
type Named struct {
	Name string `arg:"" placeholder:"NAME" json:"name" help:"The profile."`
}

// Check finds bad usage.
func (n *Named) Check() error { return files.CheckName("profile", n.Name) }

type saved struct {
	Name    string `json:"name"`
	Path    string `json:"path"`
	Cookies int    `json:"cookies"`
	Origins int    `json:"origins"`
}

func (s *saved) Text() string {
	return fmt.Sprintf("saved %s: %s, storage of %s", s.Name, text.Count(s.Cookies, "cookie"), text.Count(s.Origins, "origin"))
}

// Replacing is the flag of the commands that write a profile.
type Replacing struct {
	Force bool `json:"force,omitempty" help:"Replace a saved login even with a signed-out one."`
}

func (r Replacing) store(c *command.Call, name string, login *profile.Login) (*saved, error) {
	profiles := c.Host.Profiles()
	// One that cannot be read holds nothing to lose.
	if old, err := profiles.Read(name); err == nil && !r.Force && login.LosesLoginOf(old) {
		return nil, fault.New(fault.ValueRefused, "the profile %s holds a login, and what would replace it looks signed out; the profile is as it was", text.Quote(name)).
			WithHint("sign in first, or add --force to replace it anyway")
	}
	if err := profiles.Write(name, login); err != nil {
		return nil, err
	}
	origins := map[string]bool{}
	for _, entry := range login.Entries() {
		if entry.Kind != "cookie" {
			origins[entry.Site] = true
		}
	}
	return &saved{name, profiles.Path(name), len(login.Cookies), len(origins)}, nil
}

// Save saves the session's login.
type Save struct {
	Named
	Replacing
	command.Common
}

// Run implements the command.
func (p *Save) Run(ctx context.Context, c *command.Call) (*saved, error) {
	if err := c.Session().CheckNoDialog(); err != nil {
		return nil, err
	}
	login, err := c.Session().Login(ctx)
	if err != nil {
		return nil, err
	}
	result, err := p.store(c, p.Name, login)
	if err == nil {
		c.Slot.NoteProfile(p.Name, login)
	}
	return result, err
}

// Import stores a storage state that Playwright wrote.
type Import struct {
	Named
	File string `arg:"" placeholder:"FILE" json:"file" help:"A Playwright storage state."`
	Replacing
	command.Common
}

// Run implements the command.
func (p *Import) Run(_ context.Context, c *command.Call) (*saved, error) {
	login, err := profile.ReadFile(home.Resolve(c.Dir, p.File))
	if err != nil {
		return nil, err
	}
	return p.store(c, p.Name, login)
}

// List lists the profiles.
type List struct {
	command.Common
}

type profileList struct {
	Profiles []profile.Listing `json:"profiles"`
}

func (p *profileList) Text() string {
	return command.ListOr("no profiles", p.Profiles, func(entry profile.Listing) string {
		return entry.Name + "  saved " + entry.Saved.Format("2006-01-02 15:04")
	})
}

// Run implements the command.
func (*List) Run(_ context.Context, c *command.Call) (*profileList, error) {
	return &profileList{c.Host.Profiles().List()}, nil
}

// Show lists what a profile holds.
type Show struct {
	Named
	command.Size
	command.Common
}

type storedItem struct {
	Kind  string `json:"kind"`
	Site  string `json:"site"`
	Name  string `json:"name"`
	Value string `json:"value,omitempty" mask:"always"`
	// Expired is set for a cookie that the browser will drop.
	Expired bool `json:"expired,omitempty"`
}

type profileContent struct {
	Items []storedItem `json:"items"`
}

func (p *profileContent) Text() string {
	return command.ListOr("the profile is empty", p.Items, func(item storedItem) string {
		line := strings.TrimSuffix(fmt.Sprintf("%s %s %s=%s", item.Kind, item.Site, item.Name, item.Value), "=")
		if item.Expired {
			line += " (expired)"
		}
		return line
	})
}

// Run implements the command.
func (p *Show) Run(_ context.Context, c *command.Call) (*profileContent, error) {
	login, err := c.Host.Profiles().Read(p.Name)
	if err != nil {
		return nil, err
	}
	content := &profileContent{Items: []storedItem{}}
	for _, entry := range login.Entries() {
		if entry.Kind == "indexedDB" {
			entry.Value = ""
		}
		content.Items = append(content.Items, storedItem(entry))
	}
	return content, nil
}

// Delete removes a profile.
type Delete struct {
	Named
	command.Common
}

// Run implements the command.
func (p *Delete) Run(_ context.Context, c *command.Call) (*command.Message, error) {
	if err := c.Host.Profiles().Delete(p.Name); err != nil {
		return nil, err
	}
	return command.Say("deleted " + p.Name), nil
}
