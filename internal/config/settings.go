// Package config reads settings from the environment, the project's file and the user's file.
package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
)

// Settings are the values in force. The tags give each one's key, variable, limits and meaning.
type Settings struct {
	Headless         bool       `json:"headless" env:"HEADLESS" help:"Run the browser without a window."`
	ViewportWidth    int        `json:"viewportWidth" env:"VIEWPORT_WIDTH" min:"1" max:"10000" help:"Viewport width in CSS pixels."`
	ViewportHeight   int        `json:"viewportHeight" env:"VIEWPORT_HEIGHT" min:"1" max:"10000" help:"Viewport height in CSS pixels."`
	ExecutablePath   string     `json:"executablePath" env:"EXECUTABLE_PATH" path:"program" help:"The browser to launch."`
	UserDataDir      string     `json:"userDataDir" env:"USER_DATA_DIR" path:"file" help:"A browser profile folder that outlives the session."`
	StorageStatePath string     `json:"storageStatePath" env:"STORAGE_STATE_PATH" path:"file" help:"A Playwright storage state that new sessions start from."`
	Timeout          int        `json:"timeout" env:"TIMEOUT" min:"0" max:"3600000" help:"The default for --timeout, in ms; 0 leaves each command its own."`
	IdleTimeout      int        `json:"idleTimeout" env:"IDLE_TIMEOUT" min:"0" max:"2000000000" help:"A headless session ends after this many idle ms; 0 is never."`
	RealTime         bool       `json:"realTime" env:"REAL_TIME" help:"Wait for timers and animations, and never skip idle time."`
	Coverage         bool       `json:"coverage" env:"COVERAGE" help:"Record which of the project's code runs, for the coverage and verify commands."`
	BaseURL          string     `json:"baseURL" env:"BASE_URL" help:"What a URL that starts with / is relative to."`
	Serve            string     `json:"serve" env:"SERVE" help:"The command that starts the app's dev server."`
	IgnoreErrors     []string   `json:"ignoreErrors" env:"IGNORE_ERRORS" help:"Errors that contain one of these texts, or match one written as /regexp/, are left out."`
	IgnoreFindings   []string   `json:"ignoreFindings" env:"IGNORE_FINDINGS" help:"Like ignoreErrors, for the findings of Layout: and audit, and for the ids of axe-core's rules."`
	MaxChars         int        `json:"maxChars" env:"MAX_CHARS" min:"200" max:"100000000" help:"The most characters in a report."`
	Screenshot       Screenshot `json:"screenshot" env:"SCREENSHOT"`
	ServerHost       string     `json:"serverHost" env:"SERVER_HOST" help:"Where the server command listens."`
	ServerPort       int        `json:"serverPort" env:"SERVER_PORT" min:"0" max:"65535" help:"The port of the server command."`
	KeepGrant        bool       `json:"keepExtensionGrant" env:"KEEP_EXTENSION_GRANT" help:"Keep the extension authorized after its session ends."`
}

// Screenshot holds the defaults of the screenshot command.
type Screenshot struct {
	Type     string `json:"type" env:"TYPE" oneof:"png,jpeg" help:"The image format, unless a file name gives it."`
	Quality  int    `json:"quality" env:"QUALITY" min:"1" max:"100" help:"JPEG quality."`
	FullPage bool   `json:"fullPage" env:"FULL_PAGE" help:"Capture the whole page."`
	Keep     int    `json:"keep" env:"KEEP" min:"1" max:"100000" help:"How many files --save keeps."`
}

// Defaults are the settings where nothing says otherwise.
func Defaults() Settings {
	return Settings{
		Headless: true, Coverage: true, ViewportWidth: 1280, ViewportHeight: 720, IdleTimeout: 30 * 60 * 1000, MaxChars: 8000,
		IgnoreErrors: []string{}, IgnoreFindings: []string{}, Screenshot: Screenshot{Type: "png", Quality: 80, Keep: 20}, ServerHost: "127.0.0.1", ServerPort: 3790,
	}
}

// Entry is one setting.
type Entry struct {
	Key      string `json:"key"`
	Variable string `json:"variable"`
	Value    any    `json:"value"`
	Source   string `json:"source"`
	Help     string `json:"-"`

	field reflect.Value
	tag   reflect.StructTag
}

func entriesOf(group reflect.Value, keyPrefix, variablePrefix string) (entries []*Entry) {
	for field, value := range group.Fields() {
		key, variable := keyPrefix+field.Tag.Get("json"), variablePrefix+field.Tag.Get("env")
		if value.Kind() == reflect.Struct {
			entries = append(entries, entriesOf(value, key+".", variable+"_")...)
			continue
		}
		entries = append(entries, &Entry{key, variable, value.Interface(), "default", field.Tag.Get("help"), value, field.Tag})
	}
	return entries
}

// Entries lists the settings, bound to s.
func (s *Settings) Entries() []*Entry {
	return entriesOf(reflect.ValueOf(s).Elem(), "", "AGENT_BROWSER_")
}

