package urls

import "testing"

func TestSamePage(t *testing.T) {
	for _, c := range []struct {
		asked, ended string
		same         bool
	}{
		{"http://shop.test", "http://shop.test/", true},
		{"http://Shop.test:80/a", "http://shop.test/a/?page=1#top", true},
		{"http://shop.test/#/orders", "http://shop.test/#/orders?page=2", true},
		{"http://shop.test/", "http://shop.test/#/", true},
		{"http://shop.test/orders", "http://shop.test/login?next=/orders", false},
		{"http://shop.test/#/orders", "http://shop.test/#/login", false},
		{"http://shop.test/orders", "http://login.test/orders", false},
	} {
		if got := SamePage(c.asked, c.ended); got != c.same {
			t.Errorf("SamePage(%q, %q) = %v", c.asked, c.ended, got)
		}
	}
}
