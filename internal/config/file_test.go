package config

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"agent-browser/internal/browser/install"
)

func settingsOf(content string) (Settings, string) {
	settings := Defaults()
	values, err := parse([]byte(content))
	if err != nil {
		return settings, err.Error()
	}
	problems := apply(settings.Entries(), values, "", filepath.Join(os.TempDir(), "config.json"))
	return settings, strings.Join(problems, "; ")
}

var mistakes = map[string]string{
	"{\"screenshot\": {\"keep\": 1},\n\"screenshot\": {}}": `line 2: "screenshot" is there twice`,
	`{"screenshot": {"keep": 1, "keep": 2}}`:               `"keep" is there twice`,
	`{"timeout": 1.5}`:                                     "timeout must be a whole number, not 1.5",
	`{"timeout": NaN}`:                                     "not valid JSON: line 1, column 13",
	`[]`:                                                   "must hold one object",
}

func TestMistakesAreNamed(t *testing.T) {
	for content, want := range mistakes {
		if _, problem := settingsOf(content); !strings.Contains(problem, want) {
			t.Errorf("%s: got %q", content, problem)
		}
	}
}

func TestAWholeNumberMayBeWrittenAnyWay(t *testing.T) {
	if got, problem := settingsOf(`{"timeout": 6e4, "idleTimeout": 2000000000.0}`); problem != "" || got.Timeout != 60000 || got.IdleTimeout != 2000000000 {
		t.Errorf("got %+v, %s", got, problem)
	}
}

func TestARegExpKeepsItsFlags(t *testing.T) {
	if install.SystemNode() == "" {
		t.Skip("needs Node")
	}
	dir := t.TempDir()
	result, err := run(filepath.Join(dir, "config.js"), []byte(`module.exports = { ignoreErrors: [/a.b/gis, /c/] }`), dir)
	if got, _ := settingsOf(string(result.Settings)); err != nil || !slices.Equal(got.IgnoreErrors, []string{"/(?is)a.b/", "/c/"}) {
		t.Errorf("got %q, %v", got.IgnoreErrors, err)
	}
}

// A file is refused in words safe to print, or else its settings read back the same when written out.
func FuzzFile(f *testing.F) {
	f.Add("{\r\n// a\r\n\"headless\": false, \"screenshot\": {\"type\": \"jpeg\", \"quality\": 60.0,},} // b")
	f.Add(`{"$schema": "a", "userDataDir": "~/a", "executablePath": "chrome", "ignoreErrors": ["café", "/a+/"], "serve": null}`)
	f.Add(`{"ignoreErrors": ["/(\n/"]}`)
	for content := range mistakes {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		settings, problem := settingsOf(content)
		if strings.ContainsAny(problem, "\n\x1b") {
			t.Fatalf("got %q", problem)
		}
		if problem != "" {
			return
		}
		written, _ := json.Marshal(settings)
		if again, problem := settingsOf(string(written)); problem != "" || !reflect.DeepEqual(again, settings) {
			t.Fatalf("%s reads back as %+v, %s", written, again, problem)
		}
	})
}
