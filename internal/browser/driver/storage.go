package driver

import (
	"context"
	"os"
	"slices"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser/cdp"
)

// Cookie is a cookie as Playwright's storage state has it.
type Cookie = playwright.Cookie

// Cookies lists the context's cookies; as a guest, those of the sites that our tabs have been to.
func (c *Context) Cookies(ctx context.Context) ([]Cookie, error) {
	return race(ctx, c, func() ([]Cookie, error) { return c.lease.Playwright.Cookies() })
}

// SetCookie sets a cookie that lasts as long as the context.
func (c *Context) SetCookie(ctx context.Context, cookie Cookie) error {
	cookie.Expires = -1
	return c.CopyCookies(ctx, []Cookie{cookie})
}

// CopyCookies sets cookies as another context has them.
func (c *Context) CopyCookies(ctx context.Context, cookies []Cookie) error {
	return c.do(ctx, func() error {
		return c.lease.Playwright.AddCookies(cdp.Decode[[]playwright.OptionalCookie](cdp.Raw(cookies)))
	})
}

// ClearCookies removes the cookies with a name, or all for "", and counts them. It fails if any stays.
func (c *Context) ClearCookies(ctx context.Context, name string) (int, error) {
	named := func() ([]Cookie, error) {
		cookies, err := c.Cookies(ctx)
		return slices.DeleteFunc(cookies, func(cookie Cookie) bool { return name != "" && cookie.Name != name }), err
	}
	before, err := named()
	// With a filter, Playwright expires each cookie, which a guest may do too.
	for _, cookie := range before {
		if err == nil {
			err = c.do(ctx, func() error {
				return c.lease.Playwright.ClearCookies(playwright.BrowserContextClearCookiesOptions{Name: cookie.Name, Domain: cookie.Domain})
			})
		}
	}
	if err != nil {
		return 0, err
	}
	left, err := named()
	if len(left) > 0 {
		return 0, fault.New(fault.ValueRefused, "the cookie %s is still there", text.Quote(left[0].Name)).WithHint("the app may set it again at once; leave its page first")
	}
	return len(before), err
}

// StorageState reads the cookies, local storage and IndexedDB, in Playwright's format.
func (c *Context) StorageState(ctx context.Context) ([]byte, error) {
	defer c.Requests.ExemptNewTabs()()
	return c.readThroughFile(ctx, func(path string) error {
		_, err := c.lease.Playwright.StorageState(playwright.BrowserContextStorageStateOptions{IndexedDB: new(true), Path: &path})
		return err
	})
}

// SetStorageState replaces them.
func (c *Context) SetStorageState(ctx context.Context, state []byte) error {
	_, err := c.readThroughFile(ctx, func(path string) error {
		if err := os.WriteFile(path, state, 0o600); err != nil {
			return fault.File(err, "write "+path)
		}
		return c.lease.Playwright.SetStorageState(path)
	})
	return err
}
