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
		"/cb?code=abc#id_token=def":                          "/cb?code=***#id_token=***",
		"user%5Bpassword%5D=abc&name=Ada":                    "user%5Bpassword%5D=***&name=Ada",
		`{"apiKey": "a\"b", "tokens": 3}`:                    `{"apiKey": "***", "tokens": 3}`,
		`{password: "abc"}`:                                  `{password: "***"}`,
		`"{\"secret\":\"abc\"}"`:                             `"{\"secret\":\"***\"}"`,
		"http://ada:abc@localhost/":                          "http://ada:***@localhost/",
		"sent Bearer abcdefgh1234 and eyJabcdefg.hijklmn.op": "sent Bearer *** and ***",
		"SyntaxError: Unexpected token: '<'":                 "SyntaxError: Unexpected token: '<'",
		`{"error":"password too short","code":"E42"}`:        `{"error":"password too short","code":"E42"}`,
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

func TestAShortSecretSparesLongerWords(t *testing.T) {
	var m Masker
	m.Remember("an")
	if got := m.Text("cannot send an answer"); got != "cannot send *** answer" {
		t.Error(got)
	}
}
