package profile

import (
	"encoding/json"
	"maps"
	"testing"

	"pgregory.net/rapid"

	_ "agent-browser/internal/dev/seeded"
)

func loginWith(t *rapid.T, values map[string]string) *Login {
	cookies, items := []any{}, []any{}
	for name, value := range values {
		cookies = append(cookies, map[string]any{"name": name, "value": value, "domain": "localhost", "path": "/", "expires": -1, "httpOnly": false, "secure": false, "sameSite": "Lax"})
		items = append(items, map[string]string{"name": name, "value": value})
	}
	state, _ := json.Marshal(map[string]any{"cookies": cookies, "origins": []any{map[string]any{"origin": "http://localhost", "localStorage": items}}})
	login, err := Parse(state)
	if err != nil {
		t.Fatal(err)
	}
	return login
}

func TestAMergeTakesFromASessionOnlyWhatItChanged(t *testing.T) {
	names := []string{"sid", "theme", "cart"}
	values := rapid.MapOf(rapid.SampledFrom(names), rapid.SampledFrom([]string{"1", "2", "3"}))
	rapid.Check(t, func(t *rapid.T) {
		stored, before, after := values.Draw(t, "stored"), values.Draw(t, "before"), values.Draw(t, "after")
		want := map[string]string{}
		for _, name := range names {
			if want[name] = stored[name]; after[name] != before[name] {
				want[name] = after[name]
			}
		}
		maps.DeleteFunc(want, func(_, value string) bool { return value == "" })
		merged, err := merge(loginWith(t, stored), loginWith(t, before), loginWith(t, after))
		if err != nil || !maps.EqualFunc(merged.parts(), loginWith(t, want).parts(), func(a, b part) bool { return a.content == b.content }) {
			t.Fatalf("got %s, %v; want %v", merged.JSON, err, want)
		}
	})
}
