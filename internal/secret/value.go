package secret

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"time"
)

// Policy masks whole results. A field's mask tag says how its text is treated:
//
//	(none)   whatever is known or looks like a secret; in a map, also the value of a key such as "Authorization"
//	always   all of it
//	by=NAME  all of it if the sibling field NAME is a true flag or holds a name such as "token"; otherwise as with no tag
//	shown    text that the page shows, in which only Shown finds secrets
type Policy struct {
	Secrets, Shown *Finder
}

// Apply returns a masked copy of a value. Unexported fields cannot be checked, so the copy has none.
func Apply[T any](p Policy, value T) T {
	masked, _ := p.copy(reflect.ValueOf(&value).Elem(), p.Secrets.Text).Interface().(T) // only a nil interface fails, and stays nil
	return masked
}

var (
	rawJSON  = reflect.TypeFor[json.RawMessage]()
	timeType = reflect.TypeFor[time.Time]()
)

func (p Policy) copy(value reflect.Value, mask func(string) string) reflect.Value {
	kind := value.Kind()
	out := reflect.New(value.Type()).Elem()
	switch {
	case value.IsZero() || kind == reflect.Func:
	case value.Type() == rawJSON:
		out.SetBytes(p.Secrets.JSON(value.Bytes()))
	case kind == reflect.String:
		out.SetString(mask(value.String()))
	case kind == reflect.Interface:
		out.Set(p.copy(value.Elem(), mask))
	case kind == reflect.Pointer:
		out.Set(reflect.New(value.Type().Elem()))
		out.Elem().Set(p.copy(value.Elem(), mask))
	case kind == reflect.Slice && value.Type().Elem().Kind() != reflect.Uint8:
		out.Set(reflect.MakeSlice(value.Type(), value.Len(), value.Len()))
		for i := range value.Len() {
			out.Index(i).Set(p.copy(value.Index(i), mask))
		}
	case kind == reflect.Map:
		out.Set(reflect.MakeMapWithSize(value.Type(), value.Len()))
		for key, item := range value.Seq2() {
			out.SetMapIndex(p.copy(key, mask), p.copy(item, p.whollyIf(IsNamed(key.String()), mask)))
		}
	case kind == reflect.Struct && value.Type() != timeType:
		p.copyFields(out, value, mask)
	default:
		out.Set(value)
	}
	return out
}

func (p Policy) copyFields(out, value reflect.Value, inherited func(string) string) {
	for field, content := range value.Fields() {
		mask := inherited
		switch rule, sibling, _ := strings.Cut(field.Tag.Get("mask"), "="); rule {
		case "always":
			mask = p.whollyIf(true, mask)
		case "by":
			by := value.FieldByName(sibling)
			mask = p.whollyIf(by.Kind() == reflect.Bool && by.Bool() || by.Kind() == reflect.String && IsNamed(by.String()), mask)
		case "shown":
			mask = p.Shown.Known
			if p.Shown == nil && field.IsExported() {
				out.Field(field.Index[0]).Set(content) // spares the walk of a large page
				continue
			}
		}
		if field.IsExported() {
			out.Field(field.Index[0]).Set(p.copy(content, mask))
		}
	}
}

func (p Policy) whollyIf(isSecret bool, otherwise func(string) string) func(string) string {
	if isSecret && p.Secrets != nil {
		return func(string) string { return Mask }
	}
	return otherwise
}

// JSON masks the strings of a JSON document, and leaves its order and every type as they are.
func (f *Finder) JSON(document []byte) []byte {
	if f == nil {
		return document
	}
	var out bytes.Buffer
	// key is that of the value that comes next, and name the last "name", as lists of headers and cookies have them.
	key, name := "", ""
	for rest := document; ; {
		before, literal, after := cutString(rest)
		if out.Write(before); literal == nil {
			return out.Bytes()
		}
		var content string
		_ = json.Unmarshal(literal, &content) // the document is valid
		label := ""
		if string(bytes.TrimSpace(before)) == ":" {
			label = key
		}
		switch {
		case label == "name":
			name = content
		case label == "value" && bytes.HasPrefix(after, []byte(`,"domain":`)):
			label = "cookie"
		case label == "value":
			label, name = name, ""
		}
		if hidden := f.Named(label, content); hidden != content {
			literal = []byte(literalOf(hidden))
		}
		out.Write(literal)
		key, rest = content, after
	}
}

// cutString parts JSON at its first string literal, which is nil where there is none.
func cutString(document []byte) (before, literal, after []byte) {
	start := bytes.IndexByte(document, '"')
	for end := start + 1; start >= 0 && end < len(document); end++ {
		switch document[end] {
		case '\\':
			end++
		case '"':
			return document[:start], document[start : end+1], document[end+1:]
		}
	}
	return document, nil, nil
}
