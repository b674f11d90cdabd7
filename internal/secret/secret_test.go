package secret

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "agent-browser/internal/dev/seeded"
)

func TestWhatLooksLikeASecretIsMasked(t *testing.T) {
	for written, want := range map[string]string{
		"/me?access_token=abc&page=2":                        "/me?access_token=***&page=2",
		"/cb?code=4f9a81c2#id_token=def":                     "/cb?code=***#id_token=***",
		"/countries?code=US&key=name":                        "/countries?code=US&key=name",
		"user%5Bpassword%5D=abc&name=Ada":                    "user%5Bpassword%5D=***&name=Ada",
		`{"apiKey": "a\"b", "tokens": 3}`:                    `{"apiKey": "***", "tokens": 3}`,
		`{password: "abc"}`:                                  `{password: "***"}`,
		`"{\"secret\":\"abc\"}"`:                             `"{\"secret\":\"***\"}"`,
		"http://ada:abc@localhost/":                          "http://ada:***@localhost/",
		"sent Bearer abcdefgh1234 and eyJabcdefg.hijklmn.op": "sent Bearer *** and ***",
		"SyntaxError: Unexpected token: '<'":                 "SyntaxError: Unexpected token: '<'",
		`{"error":"password too short","code":"E42"}`:        `{"error":"password too short","code":"E42"}`,
		`{password:"a b"}`:                                   `{password:"***"}`,
		`role=textbox[name="Password:"] label="Token:":`:     `role=textbox[name="Password:"] label="Token:":`,
		"Basic settings were not saved":                      "Basic settings were not saved",
	} {
		if got := (&Masker{}).Text(written); got != want {
			t.Errorf("%s: got %s", written, got)
		}
	}
}

func TestARememberedSecretIsMaskedInEveryEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		password := rapid.StringMatching(`Zq[ -~é]{2,12}Qz`).Draw(t, "password")
		var m Masker
		m.Remember(password)
		quoted, _ := json.Marshal(password)
		for _, form := range []string{password, string(quoted), url.QueryEscape(password), url.PathEscape(password)} {
			if got := m.Text("sent " + form + " twice: " + form); strings.Contains(got, "Zq") || strings.Contains(got, "Qz") {
				t.Fatalf("got %s", got)
			}
		}
	})
}

func TestAShortOrCommonSecretIsMaskedOnlyBehindItsName(t *testing.T) {
	var m Masker
	for _, password := range []string{"admin", "1234", "password"} {
		m.Remember(password)
	}
	for written, want := range map[string]string{
		"GET /admin/orders/1234 failed":  "GET /admin/orders/1234 failed",
		"the password was wrong":         "the password was wrong",
		"signing in with password admin": "signing in with password ***",
		`{"user":"admin","pin":"1234"}`:  `{"user":"admin","pin":"***"}`,
	} {
		if got := m.Text(written); got != want {
			t.Errorf("%s: got %s", written, got)
		}
	}
}

func TestASecretThatWasCutShortIsMasked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		password := rapid.StringMatching(`Zq[a-z0-9]{6,30}`).Draw(t, "password")
		var m Masker
		m.Remember(password)
		kept := password[:rapid.IntRange(shortestPrefix, len(password)).Draw(t, "kept")]
		if got := m.Text("sent " + kept + "…"); got != "sent ***…" {
			t.Fatalf("got %s", got)
		}
	})
}

func TestTextWithoutASecretIsLeftAlone(t *testing.T) {
	words := strings.Fields(`GET POST 404 500 1234 admin test Error: failed /api/users/42 ?page=2 &sort=name ?code=US ?key=title #top
		http://localhost:3000/admin {"id":7,"name":"Ada"} {"code":"E42"} Bearer Basic settings tokens: secrets é 日本 "quoted" a=b ... … user@example.test`)
	rapid.Check(t, func(t *rapid.T) {
		var m Masker
		for _, password := range rapid.SliceOf(rapid.OneOf(rapid.StringMatching(`Zq[ -~]{4,20}`), rapid.SampledFrom([]string{"admin", "test", "1234", "a"}))).Draw(t, "passwords") {
			m.Remember(password)
		}
		m.RememberHeaders(map[string]string{"Cookie": "theme=admin; lang=settings; sid=Zq81hd73jd92"})
		written := strings.Join(rapid.SliceOf(rapid.SampledFrom(words)).Draw(t, "words"), " ")
		if got := m.Text(written); got != written {
			t.Fatalf("%q became %q", written, got)
		}
		document, _ := json.Marshal(map[string]any{"text": written, "count": 1234, "list": []any{nil, true, written}})
		if got := m.Finder().JSON(document); string(got) != string(document) {
			t.Fatalf("%s became %s", document, got)
		}
	})
}

func TestAResultIsMaskedByItsTags(t *testing.T) {
	type item struct {
		Name   string
		Value  string `mask:"by=Name"`
		Cookie string `mask:"always"`
		Text   string `mask:"shown"`
		Any    any
	}
	var m Masker
	m.Remember("Zq-hunter2")
	original := []item{
		{"authToken", "abc", "dark", "says Zq-hunter2", map[string]any{"Authorization": "x", "n": 1, "log": []string{"sent Zq-hunter2"}}},
		{"theme", "abc", "", "", json.RawMessage(`{"z":1,"password":"x","a":true}`)},
	}
	got, _ := json.Marshal(Apply(Policy{Secrets: m.Finder()}, original))
	want := `[{"Name":"authToken","Value":"***","Cookie":"***","Text":"says Zq-hunter2","Any":{"Authorization":"***","log":["sent ***"],"n":1}},` +
		`{"Name":"theme","Value":"abc","Cookie":"","Text":"","Any":{"z":1,"password":"***","a":true}}]`
	if string(got) != want || original[0].Value != "abc" {
		t.Errorf("got %s from %v", got, original)
	}
}
