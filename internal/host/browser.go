package host

import (
	"context"
	"errors"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/launch"
	"agent-browser/internal/profile"
	"agent-browser/session"
	"agent-browser/state"
)

// StartLimit allows for fetching the driver on the first start, and for a user's approval of a connection.
const StartLimit = 3 * time.Minute

// Start says what a session is to run in.
type Start struct {
	browser.Options
	// Login, unless it is nil, replaces the cookies and storage.
	Login *profile.Login
	// IdleLimit ends a headless session that is not used for so long. Zero is never.
	IdleLimit time.Duration
	// Limit bounds each call to a browser that is running already.
	Limit time.Duration
}

// Provide gives the session a browser that suits the options. A login always takes a new context.
func (s *Slot) Provide(ctx context.Context, start Start) error {
	if s.View() == nil {
		return s.start(ctx, start)
	}
	old := s.View().Session
	switch was := old.Browser.Options(); {
	case old.Lost() != nil:
		return s.startAnew(ctx, start, lostSession(s.Name, old.Lost().Error(), "").Message)
	case start.Login != nil:
		if err := s.saveProfile(old); err != nil {
			return err
		}
		return s.startAnew(ctx, start, "the profile replaced the session's cookies, storage and tabs")
	case !was.Suits(start.Options):
		return s.move(ctx, start, "started a new browser for the changed options")
	case was == start.Options:
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, start.Limit)
	defer cancel()
	tab, err := old.Ready(ctx)
	if err != nil {
		return err
	}
	return tab.Resize(ctx, start.Width, start.Height)
}

// Trust has the browser trust the certificate of an app on loopback. That takes a launch, so a session that would lose by it is only told.
func (s *Slot) Trust(ctx context.Context, start *Start, address string) {
	trusting := launch.Trusting(ctx, start.Options, address)
	if view := s.View(); view != nil && trusting != start.Options {
		if running := view.Session; running.Browser.Options().Suits(start.Options) && (len(running.Tabs()) > 1 || !running.Browser.IsAsNew()) {
			running.Note("if this certificate is self-signed, a service worker can use it only after `agent-browser restart`")
			return
		}
	}
	start.Options = trusting
}

// Restart moves the session to a browser that has just been launched.
func (s *Slot) Restart(ctx context.Context, start Start) error {
	start.Options = s.View().Session.Browser.Options()
	s.host.spare.drop()
	s.host.pool.Retire(start.Launch)
	start.Options = launch.Trusting(ctx, start.Options, s.View().Session.LastURL())
	return s.move(ctx, start, "restarted in a new browser")
}

// move is startAnew with the present login, unless that would mix it with a browser profile that is not ours.
func (s *Slot) move(ctx context.Context, start Start, note string) (err error) {
	old := s.View().Session
	if was := old.Browser.Options(); start.Attach.IsGuest() || was.Attach.IsGuest() || start.UserDataDir != "" && start.UserDataDir != was.UserDataDir {
		return s.startAnew(ctx, start, note+"; it has its own cookies and storage")
	}
	if start.Login, err = readLogin(ctx, old, start.Limit); err != nil {
		return err
	}
	return s.startAnew(ctx, start, note+"; cookies and storage were carried over, but not other tabs, mocks or emulation")
}

// Login reads the session's cookies and storage.
func (s *Slot) Login(ctx context.Context) (login *profile.Login, err error) {
	err = s.StartedTurn(ctx, LoginLimit, func() (err error) {
		login, err = readLogin(ctx, s.View().Session, LoginLimit)
		return err
	})
	return login, err
}

// readLogin first frees the page, since a dialog or a loop would keep its storage from being read.
func readLogin(ctx context.Context, from *session.Session, limit time.Duration) (*profile.Login, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if _, err := from.Ready(ctx); err != nil {
		return nil, err
	}
	return from.Login(ctx)
}

// startAnew replaces the session's browser context, and says so. The old one stays if the new one cannot start.
func (s *Slot) startAnew(ctx context.Context, start Start, note string) error {
	old := s.View().Session
	// A profile folder serves one browser at a time.
	if dir := old.Browser.Options().UserDataDir; dir != "" && dir == start.UserDataDir {
		s.host.locked(func() { s.view = nil })
		if err := old.Close(); err != nil {
			return err
		}
	}
	if err := s.start(ctx, start); err != nil {
		return err
	}
	s.View().Session.Secrets.Inherit(old.Secrets)
	s.View().Session.Note(note)
	return nil
}

func (s *Slot) start(ctx context.Context, start Start) error {
	h := s.host
	started, err := h.openSession(ctx, start.Options, start.Login)
	if err != nil {
		return err
	}
	var old *state.View
	var predecessor *fault.Error
	var ended bool
	h.locked(func() {
		if old, ended = s.view, s.ended; ended {
			return
		}
		s.view, predecessor, s.predecessor = state.NewView(started), s.predecessor, nil
		// A window that a person may be looking at is never closed for idleness.
		if s.idleLimit = 0; !start.Launch.Headed && (!start.Attach.IsGuest() || start.Attach.Route == browser.ViaCloud) {
			s.idleLimit = start.IdleLimit
		}
		h.losses.expect(s.Name)
	})
	if ended {
		_ = started.Browser.Close()
		return fault.New(fault.NoSession, "the session was closed while it was starting").WithHint("run the command again")
	}
	if predecessor != nil {
		started.Note(predecessor.Message)
	}
	if old != nil {
		started.Camera.TakeOver(ctx, &old.Session.Camera)
		if err := old.Session.Close(); err != nil {
			started.Note(err.Error())
		}
	}
	context.AfterFunc(started.Browser.Life(), func() {
		_ = s.endIf(started.Lost().Error(), func() bool { return s.view != nil && s.view.Session == started })
	})
	return nil
}

func (h *Host) openSession(ctx context.Context, options browser.Options, login *profile.Login) (opened *session.Session, err error) {
	if opened = h.spare.take(ctx, options); opened == nil {
		if opened, err = h.newSession(ctx, options); err != nil {
			return nil, err
		}
	}
	if login != nil {
		if err := opened.SignIn(ctx, login); err != nil {
			return nil, errors.Join(opened.Browser.Close(), err)
		}
	}
	if h.KeepsSpare {
		h.spare.prepare(h, opened.Browser.Options())
	}
	return opened, nil
}

func (h *Host) newSession(ctx context.Context, options browser.Options) (*session.Session, error) {
	owned, err := h.pool.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	return session.New(ctx, owned, h.Saves, h.Coverage)
}
