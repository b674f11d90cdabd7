package profile

import (
	"encoding/json"
	"strings"
	"testing"
)

const sample = `{"cookies": [{"name": "sid", "value": "hunter2", "domain": "localhost", "path": "/", "expires": -1, "sameSite": "Lax"}],
"origins": [{"origin": "http://localhost:3000", "localStorage": [{"name": "user", "value": "Zoë"}], "indexedDB": [{"name": "db"}]}]}`

var mistakes = map[string]string{
	"":                                  "it is empty",
	`[{"name": "sid"}]`:                 "it is a list, not an object",
	`{"Cookies": []}`:                   `neither "cookies" nor "origins"`,
	"{\n\"cookies\": [],\n}":            "line 3 is not valid JSON",
	`{"cookies": [{"value": "a"}]}`:     "cookies[0].name is missing",
	`{"origins": [{"origin": "a"}]}`:    "origins[0].localStorage is missing",
	changed(`-1`, `"-1"`):               "cookies[0].expires must be a number, not text",
	changed(`"Zoë"`, `{}`):              "origins[0].localStorage[0].value must be text, not an object",
	changed(`Lax`, `no_restriction`):    "sameSite must be Strict, Lax or None",
	changed(`"domain"`, `"domainName"`): "has no domain and path",
}

func changed(from, to string) string { return strings.Replace(sample, from, to, 1) }

func TestWhatPlaywrightWouldRefuseIsNamed(t *testing.T) {
	for data, want := range mistakes {
		if _, err := Parse([]byte(data)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %s", data, err, want)
		}
	}
}

// What is accepted is JSON, and each of its cookies belongs to a site.
func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add(`{"cookies": [{"name": "", "value": "a", "url": "http://localhost:3000/"}]}`)
	for data := range mistakes {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data string) {
		state, err := Parse([]byte(data))
		if err != nil {
			if strings.ContainsAny(err.Error(), "\n\x1b") {
				t.Fatalf("got %q", err)
			}
			return
		}
		if !json.Valid([]byte(data)) {
			t.Fatal("accepted what is not JSON")
		}
		for _, cookie := range state.Cookies {
			if cookie.Domain == "" {
				t.Fatalf("%+v has no site", cookie)
			}
		}
	})
}
