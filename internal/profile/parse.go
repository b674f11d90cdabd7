package profile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"agent-browser/internal/base/text"
)

// field is what Playwright demands of one key. It is checked here, since a profile that fails later may have replaced a good one.
type field struct {
	key, kind string
	required  bool
	// items are the fields of each object in a list.
	items []field
}

const (
	aText   = "text"
	aNumber = "a number"
	aFlag   = "true or false"
	aList   = "a list"
)

var itemFields = []field{{key: "name", kind: aText, required: true}, {key: "value", kind: aText, required: true}}

var stateFields = []field{
	{key: "cookies", kind: aList, items: []field{
		{key: "name", kind: aText, required: true}, {key: "value", kind: aText, required: true},
		{key: "url", kind: aText}, {key: "domain", kind: aText}, {key: "path", kind: aText}, {key: "sameSite", kind: aText},
		{key: "expires", kind: aNumber}, {key: "httpOnly", kind: aFlag}, {key: "secure", kind: aFlag},
	}},
	{key: "origins", kind: aList, items: []field{
		{key: "origin", kind: aText, required: true},
		{key: "localStorage", kind: aList, required: true, items: itemFields},
		{key: "indexedDB", kind: aList, items: []field{{key: "name", kind: aText, required: true}}},
	}},
	{key: sessionStorageKey, kind: aList, items: []field{{key: "origin", kind: aText, required: true}, {key: "items", kind: aList, required: true, items: itemFields}}},
}

// Errors name a value's kind and never the value, which may be a secret.
func kindOf(value any) string {
	switch value.(type) {
	case string:
		return aText
	case float64:
		return aNumber
	case bool:
		return aFlag
	case []any:
		return aList
	case nil:
		return "null"
	}
	return "an object"
}

func check(object map[string]any, fields []field, prefix string) error {
	for _, f := range fields {
		value, present := object[f.key]
		switch {
		case !present && f.required:
			return fmt.Errorf("%s%s is missing", prefix, f.key)
		case present && kindOf(value) != f.kind:
			return fmt.Errorf("%s%s must be %s, not %s", prefix, f.key, f.kind, kindOf(value))
		}
		items, _ := value.([]any)
		for i, item := range items {
			inner, _ := item.(map[string]any)
			if err := check(inner, f.items, fmt.Sprintf("%s%s[%d].", prefix, f.key, i)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Parse checks that data is a storage state.
func Parse(data []byte) (*Login, error) {
	state := &Login{JSON: data}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("it is empty")
	}
	// A struct would take keys in any letter case, and Playwright does not.
	var document any
	if err := json.Unmarshal(data, &document); err != nil {
		if mistake, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d is not valid JSON: %w", bytes.Count(data[:max(mistake.Offset-1, 0)], []byte("\n"))+1, err)
		}
		return nil, err
	}
	object, isObject := document.(map[string]any)
	if !isObject {
		return nil, fmt.Errorf(`it is %s, not an object with "cookies" and "origins"`, kindOf(document))
	}
	if object["cookies"] == nil && object["origins"] == nil {
		return nil, errors.New(`it has neither "cookies" nor "origins"`)
	}
	if err := check(object, stateFields, ""); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, state); err != nil {
		return nil, err
	}
	for i, cookie := range state.Cookies {
		if !slices.Contains([]string{"", "Strict", "Lax", "None"}, cookie.SameSite) {
			return nil, fmt.Errorf("cookies[%d].sameSite must be Strict, Lax or None, not %s", i, text.Quote(text.Clip(cookie.SameSite, 30)))
		}
		if address, err := url.Parse(cookie.URL); err == nil && address.Hostname() != "" {
			state.Cookies[i].Domain = address.Hostname()
		} else if cookie.Domain == "" || cookie.Path == "" {
			return nil, errors.New("the cookie " + text.Quote(cookie.Name) + " has no domain and path")
		}
	}
	return state, nil
}
