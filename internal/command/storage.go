package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"agent-browser/actions"
	"agent-browser/internal/fault"
	"agent-browser/internal/page"
	"agent-browser/internal/text"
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

// Area is the flag that chooses a storage.
type Area struct {
	Area string `placeholder:"local|session" json:"area,omitempty" help:"Which storage of the current page (default local)."`
}

// Check implements the dispatcher's check of usage.
func (a *Area) Check() error { return oneOf("--area", a.Area, []string{"local", "session"}) }

// Storage is the area's name in JavaScript.
func (a *Area) Storage() string { return cmp.Or(a.Area, "local") + "Storage" }

func (a *Area) with(ctx context.Context, c *Call, use func(context.Context, *session.Document) error) error {
	ctx, cancel := c.deadline(ctx, actions.StepLimit)
	defer cancel()
	top, err := c.view().Top(ctx)
	if err == nil {
		err = use(ctx, top)
	}
	if thrown, ok := errors.AsType[*session.ScriptError](err); ok {
		return fault.New(fault.ValueRefused, "the page's %s cannot be used: %v", a.Storage(), thrown).WithHint("open a page of the app first, and mind the storage's quota")
	}
	return err
}

// StorageList lists web storage.
type StorageList struct {
	Key string `arg:"" optional:"" placeholder:"KEY" json:"key,omitempty" help:"Only this one."`
	Area
	Size
	Common
}

type storageList struct {
	Items []page.StorageItem `json:"items"`
}

func (l storageList) Text() string {
	return listOr("the storage is empty", l.Items, func(item page.StorageItem) string { return item.Key + "=" + text.Quote(item.Value) })
}

// Run implements Command.
func (l *StorageList) Run(ctx context.Context, c *Call) (Result, error) {
	var items []page.StorageItem
	err := l.with(ctx, c, func(ctx context.Context, top *session.Document) (err error) {
		items, err = top.ReadStorage(ctx, l.Storage())
		return err
	})
	list := storageList{Items: []page.StorageItem{}}
	for _, item := range items {
		if item.Value = c.masker().Named(item.Key, item.Value); l.Key == "" || l.Key == item.Key {
			list.Items = append(list.Items, item)
		}
	}
	if err == nil && l.Key != "" && len(list.Items) == 0 {
		err = fault.New(fault.NotFound, "%s has no key %s", l.Storage(), text.Quote(l.Key)).WithHint("list it with `agent-browser storage`")
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(list.Items, func(a, b page.StorageItem) int { return strings.Compare(a.Key, b.Key) })
	return list, nil
}

// StorageSet sets a key of web storage.
type StorageSet struct {
	Key   string `arg:"" placeholder:"KEY" json:"key" help:"The key."`
	Value string `arg:"" placeholder:"VALUE" json:"value" help:"Its value."`
	Area
	Common
}

// Run implements Command.
func (s *StorageSet) Run(ctx context.Context, c *Call) (Result, error) {
	if err := s.with(ctx, c, func(ctx context.Context, top *session.Document) error {
		return top.WriteStorage(ctx, s.Storage(), &s.Key, &s.Value)
	}); err != nil {
		return nil, err
	}
	if c.view().Secrets.Named(s.Key, "") != "" {
		c.view().Secrets.Remember(s.Value)
	}
	c.record(s)
	return Message{text.OneLine("set " + s.Key + " in " + s.Storage())}, nil
}

// StorageClear empties web storage.
type StorageClear struct {
	Key string `arg:"" optional:"" placeholder:"KEY" json:"key,omitempty" help:"Only this one."`
	Area
	Common
}

// Run implements Command.
func (s *StorageClear) Run(ctx context.Context, c *Call) (Result, error) {
	var key *string
	if s.Key != "" {
		key = &s.Key
	}
	if err := s.with(ctx, c, func(ctx context.Context, top *session.Document) error {
		return top.WriteStorage(ctx, s.Storage(), key, nil)
	}); err != nil {
		return nil, err
	}
	c.record(s)
	return Message{text.OneLine("cleared " + cmp.Or(s.Key, s.Storage()))}, nil
}
