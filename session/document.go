package session

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"agent-browser/internal/page"
)

// Document is what one frame shows between two navigations.
type Document struct {
	*page.Agent
	// Serial tells it from every other document of the session.
	Serial int

	link    *link
	frame   *frame
	context string

	mu sync.Mutex
	// frameIDs holds the frame of each frame element.
	frameIDs  map[int]string
	parent    *Document
	ownerID   int
	installed bool
}

func (l *link) newDocument(f *frame, context string) *Document {
	l.tab.session.serial++
	d := &Document{Serial: l.tab.session.serial, link: l, frame: f, context: context, frameIDs: map[int]string{}}
	d.Agent = page.NewAgent(d.callAgent)
	return d
}

func (d *Document) blocked() error {
	if err := d.link.blocked(); err != nil {
		return err
	}
	if d.frame.document != d {
		return ErrDocumentGone
	}
	return nil
}

func (d *Document) send(ctx context.Context, method string, params object) (object, error) {
	return race(ctx, d.link.tab.session, d.blocked, func() (object, error) { return d.link.send(method, params) })
}

// run calls a function in the agent's world, and returns the protocol's RemoteObject.
func (d *Document) run(ctx context.Context, function string, options object, args ...any) (object, error) {
	arguments := make([]object, len(args))
	for i, arg := range args {
		arguments[i] = object{"value": arg}
	}
	options["functionDeclaration"], options["arguments"], options["uniqueContextId"] = function, arguments, d.context
	reply, err := d.send(ctx, "Runtime.callFunctionOn", options)
	if err != nil {
		return nil, err
	}
	if details := reply["exceptionDetails"]; details != nil {
		return nil, &ScriptError{Description: decode[exceptionDetails](details).Exception.Description}
	}
	result, _ := reply["result"].(object)
	return result, nil
}

// ScriptError is an exception in a script that we ran.
type ScriptError struct {
	Description string
	// IsSyntax means that none of the script ran.
	IsSyntax bool
}

func (e *ScriptError) Error() string { return firstLine(e.Description) }

func (d *Document) callAgent(ctx context.Context, request string) (string, error) {
	result, err := d.run(ctx, page.CallFunction, object{"awaitPromise": true, "returnByValue": true}, request)
	// A document that was there before we attached has the agent's world, but no agent yet.
	if err == nil && result["value"] == nil && d.markInstalled() {
		if _, err = d.send(ctx, "Runtime.evaluate", object{"expression": page.AgentScript(), "uniqueContextId": d.context}); err == nil {
			return d.callAgent(ctx, request)
		}
	}
	value, _ := result["value"].(string)
	return value, err
}

func (d *Document) markInstalled() (first bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	first, d.installed = !d.installed, true
	return first
}

// Document is the tab's top document.
func (t *Tab) Document(ctx context.Context) (*Document, error) {
	var main *frame
	t.session.look(func() { main = t.main() })
	return t.documentOf(ctx, main)
}

// Top is the top document of the current tab.
func (s *Session) Top(ctx context.Context) (*Document, error) {
	t, err := s.Current()
	if err != nil {
		return nil, err
	}
	return t.Document(ctx)
}

func (t *Tab) documentOf(ctx context.Context, f *frame) (document *Document, err error) {
	var owner *link
	t.session.look(func() { document, owner = f.document, f.link })
	if document != nil {
		return document, nil
	}
	if owner == nil {
		return nil, ErrDocumentGone
	}
	// The event that announces the world comes before this reply.
	if _, err := owner.call(ctx, "Page.createIsolatedWorld", object{"frameId": f.id, "worldName": page.World}); err != nil {
		return nil, err
	}
	t.session.look(func() { document = f.document })
	if document == nil {
		return nil, ErrDocumentGone
	}
	return document, nil
}

// Documents lists the top document, and those of the frames that have run or been looked at.
func (t *Tab) Documents(ctx context.Context) ([]*Document, error) {
	top, err := t.Document(ctx)
	if err != nil {
		return nil, err
	}
	documents := []*Document{top}
	t.session.look(func() {
		for _, f := range t.frames {
			if f.document != nil && f != top.frame {
				documents = append(documents, f.document)
			}
		}
	})
	return documents, nil
}

// Child is the document inside one of this document's frame elements.
func (d *Document) Child(ctx context.Context, elementID int) (*Document, error) {
	frameID, err := d.frameOf(ctx, elementID)
	if err != nil {
		return nil, err
	}
	t := d.link.tab
	var f *frame
	t.session.look(func() { f = t.frames[frameID] })
	if f == nil {
		// An element that is moved gets a new frame.
		d.mu.Lock()
		delete(d.frameIDs, elementID)
		d.mu.Unlock()
		return nil, ErrDocumentGone
	}
	child, err := t.documentOf(ctx, f)
	if err != nil {
		return nil, err
	}
	child.mu.Lock()
	defer child.mu.Unlock()
	child.parent, child.ownerID = d, elementID
	return child, nil
}

func (d *Document) frameOf(ctx context.Context, elementID int) (string, error) {
	d.mu.Lock()
	frameID := d.frameIDs[elementID]
	d.mu.Unlock()
	var known bool
	d.link.tab.session.look(func() { known = d.link.tab.frames[frameID] != nil })
	if known {
		return frameID, nil
	}
	element, err := d.run(ctx, page.ElementFunction, object{}, elementID)
	if _, thrown := errors.AsType[*ScriptError](err); thrown {
		return "", fmt.Errorf("%w: %w", ErrDocumentGone, err)
	} else if err != nil {
		return "", err
	}
	reply, err := d.send(ctx, "DOM.describeNode", object{"objectId": element["objectId"]})
	if err != nil {
		return "", err
	}
	frameID = decode[struct{ FrameID string }](reply["node"]).FrameID
	d.mu.Lock()
	defer d.mu.Unlock()
	d.frameIDs[elementID] = frameID
	return frameID, nil
}

// Owner is the document and the element through which Child reached this one; nil for the top document.
func (d *Document) Owner() (*Document, int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.parent, d.ownerID
}

// Each runs a call in several documents at once. Those that have gone are passed over, except the first.
func Each(documents []*Document, call func(i int, d *Document) error) error {
	if len(documents) == 1 {
		return call(0, documents[0])
	}
	failures := make([]error, len(documents))
	var all sync.WaitGroup
	for i, d := range documents {
		all.Go(func() { failures[i] = call(i, d) })
	}
	all.Wait()
	for i, err := range failures {
		if err != nil && (i == 0 || !errors.Is(err, ErrDocumentGone)) {
			return err
		}
	}
	return nil
}

// Origin is where the document's viewport begins in the top document's.
func (d *Document) Origin(ctx context.Context) (origin page.Point, err error) {
	for owner, frame := d.Owner(); owner != nil; owner, frame = owner.Owner() {
		offset, err := owner.FrameOrigin(ctx, frame)
		if err != nil {
			return origin, err
		}
		origin.X, origin.Y = origin.X+offset.X, origin.Y+offset.Y
	}
	return origin, nil
}
