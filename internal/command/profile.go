package command

import (
	"context"
	"fmt"
	"strings"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/internal/profile"
	"agent-browser/internal/secret"
	"agent-browser/session"
	"agent-browser/state"
)

const loginLimit = 20 * time.Second

func (c *Call) profiles() profile.Store { return profile.Store{Project: c.project()} }

// login is what a new context is to start from, or nil to keep or carry over what the session has.
func (o *Open) login(c *Call, options session.Options) (session.Login, error) {
	c.live.mu.Lock()
	current, isNew := c.live.profile, c.live.view == nil
	c.live.mu.Unlock()
	switch {
	case o.SaveProfile && o.Profile+current == "":
		return nil, usage("--save-profile needs a profile to save to").WithHint("add --profile NAME")
	case o.Profile != "" && options.UserDataDir != "":
		return nil, usage("a profile would replace the logins in the user data folder").WithHint("use one or the other")
	case o.Profile != "" && (!o.SaveProfile || c.profiles().Exists(o.Profile)) && (o.Profile != current || !c.live.savesBack()):
		login, _, err := c.profiles().Read(o.Profile)
		return login, err
	case isNew && o.Profile == "" && c.Settings.StorageStatePath != "" && !options.Attach.IsGuest() && options.UserDataDir == "":
		login, _, err := profile.ReadFile(c.Settings.StorageStatePath)
		return login, err
	}
	return nil, nil
}

func (l *live) savesBack() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.saveBack
}

// saveProfile writes the login back, if that was asked for and the browser is still there.
func (h *Host) saveProfile(l *live, view *state.View) error {
	l.mu.Lock()
	name, wanted := l.profile, l.saveBack
	l.mu.Unlock()
	if !wanted || view.Lost() != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), loginLimit)
	defer cancel()
	_, _ = view.Ready(ctx) // a tab that is still stuck shows below
	login, err := view.Login(ctx)
	if err != nil {
		return fault.New(fault.BrowserFailed, "the profile %s was not saved, and is as it was: %v", name, err).WithHint("sign in again, then run `agent-browser profile save %s`", name)
	}
	return profile.Store{Project: h.project}.Write(name, login)
}

// Named is the argument of the commands on one profile.
type Named struct {
	Name string `arg:"" placeholder:"NAME" json:"name" help:"The profile."`
}

// Check implements the dispatcher's check of usage.
func (n *Named) Check() error { return files.CheckName("profile", n.Name) }

type savedProfile struct {
	Name    string `json:"name"`
	Path    string `json:"path"`
	Cookies int    `json:"cookies"`
	Origins int    `json:"origins"`
}

func (s savedProfile) Text() string {
	return fmt.Sprintf("saved %s: %s, storage of %s", s.Name, text.Count(s.Cookies, "cookie"), text.Count(s.Origins, "origin"))
}

func (c *Call) storeProfile(name string, login []byte) (Result, error) {
	parsed, err := profile.Parse(login)
	if err == nil {
		err = c.profiles().Write(name, login)
	}
	if err != nil {
		return nil, err
	}
	return savedProfile{name, c.profiles().Path(name), len(parsed.Cookies), len(parsed.Origins)}, nil
}

// ProfileSave saves the session's login.
type ProfileSave struct {
	Named
	Common
}

// Run implements Command.
func (p *ProfileSave) Run(ctx context.Context, c *Call) (Result, error) {
	ctx, cancel := c.deadline(ctx, loginLimit)
	defer cancel()
	if tab, err := c.view().Current(); err == nil && tab.Location().Dialog != nil {
		return nil, fault.New(fault.DialogOpen, "a dialog is open, so the page's storage cannot be read").WithHint("answer it with `agent-browser act dialog:accept` or `dialog:dismiss`")
	}
	login, err := c.view().Login(ctx)
	if err != nil {
		return nil, err
	}
	return c.storeProfile(p.Name, login)
}

// ProfileImport stores a storage state that Playwright wrote.
type ProfileImport struct {
	Named
	File string `arg:"" placeholder:"FILE" json:"file" help:"A Playwright storage state."`
	Common
}

// Run implements Command.
func (p *ProfileImport) Run(_ context.Context, c *Call) (Result, error) {
	login, _, err := profile.ReadFile(home.Resolve(c.Dir, p.File))
	if err != nil {
		return nil, err
	}
	return c.storeProfile(p.Name, login)
}

// ProfileList lists the profiles.
type ProfileList struct {
	Common
}

type profileList struct {
	Profiles []profile.Entry `json:"profiles"`
}

func (p profileList) Text() string {
	return listOr("no profiles", p.Profiles, func(entry profile.Entry) string {
		return entry.Name + "  saved " + entry.Saved.Format("2006-01-02 15:04")
	})
}

// Run implements Command.
func (*ProfileList) Run(_ context.Context, c *Call) (Result, error) {
	return profileList{c.profiles().List()}, nil
}

// ProfileShow lists what a profile holds.
type ProfileShow struct {
	Named
	Size
	Common
}

type storedItem struct {
	Kind  string `json:"kind"`
	Site  string `json:"site"`
	Name  string `json:"name"`
	Value string `json:"value,omitempty"`
	// Expired is set for a cookie that the browser will drop.
	Expired bool `json:"expired,omitempty"`
}

type profileContent struct {
	Items []storedItem `json:"items"`
}

func (p profileContent) Text() string {
	return listOr("the profile is empty", p.Items, func(item storedItem) string {
		line := strings.TrimSuffix(fmt.Sprintf("%s %s %s=%s", item.Kind, item.Site, item.Name, item.Value), "=")
		if item.Expired {
			line += " (expired)"
		}
		return line
	})
}

// Run implements Command.
func (p *ProfileShow) Run(_ context.Context, c *Call) (Result, error) {
	_, stored, err := c.profiles().Read(p.Name)
	if err != nil {
		return nil, err
	}
	content := profileContent{Items: []storedItem{}}
	for _, cookie := range stored.Cookies {
		content.Items = append(content.Items, storedItem{"cookie", cookie.Domain, cookie.Name, c.hidden(cookie.Value), cookie.Expires > 0 && int64(cookie.Expires) < time.Now().Unix()})
	}
	for _, origin := range stored.Origins {
		for _, item := range origin.LocalStorage {
			content.Items = append(content.Items, storedItem{Kind: "localStorage", Site: origin.Origin, Name: item.Name, Value: c.hidden(item.Value)})
		}
		for _, database := range origin.IndexedDB {
			content.Items = append(content.Items, storedItem{Kind: "indexedDB", Site: origin.Origin, Name: database.Name})
		}
	}
	return content, nil
}

// hidden masks a value that is a secret whatever it looks like.
func (c *Call) hidden(value string) string {
	if c.sized.Reveal {
		return value
	}
	return secret.Mask
}

// ProfileDelete removes a profile.
type ProfileDelete struct {
	Named
	Common
}

// Run implements Command.
func (p *ProfileDelete) Run(_ context.Context, c *Call) (Result, error) {
	if err := c.profiles().Delete(p.Name); err != nil {
		return nil, err
	}
	return Message{"deleted " + p.Name}, nil
}
