package source

import "testing"

func TestWindowsPathsAreRelativeToTheProject(t *testing.T) {
	resolver := Resolver{Root: `c:\My work\shop`}
	for file, want := range map[string]string{
		"http://localhost:5173/@fs/C:/My%20work/shop/src/Cart.jsx": "src/Cart.jsx",
		"http://localhost:5173/C:/My%20work/shop/src/Cart.jsx":     "src/Cart.jsx",
		"file:///C:/My%20work/shop/src/Cart.jsx":                   "src/Cart.jsx",
		`C:\My work\shop\src\Cart.jsx`:                             "src/Cart.jsx",
		"http://localhost:5173/@fs/D:/kit/Button.jsx":              "D:/kit/Button.jsx",
	} {
		if got := resolver.shorten(file, "http://localhost:5173/"); got != want {
			t.Errorf("%s: got %s", file, got)
		}
	}
}
