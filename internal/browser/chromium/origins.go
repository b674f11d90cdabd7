package chromium

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"sync/atomic"

	"agent-browser/internal/browser/cdp"
	"agent-browser/internal/page"
	"agent-browser/internal/source"
)

const mostWrappers = 2

var lastGroup atomic.Int64

// Node is the app's own view of one of the agent's elements.
type Node struct {
	target          *Target
	objectID, group string
}

// WithNode lends use the app's own view of one of the agent's elements.
func WithNode[T any](ctx context.Context, w World, elementID int, use func(Node, context.Context) (T, error)) (none T, err error) {
	group := "agent-browser-" + strconv.FormatInt(lastGroup.Add(1), 10)
	defer w.Target.send("Runtime.releaseObjectGroup", object{"objectGroup": group})
	element, err := w.inAppWorld(ctx, elementID, group)
	if err != nil {
		return none, err
	}
	return use(Node{w.Target, element, group}, ctx)
}

func (n Node) callOrigins(ctx context.Context, export string, byValue bool, arguments ...object) (RemoteObject, error) {
	return n.target.run(ctx, "Runtime.callFunctionOn", object{
		"objectId": n.objectID, "functionDeclaration": page.OriginsFunction(export), "arguments": append([]object{}, arguments...), "returnByValue": byValue, "silent": true,
	})
}

// readNotes gives the zero value for notes of a shape that we do not know, which make the function throw.
func readNotes[T any](ctx context.Context, n Node, export string, arguments ...object) (T, error) {
	result, err := n.callOrigins(ctx, export, true, arguments...)
	if thrown, ok := errors.AsType[*ScriptError](err); ok && !thrown.IsSyntax {
		err = nil
	}
	return cdp.Decode[T](result.Value), err
}

// Makers reads a framework's notes on the element.
func (n Node) Makers(ctx context.Context) ([]page.Maker, error) {
	return readNotes[[]page.Maker](ctx, n, "makersOf")
}

// DataOf reads the props and state of one of the Makers, or gives nil where its framework hides them.
func (n Node) DataOf(ctx context.Context, maker int) (*page.ComponentData, error) {
	return readNotes[*page.ComponentData](ctx, n, "dataOf", object{"value": maker})
}

type property struct {
	Name  string
	Value RemoteObject
}

type properties struct{ Result, InternalProperties []property }

func (t *Target) propertiesOf(ctx context.Context, objectID string) (properties, error) {
	return call[properties](ctx, t, "Runtime.getProperties", object{"objectId": objectID, "ownProperties": true})
}

// callForList calls a function that returns an array, and gives its items.
func (n Node) callForList(ctx context.Context, export string, arguments ...object) (items []RemoteObject, err error) {
	list, err := n.callOrigins(ctx, export, false, arguments...)
	if err != nil {
		return nil, err
	}
	all, err := n.target.propertiesOf(ctx, list.ObjectID)
	for _, p := range all.Result {
		if p.Name != "length" {
			items = append(items, p.Value)
		}
	}
	return items, err
}

// Handler is a page.Handler with the places of the functions that it may run, the outermost first.
type Handler struct {
	page.Handler
	Places []source.Frame
}

// Handlers lists what gets the element's events, and what a click on it reaches further up.
func (n Node) Handlers(ctx context.Context) ([]Handler, error) {
	arguments, err := n.listeners(ctx)
	if err != nil {
		return nil, err
	}
	items, err := n.callForList(ctx, "handlersOf", arguments...)
	if err != nil || len(items) < 2 {
		return nil, err
	}
	scripts, err := n.target.scripts(ctx)
	if err != nil {
		return nil, err
	}
	var handlers []Handler
	functions := items[1:]
	for _, found := range cdp.Decode[[]page.Handler](json.RawMessage(cdp.Decode[string](items[0].Value))) {
		handler := Handler{Handler: found}
		for _, name := range found.Names[:min(len(found.Names), len(functions))] {
			places, err := n.target.locate(ctx, functions[0].ObjectID, mostWrappers)
			if err != nil {
				return nil, err
			}
			for _, at := range places {
				handler.Places = append(handler.Places, at.frame(name, scripts))
				name = ""
			}
			functions = functions[1:]
		}
		if len(handler.Places) > 0 && handler.Places[0].File != page.ScriptURL {
			handlers = append(handlers, handler)
		}
	}
	return handlers, nil
}

// listeners gives the arguments of handlersOf.
func (n Node) listeners(ctx context.Context) ([]object, error) {
	path, err := n.callForList(ctx, "pathOf")
	if err != nil {
		return nil, err
	}
	var asked []cdp.Pending
	for _, node := range path {
		asked = append(asked, n.target.post("DOMDebugger.getEventListeners", object{"objectId": node.ObjectID}))
	}
	listeners, functions := []page.Listener{}, []object{}
	for depth, pending := range asked {
		answer, err := pending.Wait(ctx)
		if err != nil {
			return nil, err
		}
		for _, listener := range cdp.Decode[struct {
			Listeners []struct {
				Type    string
				Handler RemoteObject
			}
		}](answer).Listeners {
			if listener.Handler.ObjectID != "" {
				listeners, functions = append(listeners, page.Listener{Type: listener.Type, Depth: depth}), append(functions, object{"objectId": listener.Handler.ObjectID})
			}
		}
	}
	return slices.Insert(functions, 0, object{"value": listeners}), nil
}

type scriptPlace struct {
	ScriptID                 int `json:"scriptId,string"`
	LineNumber, ColumnNumber int
}

func (at scriptPlace) frame(function string, scripts map[int]Script) source.Frame {
	return source.Frame{Function: function, File: scripts[at.ScriptID].URL, Line: at.LineNumber + 1, Column: at.ColumnNumber + 1}
}

// Components finds where the React component of each of the Makers is declared. A server component's place is empty.
func (n Node) Components(ctx context.Context) ([]source.Frame, error) {
	functions, err := n.callForList(ctx, "componentsOf")
	if err != nil {
		return nil, err
	}
	scripts, err := n.target.scripts(ctx)
	frames := make([]source.Frame, len(functions))
	for i, function := range functions {
		if function.Type == "function" && err == nil {
			var places []scriptPlace
			places, err = n.target.locate(ctx, function.ObjectID, 0)
			frames[i] = places[0].frame("", scripts)
		}
	}
	return frames, err
}

// locate finds where a function was written, and then each function that it wraps. A bound function stands for the one that it calls.
func (t *Target) locate(ctx context.Context, functionID string, wrappers int) (places []scriptPlace, err error) {
	all, err := t.propertiesOf(ctx, functionID)
	if target := find(all.InternalProperties, "[[TargetFunction]]"); target.ObjectID != "" {
		return t.locate(ctx, target.ObjectID, wrappers)
	}
	places = []scriptPlace{cdp.Decode[scriptPlace](find(all.InternalProperties, "[[FunctionLocation]]").Value)}
	scopes := find(all.InternalProperties, "[[Scopes]]")
	if err != nil || wrappers == 0 || scopes.ObjectID == "" {
		return places, err
	}
	wrapped, err := Node{target: t, objectID: scopes.ObjectID}.callOrigins(ctx, "wrappedIn", false)
	if wrapped.Type == "function" {
		inner, err := t.locate(ctx, wrapped.ObjectID, wrappers-1)
		return append(places, inner...), err
	}
	return places, err
}

func find(all []property, name string) RemoteObject {
	if at := slices.IndexFunc(all, func(p property) bool { return p.Name == name }); at >= 0 {
		return all[at].Value
	}
	return RemoteObject{}
}
