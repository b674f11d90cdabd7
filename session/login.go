package session

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/parallel"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/driver"
	"agent-browser/internal/page"
	"agent-browser/internal/profile"
	"agent-browser/internal/secret"
)

// seed is session storage that waits for the first tab to reach its origin.
type seed struct {
	profile.SessionStorage
	tab  *Tab
	stop func()
}

// Login reads the session's cookies and storage.
func (s *Session) Login(ctx context.Context) (*profile.Login, error) {
	state, err := s.Browser.StorageState(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := s.sessionStorage(ctx)
	if err != nil {
		return nil, err
	}
	return profile.NewLogin(state, stored)
}

// sessionStorage reads that of each open tab's page. Where tabs share an origin, the current one's wins.
func (s *Session) sessionStorage(ctx context.Context) (all []profile.SessionStorage, err error) {
	tabs := slices.DeleteFunc(s.Tabs(), func(tab TabInfo) bool { return urls.Origin(tab.URL) == "" })
	if at := slices.IndexFunc(tabs, func(tab TabInfo) bool { return tab.Current }); at > 0 {
		tabs[0], tabs[at] = tabs[at], tabs[0]
	}
	all = make([]profile.SessionStorage, len(tabs))
	for _, failure := range parallel.Each(tabs, func(i int, tab TabInfo) error {
		document, err := tab.Tab.Document(ctx)
		if err != nil {
			return err
		}
		items, err := document.ReadStorage(ctx, page.SessionStorage)
		all[i].Origin = urls.Origin(tab.URL)
		for _, item := range items {
			all[i].Items = append(all[i].Items, profile.Item{Name: item.Key, Value: item.Value})
		}
		return err
	}) {
		// A page that may not use storage, or that has crashed, has none to lose.
		if errors.Is(failure, browser.ErrNoAnswer) || fault.Is(failure, fault.DialogOpen) {
			return nil, failure
		}
	}
	s.read(func() {
		for _, waiting := range s.seeds {
			all = append(all, waiting.SessionStorage)
		}
	})
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(stored profile.SessionStorage) bool {
		isRepeat := seen[stored.Origin]
		seen[stored.Origin] = true
		return isRepeat || len(stored.Items) == 0
	}), nil
}

// SignIn gives a login to a session that has not loaded a page.
func (s *Session) SignIn(ctx context.Context, login *profile.Login) error {
	s.rememberLogin(login)
	first, err := s.Current()
	if err = cmp.Or(err, s.Browser.SetStorageState(ctx, login.JSON)); err != nil {
		return err
	}
	return first.seedSessionStorage(ctx, login.SessionStorage)
}

func (t *Tab) seedSessionStorage(ctx context.Context, all []profile.SessionStorage) error {
	s := t.session
	for _, stored := range all {
		items := []page.StorageItem{}
		for _, item := range stored.Items {
			items = append(items, page.StorageItem{Key: item.Name, Value: item.Value})
		}
		stop, err := race(ctx, s, t.blocked, func(ctx context.Context) (func(), error) {
			return t.target.SeedSessionStorage(ctx, stored.Origin, items)
		})
		if err != nil {
			return err
		}
		s.update(func() { s.seeds = append(s.seeds, seed{stored, t, stop}) })
	}
	return nil
}

// consumeSeed ends the seeding of an origin once its first document has it, so that a later logout lasts.
func (t *Tab) consumeSeed(address string) {
	t.session.seeds = slices.DeleteFunc(t.session.seeds, func(waiting seed) bool {
		reached := waiting.tab == t && waiting.Origin == urls.Origin(address)
		if reached {
			waiting.stop()
		}
		return reached
	})
}

// rememberLogin tells the masker of the secrets that a session starts with.
func (s *Session) rememberLogin(login *profile.Login) {
	for _, cookie := range login.Cookies {
		s.Secrets.RememberCookie(cookie.Name, cookie.Value, cookie.HTTPOnly)
	}
	for _, entry := range login.Entries() {
		if entry.Kind != "cookie" && secret.IsNamed(entry.Name) {
			s.Secrets.Remember(entry.Value)
		}
	}
}

// RememberCookies tells the masker of the current page's cookies, which a script may have set with no request to show it.
func (s *Session) RememberCookies(ctx context.Context) {
	var t *Tab
	if s.read(func() { t = s.current }); t == nil {
		return
	}
	cookies, _ := race(ctx, s, t.ended, t.target.Cookies) // those that went over the network are known already
	for _, cookie := range cookies {
		s.Secrets.RememberCookie(cookie.Name, cookie.Value, cookie.HTTPOnly)
	}
}

// HTTP makes a request with the session's cookies, and tells the masker of those that it sent or got.
func (s *Session) HTTP(ctx context.Context, request driver.HTTPRequest) (driver.HTTPResponse, error) {
	response, err := s.Browser.HTTP(ctx, request)
	if err != nil {
		return response, err
	}
	cookies, err := s.Browser.Cookies(ctx)
	for _, cookie := range cookies {
		s.Secrets.RememberCookie(cookie.Name, cookie.Value, cookie.HttpOnly)
	}
	return response, err
}
