package host

import (
	"context"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/profile"
	"agent-browser/session"
)

// LoginLimit is how long reading a session's cookies and storage may take.
const LoginLimit = 20 * time.Second

// profileLink ties a session to the profile that it started from.
type profileLink struct {
	name string
	// known is the profile as the session last read or wrote it, or nil if there was none.
	known     *profile.Login
	savesBack bool
}

// Profiles are the project's saved logins.
func (h *Host) Profiles() profile.Store { return profile.Store{Project: h.Project} }

// Profile is the one that the session started from, and whether it is written back at the end.
func (s *Slot) Profile() (name string, savesBack bool) {
	s.host.locked(func() { name, savesBack = s.profile.name, s.profile.savesBack })
	return name, savesBack
}

// LinkProfile notes the profile that open named, if any, and the login that it loaded, if any.
func (s *Slot) LinkProfile(name string, loaded *profile.Login, savesBack bool) {
	s.host.locked(func() {
		if name != "" && name != s.profile.name {
			s.profile = profileLink{name: name}
		}
		s.profile.savesBack = s.profile.savesBack || savesBack
	})
	s.NoteProfile(name, loaded)
}

// NoteProfile notes what a profile holds, where the session has just read or written it.
func (s *Slot) NoteProfile(name string, login *profile.Login) {
	s.host.locked(func() {
		if name == s.profile.name && login != nil {
			s.profile.known = login
		}
	})
}

// saveProfile writes back what the session changed, if that was asked for and the browser is still there.
func (s *Slot) saveProfile(from *session.Session) error {
	h := s.host
	var link profileLink
	if h.locked(func() { link = s.profile }); !link.savesBack || from.Lost() != nil {
		return nil
	}
	login, err := readLogin(context.Background(), from, LoginLimit)
	if err != nil {
		return fault.New(fault.BrowserFailed, "the profile %s was not saved, and is as it was: %v", link.name, err).WithHint("sign in again, then run `agent-browser profile save %s`", link.name)
	}
	h.savingProfile.Lock()
	defer h.savingProfile.Unlock()
	return h.Profiles().Update(link.name, link.known, login)
}
