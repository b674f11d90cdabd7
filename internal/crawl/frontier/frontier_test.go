package frontier

import (
	"fmt"
	"testing"

	"agent-browser/internal/page"
)

const origin = "http://localhost:3000"

func TestUnsafeURLs(t *testing.T) {
	for path, want := range map[string]bool{
		"/logout": true, "/users/sign_out": true, "/api/auth/signOut": true, "/?action=log-out": true, "/#/logout": true, "/posts/7/delete": true,
		"/deleteUser?id=3": true, "/unsubscribe?list=1": true, "/orders/7/cancel": true, "/cart/clear": true,
		"/": false, "/blog/outline": false, "/catalog/outdoor": false, "/archive": false, "/archive/2027": false, "/password/reset": false, "/deleted-items": false,
	} {
		if got := IsUnsafeURL(origin + path); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}

// Each site has no end, or nearly none, and a crawl must get through it long before its limit.
func TestEndlessSitesAreSampled(t *testing.T) {
	for name, next := range map[string]func(from string, n int) string{
		"a calendar":        func(_ string, n int) string { return fmt.Sprintf("%s/calendar/%d/%d", origin, 2027+n/12, n%12) },
		"a date in a query": func(_ string, n int) string { return fmt.Sprintf("%s/events?day=2027-01-%02d", origin, n) },
		"named products": func(_ string, n int) string {
			return fmt.Sprintf("%s/products/%c%c%c-mug", origin, 'a'+n%26, 'a'+n/26%26, 'a'+n/676%26)
		},
		"numbered pages": func(_ string, n int) string { return fmt.Sprintf("%s/page%d.html", origin, n) },
		"a growing path": func(from string, _ int) string { return from + "/more" },
	} {
		f, n := New(origin, 200), 0
		for at := 0; at < len(f.Pages); at++ {
			for range 100 {
				n++
				f.Add(f.Pages[at], page.Link{URL: next(f.Pages[at].URL, n)})
			}
		}
		if len(f.Pages) < 3 || len(f.Pages) > 30 {
			t.Errorf("%s: %d pages", name, len(f.Pages))
		}
	}
}
