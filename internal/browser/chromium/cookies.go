package chromium

import "context"

// Cookie is a cookie's name and value.
type Cookie struct {
	Name, Value string
	HTTPOnly    bool
}

// Cookies lists those that a tab's frames send. The browser answers even while the page is frozen.
func (t *Target) Cookies(ctx context.Context) ([]Cookie, error) {
	listed, err := call[struct{ Cookies []Cookie }](ctx, t, "Network.getCookies", nil)
	return listed.Cookies, err
}
