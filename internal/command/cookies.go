package command

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"agent-browser/actions"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/session"
)

// CookiesList lists cookies.
type CookiesList struct {
	Name string `arg:"" optional:"" placeholder:"NAME" json:"name,omitempty" help:"Only this one."`
	Size
	Common
}

type cookieList struct {
	Cookies []session.Cookie `json:"cookies"`
}

func (l cookieList) Text() string {
	return listOr("no cookies", l.Cookies, func(cookie session.Cookie) string {
		notes := []string{cookie.Domain + cookie.Path}
		if cookie.Expires > 0 {
			notes = append(notes, "until "+time.Unix(int64(cookie.Expires), 0).UTC().Format(time.RFC3339))
		}
		if cookie.HttpOnly {
			notes = append(notes, "HttpOnly")
		}
		if cookie.Secure {
			notes = append(notes, "Secure")
		}
		return fmt.Sprintf("%s=%s (%s)", cookie.Name, cookie.Value, strings.Join(notes, ", "))
	})
}

// Run implements Command.
func (l *CookiesList) Run(ctx context.Context, c *Call) (Result, error) {
	ctx, cancel := c.deadline(ctx, actions.StepLimit)
	defer cancel()
	cookies, err := c.view().Cookies(ctx)
	list := cookieList{Cookies: []session.Cookie{}}
	for _, cookie := range cookies {
		if cookie.Value = c.hidden(cookie.Value); l.Name == "" || l.Name == cookie.Name {
			list.Cookies = append(list.Cookies, cookie)
		}
	}
	if err == nil && l.Name != "" && len(list.Cookies) == 0 {
		err = fault.New(fault.NotFound, "there is no cookie %s", text.Quote(l.Name)).WithHint("list them with `agent-browser cookies`")
	}
	if err != nil {
		return nil, err
	}
	return list, nil
}

// CookiesSet sets a cookie.
type CookiesSet struct {
	Name     string `arg:"" placeholder:"NAME" json:"name" help:"Its name."`
	Value    string `arg:"" placeholder:"VALUE" json:"value" replay:"secret" help:"Its value."`
	URL      string `placeholder:"URL" json:"url,omitempty" help:"The site (default: the current page's)."`
	HTTPOnly bool   `json:"httpOnly,omitempty" help:"Keep it from scripts."`
	Common
}

// Check implements the dispatcher's check of usage.
func (s *CookiesSet) Check() error {
	if s.Name == "" || strings.ContainsAny(s.Name, "=; \t\r\n") || strings.ContainsAny(s.Value, ";\r\n") {
		return usage("a cookie's name holds no =, ; or space, and its value no ; or line break").WithHint("as in: agent-browser cookies set theme dark")
	}
	return nil
}

// Run implements Command.
func (s *CookiesSet) Run(ctx context.Context, c *Call) (Result, error) {
	ctx, cancel := c.deadline(ctx, actions.StepLimit)
	defer cancel()
	address := c.view().LastURL()
	if s.URL != "" {
		var err error
		if address, err = c.runner().ResolveURL(s.URL); err != nil {
			return nil, err
		}
	}
	site, err := url.Parse(session.OriginOf(address))
	if err != nil || site.Host == "" {
		return nil, usage("a cookie needs an http site").WithHint("open the app first, or add --url")
	}
	cookie := session.Cookie{Name: s.Name, Value: s.Value, Domain: site.Hostname(), Path: "/", HttpOnly: s.HTTPOnly, Secure: site.Scheme == "https" || strings.HasPrefix(s.Name, "__")}
	err = c.view().SetCookie(ctx, cookie)
	cookies, unread := c.view().Cookies(ctx)
	if fault.Is(err, fault.Unsupported) || unread != nil {
		return nil, cmp.Or(err, unread)
	}
	if !slices.ContainsFunc(cookies, func(held session.Cookie) bool { return held.Name == s.Name && held.Value == s.Value }) {
		return nil, fault.New(fault.ValueRefused, "the browser refused the cookie %s", text.Quote(s.Name)).WithHint("it may be over 4,096 bytes, or hold a character that cookies cannot")
	}
	c.record(s)
	return Message{text.OneLine("set " + s.Name + " for " + cookie.Domain)}, nil
}

// CookiesClear removes cookies.
type CookiesClear struct {
	Name string `arg:"" optional:"" placeholder:"NAME" json:"name,omitempty" help:"Only this one."`
	Common
}

// Run implements Command.
func (l *CookiesClear) Run(ctx context.Context, c *Call) (Result, error) {
	ctx, cancel := c.deadline(ctx, actions.StepLimit)
	defer cancel()
	cleared, err := c.view().ClearCookies(ctx, l.Name)
	if err != nil {
		return nil, err
	}
	c.record(l)
	return Message{"cleared " + text.Count(cleared, "cookie")}, nil
}
