package httpapi

import (
	"encoding/json"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/command"
	"agent-browser/internal/frontend/daemon"
)

type object = command.Schema

func typed(kind string) object { return object{"type": kind} }

func reference(to string) object { return object{"$ref": "#/components/" + to} }

func replySchema() object {
	var codes []fault.Code
	for _, meaning := range fault.Meanings {
		codes = append(codes, meaning.Code)
	}
	list := func(items object) object { return object{"type": "array", "items": items} }
	record := func(properties object) object { return object{"type": "object", "properties": properties} }
	reply := record(object{
		"ok": typed("boolean"), "session": typed("string"),
		"error": record(object{"code": object{"type": "string", "enum": codes}, "message": typed("string"), "details": list(typed("string")), "hint": typed("string")}),
		"steps": list(record(object{"status": typed("string"), "action": typed("string"), "details": list(typed("string")), "noEffect": typed("boolean")})),
		"state": record(object{
			"url": typed("string"), "title": typed("string"), "page": list(typed("string")),
			"elements": list(record(object{"index": typed("integer"), "ref": typed("string"), "role": typed("string"), "name": typed("string")})),
		}),
		"events": typed("object"), "errors": record(object{"console": list(typed("object")), "network": list(typed("object"))}),
	})
	reply["required"], reply["description"] = []string{"ok"}, "What the command prints with --json. A command that prints no report has fields of its own."
	return reply
}

// openAPI is built from the same declarations as the command line.
func openAPI() []byte {
	responses := object{}
	for status, meaning := range map[string]string{
		"200": "Done.", "400": "Bad usage; nothing was done.", "401": "No valid token.", "403": "A foreign Host or Origin.", "404": "No such session.",
		"410": "The session was lost.", "422": "A step or a wait failed.", "503": "The browser or the daemon failed.",
	} {
		responses[status] = object{"description": meaning, "content": object{"application/json": object{"schema": reference("schemas/Reply")}, "text/plain": object{"schema": typed("string")}}}
	}
	paths := object{}
	for _, spec := range command.Specs {
		operation := object{"operationId": strings.ReplaceAll(spec.Name, " ", "_"), "summary": spec.Help, "responses": responses}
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
		"components": object{"schemas": object{"Reply": replySchema()}, "securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}}},
	})
	return document
}
