package session

import (
	"context"
	"slices"

	"github.com/mxschmitt/playwright-go"
)

// Cookie is a cookie as Playwright's storage state has it.
type Cookie = playwright.Cookie

// Cookies lists the session's cookies; as a guest, those of the sites that our tabs have been to.
func (s *Session) Cookies(ctx context.Context) ([]Cookie, error) {
	return race(ctx, s, nil, func() ([]Cookie, error) { return s.lease.context.Cookies() })
}

// SetCookie sets a cookie. Without an expiry it lasts as long as the session.
func (s *Session) SetCookie(ctx context.Context, cookie Cookie) error {
	if cookie.Expires == 0 {
		cookie.Expires = -1
	}
	return s.do(ctx, func() error {
		return s.lease.context.AddCookies([]playwright.OptionalCookie{decode[playwright.OptionalCookie](cookie)})
	})
}

// ClearCookies removes the cookies with a name, or all for "". It expires them, which a guest may do too.
func (s *Session) ClearCookies(ctx context.Context, name string) (int, error) {
	cookies, err := s.Cookies(ctx)
	cookies = slices.DeleteFunc(cookies, func(cookie Cookie) bool { return name != "" && cookie.Name != name })
	for _, cookie := range cookies {
		if cookie.Expires = 1; err == nil {
			err = s.SetCookie(ctx, cookie)
		}
	}
	return len(cookies), err
}

// RememberCookies has the session mask its cookies' values, for output that could hold them under any name.
func (s *Session) RememberCookies(ctx context.Context) {
	// A short value is a preference, such as a language.
	const shortestSecret = 8
	cookies, _ := s.Cookies(ctx) // without them, what looks like a token is still masked
	for _, cookie := range cookies {
		if len(cookie.Value) >= shortestSecret {
			s.Secrets.Remember(cookie.Value)
		}
	}
}
