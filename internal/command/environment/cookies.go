package environment

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/browser/driver"
	"agent-browser/internal/command"
	"agent-browser/internal/flow/export"
)

// CookiesList lists cookies.
type CookiesList struct {
	Name string `arg:"" optional:"" placeholder:"NAME" json:"name,omitempty" help:"Only this one."`
	command.Size
	command.Common
}

type listedCookie struct {
	driver.Cookie
	Value string `json:"value" mask:"always"`
}

type cookieList struct {
	Cookies []listedCookie `json:"cookies"`
}

func (l *cookieList) Text() string {
	return command.ListOr("no cookies", l.Cookies, func(cookie listedCookie) string {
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

// Run implements the command.
func (l *CookiesList) Run(ctx context.Context, c *command.Call) (*cookieList, error) {
	cookies, err := c.Session().Browser.Cookies(ctx)
	list := &cookieList{Cookies: []listedCookie{}}
	for _, cookie := range cookies {
		if l.Name == "" || l.Name == cookie.Name {
			list.Cookies = append(list.Cookies, listedCookie{cookie, cookie.Value})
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
	Value    string `arg:"" placeholder:"VALUE" json:"value" secret:"cookie" help:"Its value."`
	URL      string `placeholder:"URL" json:"url,omitempty" help:"The site (default: the current page's)."`
	HTTPOnly bool   `json:"httpOnly,omitempty" help:"Hide it from the page's scripts."`
	command.Common
}

// Check finds bad usage.
func (s *CookiesSet) Check() error {
	if s.Name == "" || strings.ContainsAny(s.Name, "=; \t\r\n") || strings.ContainsAny(s.Value, ";\r\n") {
		return command.Usage("a cookie's name holds no =, ; or space, and its value no ; or line break").WithHint("as in: agent-browser cookies set theme dark")
	}
	return nil
}

// Run implements the command.
func (s *CookiesSet) Run(ctx context.Context, c *command.Call) (*command.Message, error) {
	address := c.Session().LastURL()
	if s.URL != "" {
		var err error
		if address, err = c.Paths().Resolve(s.URL); err != nil {
			return nil, err
		}
	}
	site, err := url.Parse(urls.Origin(address))
	if err != nil || site.Host == "" {
		return nil, command.Usage("a cookie needs an http site").WithHint("open the app first, or add --url")
	}
	cookie := driver.Cookie{Name: s.Name, Value: s.Value, Domain: site.Hostname(), Path: "/", HttpOnly: s.HTTPOnly, Secure: site.Scheme == "https" || strings.HasPrefix(s.Name, "__")}
	err = c.Session().Browser.SetCookie(ctx, cookie)
	cookies, unread := c.Session().Browser.Cookies(ctx)
	if fault.Is(err, fault.Unsupported) || unread != nil {
		return nil, cmp.Or(err, unread)
	}
	if !slices.ContainsFunc(cookies, func(held driver.Cookie) bool { return held.Name == s.Name && held.Value == s.Value }) {
		return nil, fault.New(fault.ValueRefused, "the browser refused the cookie %s", text.Quote(s.Name)).WithHint("it may be over 4,096 bytes, or hold a character that cookies cannot")
	}
	return command.Say("set " + s.Name + " for " + cookie.Domain), nil
}

// Export implements export.Line.
func (s *CookiesSet) Export(spec *export.Spec) error {
	address, err := spec.URL(cmp.Or(s.URL, "/"))
	spec.Add(`await context.addCookies([{ name: %s, value: %s, url: new URL("/", app.url(%s)).href, httpOnly: %v }])`, export.JS(s.Name), export.JS(s.Value), address, s.HTTPOnly)
	return err
}

// CookiesClear removes cookies.
type CookiesClear struct {
	Name string `arg:"" optional:"" placeholder:"NAME" json:"name,omitempty" help:"Only this one."`
	command.Common
}

// Run implements the command.
func (l *CookiesClear) Run(ctx context.Context, c *command.Call) (*command.Message, error) {
	cleared, err := c.Session().Browser.ClearCookies(ctx, l.Name)
	if err != nil {
		return nil, err
	}
	return command.Say("cleared " + text.Count(cleared, "cookie")), nil
}

// Export implements export.Line.
func (l *CookiesClear) Export(s *export.Spec) error {
	s.Add("await context.clearCookies(%s)", map[bool]string{true: "{ name: " + export.JS(l.Name) + " }"}[l.Name != ""])
	return nil
}
