package chromium

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"agent-browser/internal/browser"
)

const (
	evaluationGroup = "agent-browser"
	evaluatedFields = 1_000_000
)

// ScriptError is an exception in a script that we ran.
type ScriptError struct {
	Description string
	// IsSyntax means that none of the script ran.
	IsSyntax bool
}

func (e *ScriptError) Error() string { return browser.FirstLine(e.Description) }

// Value is the result of a script.
type Value struct {
	// Text is the value written out; a string stands as it is.
	Text string
	// JSON is nil for a value that JSON cannot hold.
	JSON   json.RawMessage
	Truthy bool
}

// Evaluate runs statements or an expression in the page's own world, and awaits a promise that results.
func (t *Target) Evaluate(ctx context.Context, script string) (Value, error) {
	result, err := t.evaluateAsWritten(ctx, script)
	if err != nil || result.ObjectID != "" {
		defer t.send("Runtime.releaseObjectGroup", object{"objectGroup": evaluationGroup})
	}
	if err == nil && result.Type == "function" {
		result, err = t.runAsUser(ctx, "Runtime.callFunctionOn", object{"objectId": result.ObjectID, "functionDeclaration": "function () { return this() }"})
	}
	if err == nil && result.Subtype == "promise" {
		result, err = t.runAsUser(ctx, "Runtime.callFunctionOn", object{"objectId": result.ObjectID, "functionDeclaration": "function () { return this }"})
	}
	if err != nil {
		return Value{}, err
	}
	if result.ObjectID == "" || result.Type == "symbol" {
		value := Value{Text: result.String(), JSON: result.Value}
		if result.Type == "string" {
			_ = json.Unmarshal(result.Value, &value.Text) // the protocol says that it is a string
			value.Truthy = value.Text != ""
		} else {
			value.Truthy = !slices.Contains([]string{"false", "0", "-0", "0n", "NaN", "null", "undefined"}, value.Text)
		}
		return value, nil
	}
	written, err := t.inspect(ctx, result.ObjectID, evaluatedFields)
	if written.JSON != "" {
		return Value{Text: written.JSON, JSON: json.RawMessage(written.JSON), Truthy: true}, err
	}
	return Value{Text: written.Text, Truthy: true}, err
}

// OnlyReads says whether V8 can prove that a script changes nothing. It runs the script as far as that holds.
func (t *Target) OnlyReads(ctx context.Context, script string) bool {
	const limitMS = 100
	defer t.send("Runtime.releaseObjectGroup", object{"objectGroup": evaluationGroup})
	result, err := t.run(ctx, "Runtime.evaluate", object{"expression": script, "throwOnSideEffect": true, "silent": true, "timeout": limitMS, "objectGroup": evaluationGroup})
	// Evaluate goes on to call a function.
	return err == nil && result.Type != "function" && result.Subtype != "promise"
}

// evaluateAsWritten takes a script as a console would, or else as a function's body.
func (t *Target) evaluateAsWritten(ctx context.Context, script string) (result RemoteObject, err error) {
	forms := []string{script, "(async () => {" + script + "\n})()"}
	if trimmed := strings.TrimSpace(script); strings.HasPrefix(trimmed, "{") && strings.HasSuffix(trimmed, "}") {
		forms = slices.Insert(forms, 0, "("+script+"\n)")
	}
	var first error
	for _, form := range forms {
		result, err = t.runAsUser(ctx, "Runtime.evaluate", object{"expression": form, "replMode": true})
		if thrown, ok := err.(*ScriptError); !ok || !thrown.IsSyntax { //nolint:errorlint // runAsUser does not wrap it
			return result, err
		}
		if form == script {
			first = err
		}
	}
	return result, first
}

func (t *Target) runAsUser(ctx context.Context, method string, params object) (RemoteObject, error) {
	params["awaitPromise"], params["objectGroup"], params["userGesture"] = true, evaluationGroup, true
	return t.run(ctx, method, params)
}

// run sends a command that runs script.
func (t *Target) run(ctx context.Context, method string, params object) (RemoteObject, error) {
	reply, err := call[struct {
		Result           RemoteObject
		ExceptionDetails *exceptionDetails
	}](ctx, t, method, params)
	if reply.ExceptionDetails == nil {
		return reply.Result, err
	}
	thrown := reply.ExceptionDetails.Exception
	// An error from running, as opposed to parsing, has a stack.
	isSyntax := strings.HasPrefix(thrown.Description, "SyntaxError") && !strings.Contains(thrown.Description, "\n    at ")
	return RemoteObject{}, &ScriptError{Description: thrown.String(), IsSyntax: isSyntax}
}

// Probe returns once the target's main thread is free.
func (t *Target) Probe(ctx context.Context) error {
	return t.do(ctx, "Runtime.evaluate", object{"expression": "0"})
}

// Terminate stops the script that is running.
func (t *Target) Terminate(ctx context.Context) error {
	return t.do(ctx, "Runtime.terminateExecution", nil)
}
