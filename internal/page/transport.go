package page

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
)

// Transport runs CallFunction in one document.
type Transport func(ctx context.Context, request string) (string, error)

// ErrorCode says why a call failed in the page.
type ErrorCode string

// The values of ErrorCode.
const (
	// ElementGone means that an id's element has left the document.
	ElementGone ErrorCode = "elementGone"
	// PageChanged means that the tree from which an element was taken is out of date.
	PageChanged ErrorCode = "pageChanged"
	// BadSelector means that the browser does not accept some CSS.
	BadSelector ErrorCode = "badSelector"
	// Thrown is any other exception.
	Thrown ErrorCode = "thrown"
)

// Error makes each code a target for errors.Is.
func (c ErrorCode) Error() string { return "the page script failed: " + string(c) }

// Error is a call's failure in the page.
type Error struct {
	Code    ErrorCode `json:"code"`
	Message string    `json:"message"`
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.Code }

type request struct {
	Name string `json:"name"`
	Args []any  `json:"args"`
	// EndedStep is a step that ended since the last call.
	EndedStep *int `json:"endedStep"`
}

type response struct {
	Value any    `json:"value,omitempty"`
	Error *Error `json:"error,omitempty"`
}

// ScriptName is the name that a field of Calls has in TypeScript.
func ScriptName(field string, tag reflect.StructTag) string {
	return cmp.Or(tag.Get("js"), strings.ToLower(field[:1])+field[1:])
}

// bind makes each function field of a struct call the script's function of the same name.
func (a *Agent) bind(calls any) {
	for field, function := range reflect.ValueOf(calls).Elem().Fields() {
		name := ScriptName(field.Name, field.Tag)
		function.Set(reflect.MakeFunc(field.Type, func(in []reflect.Value) (out []reflect.Value) {
			args := make([]any, len(in)-1)
			for i, arg := range in[1:] {
				args[i] = arg.Interface()
			}
			var into any
			if field.Type.NumOut() == 2 {
				result := reflect.New(field.Type.Out(0))
				into, out = result.Interface(), append(out, result.Elem())
			}
			err := a.call(in[0].Interface().(context.Context), name, args, into)
			return append(out, reflect.ValueOf(&err).Elem())
		}))
	}
}

func (a *Agent) call(ctx context.Context, name string, args []any, result any) error {
	encoded, err := json.Marshal(request{name, args, a.endedStep.Swap(nil)})
	if err != nil {
		return err
	}
	a.fieldAhead.Store(nil)
	reply, err := a.transport(ctx, string(encoded))
	if err != nil {
		return err
	}
	answer := response{Value: result}
	if err := json.Unmarshal([]byte(reply), &answer); err != nil {
		return fmt.Errorf("reading the page's answer to %s: %w", name, err)
	}
	if answer.Error != nil {
		return answer.Error
	}
	return nil
}