// Load reads the settings, and says where each came from. It names every bad field at once.
func Load(project home.Project, dir string) (Settings, []*Entry, error) {
	settings := Defaults()
	entries := settings.Entries()
	var problems []string
	for _, path := range []string{filepath.Join(home.ConfigDir(), "config.json"), projectFile(project)} {
		values, err := readFile(project, path)
		if err != nil {
			problems = append(problems, fmt.Sprintf("%s: %v", path, err))
		}
		for _, problem := range apply(entries, values, "", path) {
			problems = append(problems, path+": "+problem)
		}
	}
	for _, entry := range entries {
		if value := os.Getenv(entry.Variable); value != "" {
			if problem := entry.set(fromVariable(entry.field.Kind(), value), entry.Variable, dir); problem != "" {
				problems = append(problems, entry.Variable+" "+problem)
			}
		}
	}
	if len(problems) > 0 {
		return settings, entries, fault.New(fault.Usage, "the settings have %s", text.Count(len(problems), "mistake")).
			WithDetails(problems...).WithHint("correct them; `agent-browser config --help` lists the keys")
	}
	return settings, entries, nil
}

func projectFile(project home.Project) string {
	for _, name := range home.ConfigNames {
		if path := filepath.Join(project.Root, name); project.Root != "" && files.Exists(path) {
			return path
		}
	}
	return ""
}

func apply(entries []*Entry, values map[string]json.RawMessage, prefix, path string) (problems []string) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		key, value := prefix+name, values[name]
		var keys []string
		for _, entry := range entries {
			keys = append(keys, entry.Key)
		}
		switch at := slices.Index(keys, key); {
		case key == "$schema" || string(value) == "null":
		case at >= 0:
			if problem := entries[at].set(value, path, filepath.Dir(path)); problem != "" {
				problems = append(problems, key+" "+problem)
			}
		case slices.ContainsFunc(keys, func(known string) bool { return strings.HasPrefix(known, key+".") }):
			var inner map[string]json.RawMessage
			if json.Unmarshal(value, &inner) != nil {
				problems = append(problems, key+" must be an object, not "+shown(value))
			}
			problems = append(problems, apply(entries, inner, key+".", path)...)
		default:
			problems = append(problems, strings.TrimSpace(text.Quote(key)+" is not a setting. "+text.DidYouMean(key, append(keys, "screenshot"), "")))
		}
	}
	return problems
}

func shown(value json.RawMessage) string { return text.OneLine(text.Clip(string(value), 60)) }

func fromVariable(kind reflect.Kind, value string) json.RawMessage {
	var typed any = value
	switch kind {
	case reflect.Bool:
		if flag, err := strconv.ParseBool(value); err == nil {
			typed = flag
		}
	case reflect.Int:
		if number, err := strconv.Atoi(value); err == nil {
			typed = number
		}
	case reflect.Slice:
		typed = strings.Split(value, ",")
	}
	encoded, _ := json.Marshal(typed) // these types always encode
	return encoded
}

var kindNames = map[reflect.Kind]string{reflect.Bool: "true or false", reflect.Int: "a whole number", reflect.String: "text", reflect.Slice: "a list of strings"}

// set takes a value, or says what is wrong with it. A relative path starts from dir.
func (e *Entry) set(raw json.RawMessage, source, dir string) (problem string) {
	// Programs write a whole number as 60.0, and people as 6e4.
	if number, err := strconv.ParseFloat(string(raw), 64); err == nil && e.field.Kind() == reflect.Int {
		raw, _ = json.Marshal(number)
	}
	value := reflect.New(e.field.Type())
	if json.Unmarshal(raw, value.Interface()) != nil {
		return fmt.Sprintf("must be %s, not %s", kindNames[e.field.Kind()], shown(raw))
	}
	switch typed := value.Interface().(type) {
	case *int:
		least, _ := strconv.Atoi(e.tag.Get("min"))
		most, _ := strconv.Atoi(e.tag.Get("max"))
		if *typed < least || *typed > most {
			return fmt.Sprintf("must be from %d to %d, not %d", least, most, *typed)
		}
	case *string:
		if choices := e.tag.Get("oneof"); choices != "" && !slices.Contains(strings.Split(choices, ","), *typed) {
			return fmt.Sprintf("must be one of %s, not %s", choices, shown(raw))
		}
		onPath := e.tag.Get("path") == "program" && !strings.ContainsAny(*typed, `/\`)
		if e.tag.Get("path") != "" && *typed != "" && !onPath {
			*typed = home.Resolve(dir, *typed)
		}
	case *[]string:
		if _, err := Matcher(*typed); err != nil {
			return err.Error()
		}
	}
	e.field.Set(value.Elem())
	e.Value, e.Source = e.field.Interface(), source
	return ""
}

// Matcher tests text against patterns, each a substring or a /regexp/.
func Matcher(patterns []string) (func(string) bool, error) {
	var compiled []*regexp.Regexp
	for _, pattern := range patterns {
		if strings.TrimSpace(pattern) == "" {
			return nil, errors.New("has an empty pattern, which would match everything")
		}
		source := regexp.QuoteMeta(pattern)
		if len(pattern) > 2 && pattern[0] == '/' && pattern[len(pattern)-1] == '/' {
			source = pattern[1 : len(pattern)-1]
		}
		expression, err := regexp.Compile(source)
		if err != nil {
			return nil, errors.New("has a bad pattern: " + text.OneLine(err.Error()))
		}
		compiled = append(compiled, expression)
	}
	return func(s string) bool {
		return slices.ContainsFunc(compiled, func(expression *regexp.Regexp) bool { return expression.MatchString(s) })
	}, nil
}
