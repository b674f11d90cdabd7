package chromium

import (
	"context"

	"agent-browser/internal/browser/cdp"
	"agent-browser/internal/page"
)

// World is the isolated script context in which the agent runs, in one document.
type World struct {
	Target  *Target
	Context string
}

// CreateWorld makes the agent's world in a frame that was there before we attached. AgentWorldCreated comes before it returns.
func (t *Target) CreateWorld(ctx context.Context, frame string) error {
	return t.do(ctx, "Page.createIsolatedWorld", object{"frameId": frame, "worldName": page.World})
}

// InstallHook runs the hook in a document that has loaded without it.
func (t *Target) InstallHook(ctx context.Context) error {
	return t.do(ctx, "Runtime.evaluate", object{"expression": page.HookScript()})
}

func (w World) callFunction(ctx context.Context, function string, argument any, options object) (RemoteObject, error) {
	options["functionDeclaration"], options["arguments"], options["uniqueContextId"] = function, []object{{"value": argument}}, w.Context
	return w.Target.run(ctx, "Runtime.callFunctionOn", options)
}

// CallAgent sends the agent a request, and returns its answer.
func (w World) CallAgent(ctx context.Context, request string) (string, error) {
	ask := func() (RemoteObject, error) {
		return w.callFunction(ctx, page.CallFunction, request, object{"awaitPromise": true, "returnByValue": true})
	}
	answer, err := ask()
	// A world that CreateWorld made has no agent yet.
	if err == nil && answer.Type == "undefined" {
		if _, err = w.Target.run(ctx, "Runtime.evaluate", object{"expression": page.AgentScript(), "uniqueContextId": w.Context}); err == nil {
			answer, err = ask()
		}
	}
	return cdp.Decode[string](answer.Value), err
}

// Load runs a script beside the agent, unless a script of that name has run there.
func (w World) Load(ctx context.Context, name, script string) error {
	isLoaded, err := w.callFunction(ctx, "name => name in globalThis", name+" is loaded", object{})
	if err != nil || cdp.Decode[bool](isLoaded.Value) {
		return err
	}
	if _, err = w.Target.run(ctx, "Runtime.evaluate", object{"expression": script, "uniqueContextId": w.Context}); err == nil {
		_, err = w.callFunction(ctx, "name => { globalThis[name] = true }", name+" is loaded", object{})
	}
	return err
}

type describedNode struct {
	FrameID       string
	BackendNodeID int
}

func (w World) describe(ctx context.Context, elementID int) (describedNode, error) {
	element, err := w.callFunction(ctx, page.ElementFunction, elementID, object{})
	if err != nil {
		return describedNode{}, err
	}
	described, err := call[struct{ Node describedNode }](ctx, w.Target, "DOM.describeNode", object{"objectId": element.ObjectID})
	return described.Node, err
}

// FrameOf returns the frame inside one of the agent's elements.
func (w World) FrameOf(ctx context.Context, elementID int) (string, error) {
	node, err := w.describe(ctx, elementID)
	return node.FrameID, err
}

// inAppWorld returns the app's own view of one of the agent's elements, which the caller must release by itself or by its group.
func (w World) inAppWorld(ctx context.Context, elementID int, group string) (objectID string, err error) {
	node, err := w.describe(ctx, elementID)
	if err != nil {
		return "", err
	}
	resolved, err := call[struct{ Object RemoteObject }](ctx, w.Target, "DOM.resolveNode", object{"backendNodeId": node.BackendNodeID, "objectGroup": group})
	return resolved.Object.ObjectID, err
}

// ShowPicker opens the chooser of a file input, visible or not.
func (w World) ShowPicker(ctx context.Context, elementID int) error {
	_, err := w.callFunction(ctx, page.ShowPickerFunction, elementID, object{"userGesture": true})
	return err
}

// SeedSessionStorage fills the tab's session storage of an origin before any script of that origin runs, until stop is called.
func (t *Target) SeedSessionStorage(ctx context.Context, origin string, items []page.StorageItem) (stop func(), err error) {
	added, err := call[struct{ Identifier string }](ctx, t, "Page.addScriptToEvaluateOnNewDocument", object{"source": page.SeedScript(origin, items), "worldName": page.World})
	return func() { t.removeScript(added.Identifier) }, err
}

// GiveClipboard answers the document that asked for the clipboard. It does not wait.
func (n Notified) GiveClipboard(content page.Clipboard) {
	n.target.send("Runtime.evaluate", object{"expression": page.ClipboardScript(content), "contextId": n.context})
}
