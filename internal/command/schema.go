package command

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"

	"agent-browser/internal/base/text"
	"agent-browser/internal/command/flags"
)

// Schema is a JSON Schema.
type Schema = map[string]any

// Schema describes the command's arguments as a JSON object.
func (s Spec) Schema() Schema {
	properties, required := Schema{}, []string{}
	for _, field := range s.Fields() {
		if field.Key == "" {
			continue
		}
		if properties[field.Key] = FieldSchema(field); field.Required {
			required = append(required, field.Key)
		}
	}
	return Schema{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}

// FieldSchema describes one argument's value.
func FieldSchema(f flags.Field) Schema {
	schema := Schema{"type": map[reflect.Kind]string{reflect.Bool: "boolean", reflect.Int: "integer", reflect.String: "string", reflect.Slice: "array"}[f.Type.Kind()], "description": f.Help}
	if f.IsList() {
		schema["items"] = Schema{"type": "string"}
	}
	return schema
}

// Decode reads and checks a command's arguments.
func (s Spec) Decode(args json.RawMessage) (any, error) {
	command := s.New()
	decoder := json.NewDecoder(bytes.NewReader(s.wrapSingles(args)))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(command); err != nil && len(bytes.TrimSpace(args)) > 0 {
		var keys []string
		for _, field := range s.Fields() {
			if field.Key != "" {
				keys = append(keys, field.Key)
			}
		}
		hint := "it takes " + strings.Join(keys, ", ")
		if unknown, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
			hint = text.DidYouMean(strings.Trim(unknown, `"`), keys, hint)
		}
		return nil, Usage("bad arguments for %s: %s", s.Name, strings.TrimPrefix(err.Error(), "json: ")).WithHint("%s", hint)
	}
	return command, Check(command)
}

// wrapSingles lets a list of one be written as the one, as in {"text": "Saved"}.
func (s Spec) wrapSingles(args json.RawMessage) json.RawMessage {
	var values map[string]json.RawMessage
	if json.Unmarshal(args, &values) != nil {
		return args
	}
	for _, field := range s.Fields() {
		if value := values[field.Key]; field.IsList() && bytes.HasPrefix(value, []byte(`"`)) {
			values[field.Key] = Encode([]json.RawMessage{value})
		}
	}
	return Encode(values)
}
