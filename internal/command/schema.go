package command

import (
	"bytes"
	"encoding/json"
	"reflect"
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
		if properties[field.Key] = field.Schema(); field.Required {
			required = append(required, field.Key)
		}
	}
	return Schema{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}

// Schema describes the field's value.
func (f Field) Schema() Schema {
	schema := Schema{"type": map[reflect.Kind]string{reflect.Bool: "boolean", reflect.Int: "integer", reflect.String: "string", reflect.Slice: "array"}[f.Type.Kind()], "description": f.Help}
	if f.Type.Kind() == reflect.Slice {
		schema["items"] = Schema{"type": "string"}
	}
	return schema
}

// wrapSingles lets a list of one be written as the one, as in {"text": "Saved"}.
func (s Spec) wrapSingles(args json.RawMessage) json.RawMessage {
	var values map[string]json.RawMessage
	if json.Unmarshal(args, &values) != nil {
		return args
	}
	for _, field := range s.Fields() {
		if value := values[field.Key]; field.Type.Kind() == reflect.Slice && bytes.HasPrefix(value, []byte(`"`)) {
			values[field.Key] = encode([]json.RawMessage{value})
		}
	}
	return encode(values)
}
