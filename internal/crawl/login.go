package crawl

import (
	"context"
	"slices"
	"strings"
	"sync"

	"agent-browser/internal/base/urls"
	"agent-browser/internal/browser/driver"
	"agent-browser/internal/command"
	"agent-browser/internal/host"
	"agent-browser/internal/page"
	"agent-browser/internal/profile"
	"agent-browser/internal/secret"
	"agent-browser/session"
)

// login is the copy of a session's login that workers start from. Where the app replaces a token, the session gets the new one too.
type login struct {
	// owner is nil where there is no session.
	owner *session.Session
	// rotates means that the app has a refresh token, of which two copies must never be in use.
	rotates bool

	mu     sync.Mutex
	copied *profile.Login
	// tokens holds the latest value of each cookie and storage item that may be one.
	tokens map[token]string
	// failure says why the session may have an old token.
	failure error
}

// token names a cookie, or an item of a web storage.
type token struct {
	area page.StorageArea
	name string
}

func mayBeToken(name, value string) bool {
	return secret.IsCredential(name) || secret.IsNamed(name) || secret.LooksGenerated(value) || strings.Contains(strings.ToLower(name+value), "token") || isRefresh(name)
}

func isRefresh(written string) bool { return strings.Contains(strings.ToLower(written), "refresh") }

func copyLogin(ctx context.Context, c *command.Call) (*login, error) {
	l := &login{tokens: map[token]string{}, copied: c.InFlow.Login}
	if c.View() != nil {
		l.owner, l.copied = c.Session(), nil
	}
	if copied, err := l.current(ctx); copied == nil || err != nil {
		return l, err
	}
	for _, cookie := range l.copied.Cookies {
		l.add(token{"", cookie.Name}, cookie.Value, cookie.HTTPOnly)
	}
	for _, origin := range l.copied.Origins {
		for _, item := range origin.LocalStorage {
			l.add(token{page.LocalStorage, item.Name}, item.Value, false)
		}
	}
	for _, origin := range l.copied.SessionStorage {
		for _, item := range origin.Items {
			l.add(token{page.SessionStorage, item.Name}, item.Value, false)
		}
	}
	return l, nil
}

func (l *login) add(t token, value string, isHidden bool) {
	if isHidden || mayBeToken(t.name, value) {
		l.tokens[t], l.rotates = value, l.rotates || isRefresh(t.name+value)
	}
}

// current is what a new worker starts from.
func (l *login) current(ctx context.Context) (_ *profile.Login, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.copied == nil && l.owner != nil {
		ctx, cancel := context.WithTimeout(ctx, host.LoginLimit)
		defer cancel()
		l.copied, err = l.owner.Login(ctx)
	}
	return l.copied, err
}

// follow gives the session each token that the app has replaced for a worker, and says whether there was one. One that was removed stays.
func (l *login) follow(ctx context.Context, w *worker) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := w.session()
	if len(l.tokens) == 0 || s == nil {
		return w.rotated
	}
	// The session needs its tokens also when the crawl has been interrupted.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), readLimit)
	defer cancel()
	isNew := func(t token, value string) bool {
		had, known := w.tokens[t]
		if !known || value == "" || value == had {
			return false
		}
		if w.tokens[t], w.rotated = value, true; l.owner != nil {
			l.tokens[t], l.copied = value, nil
		}
		return l.owner != nil
	}
	cookies, _ := s.Browser.Cookies(ctx) // a worker that has crashed has none
	if cookies = slices.DeleteFunc(cookies, func(c driver.Cookie) bool { return !isNew(token{"", c.Name}, c.Value) }); len(cookies) > 0 {
		l.note(l.owner.Browser.CopyCookies(ctx, cookies))
	}
	for _, area := range []page.StorageArea{page.LocalStorage, page.SessionStorage} {
		for _, item := range w.storage(ctx, area) {
			if isNew(token{area, item.Key}, item.Value) {
				l.note(l.store(ctx, urls.Origin(s.LastURL()), area, item))
			}
		}
	}
	return w.rotated
}

func (l *login) note(err error) {
	if err != nil {
		l.failure = err
	}
}

// store writes through one of the session's own tabs on the origin.
func (l *login) store(ctx context.Context, origin string, area page.StorageArea, item page.StorageItem) error {
	for _, tab := range l.owner.Tabs() {
		if urls.Origin(tab.URL) != origin {
			continue
		}
		document, err := tab.Tab.Document(ctx)
		if err != nil {
			return err
		}
		return document.WriteStorage(ctx, area, &item.Key, &item.Value)
	}
	return command.Usage("it has no tab on %s", origin)
}
