package chromium

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser"
	"agent-browser/internal/page"
	"agent-browser/internal/source"
)

const loggedFields = 60

var formatDirective = lazy.Regexp(`%[sdifoOc%]`)

// RemoteObject is a value that lives in the page.
type RemoteObject struct {
	Type, Subtype, Description, ObjectID, UnserializableValue string
	Value                                                     json.RawMessage
	Preview                                                   *struct {
		Overflow   bool
		Properties []struct{ Name, Type, Value string }
	}
	// inspected is the object written out in full.
	inspected string
}

// String is the value as the console would print it, without a stack.
func (o RemoteObject) String() string {
	var plain string
	switch {
	case o.inspected != "":
		return o.inspected
	case o.Type == "string" && json.Unmarshal(o.Value, &plain) == nil:
		if message, frames := source.Split(plain); len(frames) > 0 {
			return message
		}
		return plain
	case o.Subtype == "error":
		message, _ := source.Split(o.Description)
		return message
	case o.Type == "object" && o.Preview != nil && (o.Subtype == "" || o.Subtype == "array"):
		return o.preview()
	case o.Description != "":
		return browser.FirstLine(o.Description)
	case o.Type == "undefined":
		return o.Type
	}
	return string(o.Value)
}

func (o RemoteObject) preview() string {
	var fields []string
	for _, property := range o.Preview.Properties {
		value := property.Value
		switch property.Type {
		case "string":
			value = text.Quote(value)
		case "object":
			if value != "null" {
				value = "{…}"
			}
		}
		if o.Subtype != "array" {
			value = property.Name + ": " + value
		}
		fields = append(fields, value)
	}
	if o.Preview.Overflow {
		fields = append(fields, "…")
	}
	if o.Subtype == "array" {
		return "[" + strings.Join(fields, ", ") + "]"
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

// format joins a console call's arguments, filling in a leading format string.
func format(args []RemoteObject) string {
	if len(args) == 0 {
		return ""
	}
	first, rest := args[0].String(), args[1:]
	if args[0].Type == "string" && len(rest) > 0 {
		first = formatDirective().ReplaceAllStringFunc(first, func(directive string) string {
			if directive == "%%" || len(rest) == 0 {
				return strings.Replace(directive, "%%", "%", 1)
			}
			value := rest[0].String()
			if rest = rest[1:]; directive == "%c" {
				return ""
			}
			return value
		})
	}
	parts := []string{first}
	for _, arg := range rest {
		parts = append(parts, arg.String())
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

// IsObject says whether Describe could say more of it.
func (o RemoteObject) IsObject() bool { return o.ObjectID != "" && o.Type == "object" }

// Describe writes a console call's arguments with their objects in full. The preview stands where an object is gone.
func (t *Target) Describe(ctx context.Context, args []RemoteObject) string {
	args = slices.Clone(args)
	for i, arg := range args {
		if !arg.IsObject() {
			continue
		}
		if written, _ := t.inspect(ctx, arg.ObjectID, loggedFields); arg.Subtype != "error" || strings.Contains(written.Text, " (cause: ") {
			args[i].inspected = written.Text
		}
	}
	return format(args)
}

// ReleaseLogged lets go of the logged objects, which the browser otherwise keeps for us.
func (t *Target) ReleaseLogged() {
	t.send("Runtime.releaseObjectGroup", object{"objectGroup": "console"})
}

func (t *Target) inspect(ctx context.Context, objectID string, fields int) (page.Inspected, error) {
	reply, err := call[struct {
		Result struct{ Value page.Inspected }
	}](ctx, t, "Runtime.callFunctionOn", object{
		"objectId": objectID, "functionDeclaration": page.InspectFunction(), "arguments": []object{{"value": fields}}, "returnByValue": true, "silent": true,
	})
	return reply.Result.Value, err
}
