package httpapi

import (
	"encoding/json"
	"maps"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/styled"
	"agent-browser/internal/command"
	"agent-browser/internal/frontend/daemon"
)

type object = command.Schema

func typed(kind string) object { return object{"type": kind} }

// schemaOf describes a type as it is encoded.
func schemaOf(of reflect.Type) *jsonschema.Schema {
	var codes []any
	for _, meaning := range fault.Meanings {
		codes = append(codes, meaning.Code)
	}
	schema, err := jsonschema.ForType(of, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[fault.Code]():      {Type: "string", Enum: codes},
		reflect.TypeFor[styled.Line]():     {Type: "string"},
		reflect.TypeFor[json.RawMessage](): {Description: "Any JSON value."},
	}})
	if err != nil {
		panic(err) // a result that JSON cannot hold, which the tests find
	}
	return schema
}

// replySchema is the envelope with the fields of a result. A failure may come without those, or with them cut short.
func replySchema(result reflect.Type) *jsonschema.Schema {
	reply := schemaOf(reflect.TypeFor[command.Envelope]())
	for _, fields := range []reflect.Type{reflect.TypeFor[command.Cut](), result.Elem()} {
		maps.Copy(reply.Properties, schemaOf(fields).Properties)
	}
	return reply
}

func responsesOf(schemaName string) object {
	responses := object{}
	for status, meaning := range map[string]string{
		"200": "Done.", "400": "Bad usage; nothing was done.", "401": "No valid token.", "403": "A foreign Host or Origin.", "404": "No such session.",
		"410": "The session was lost.", "422": "A step or a wait failed.", "503": "The browser or the daemon failed.",
	} {
		responses[status] = object{"description": meaning, "content": object{
			"application/json": object{"schema": object{"$ref": "#/components/schemas/" + schemaName}}, "text/plain": object{"schema": typed("string")},
		}}
	}
	return responses
}

// openAPI is built from the same declarations as the command line.
func openAPI(commands command.Registry) []byte {
	schemas := object{}
	paths := object{}
	for _, spec := range commands {
		name := spec.Result.Elem().String()
		schemas[name] = replySchema(spec.Result)
		operation := object{"operationId": strings.ReplaceAll(spec.Name, " ", "_"), "summary": spec.Help, "responses": responsesOf(name)}
		if spec.Name == "sessions" {
			paths["/sessions"] = object{"get": operation}
			continue
		}
		operation["parameters"] = []object{{"name": "name", "in": "path", "required": true, "description": "The session.", "schema": typed("string")}}
		operation["requestBody"] = object{"content": object{"application/json": object{"schema": spec.Schema()}}}
		paths["/sessions/{name}/"+strings.ReplaceAll(spec.Name, " ", "/")] = object{"post": operation}
	}
	document, _ := json.Marshal(object{ // only plain values come here
		"openapi": "3.1.0", "info": object{"title": "agent-browser", "version": daemon.Version(), "license": object{"name": "MIT", "identifier": "MIT"}},
		"paths": paths, "security": []object{{"token": []string{}}},
		"components": object{"schemas": schemas, "securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}}},
	})
	return document
}
