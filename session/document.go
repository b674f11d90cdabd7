package session

import (
	"context"
	"errors"

	"agent-browser/internal/base/parallel"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/chromium"
	"agent-browser/internal/page"
)

// Document is what one frame shows between two navigations.
type Document struct {
	*page.Agent
	// Serial tells it from every other document of the session.
	Serial int

	tab   *Tab
	frame *frame
	world chromium.World

	// Guarded by Session.mu.
	// frameIDs holds the frame of each frame element.
	frameIDs map[int]string
	parent   *Document
	ownerID  int
}

func (t *Tab) newDocument(f *frame, world chromium.World) *Document {
	t.session.lastDocument++
	d := &Document{Serial: t.session.lastDocument, tab: t, frame: f, world: world, frameIDs: map[int]string{}}
	d.Agent = page.NewAgent(func(ctx context.Context, request string) (string, error) {
		return race(ctx, t.session, d.blocked, func(ctx context.Context) (string, error) { return world.CallAgent(ctx, request) })
	})
	return d
}

func (d *Document) blocked() error {
	if err := d.tab.blockedIn(d.world.Target)(); err != nil {
		return err
	}
	if d.frame.document != d {
		return browser.ErrDocumentGone
	}
	return nil
}

// Load runs a script beside the document's agent, once for each name.
func (d *Document) Load(ctx context.Context, name, script string) error {
	return d.tab.session.do(ctx, d.blocked, func(ctx context.Context) error { return d.world.Load(ctx, name, script) })
}

// Element is an element of a document.
type Element struct {
	Document *Document
	ID       int
}

// Document is the tab's top document.
func (t *Tab) Document(ctx context.Context) (*Document, error) {
	var main *frame
	t.session.read(func() { main = t.main() })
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
	var owner *chromium.Target
	t.session.read(func() { document, owner = f.document, f.target })
	if document != nil {
		return document, nil
	}
	if owner == nil {
		return nil, browser.ErrDocumentGone
	}
	if err := t.session.do(ctx, t.blockedIn(owner), func(ctx context.Context) error { return owner.CreateWorld(ctx, f.id) }); err != nil {
		return nil, err
	}
	t.session.read(func() { document = f.document })
	if document == nil {
		return nil, browser.ErrDocumentGone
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
	t.session.read(func() {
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
	f, err := d.frameOf(ctx, elementID)
	if err != nil {
		return nil, err
	}
	child, err := d.tab.documentOf(ctx, f)
	if err != nil {
		return nil, err
	}
	d.tab.session.read(func() { child.parent, child.ownerID = d, elementID })
	return child, nil
}

// An element that is moved gets a new frame, so one that is remembered may be gone.
func (d *Document) frameOf(ctx context.Context, elementID int) (f *frame, err error) {
	s := d.tab.session
	if s.read(func() { f = d.tab.frames[d.frameIDs[elementID]] }); f != nil && f.id != "" {
		return f, nil
	}
	id, err := race(ctx, s, d.blocked, func(ctx context.Context) (string, error) { return d.world.FrameOf(ctx, elementID) })
	if _, thrown := errors.AsType[*chromium.ScriptError](err); err != nil && !thrown {
		return nil, err
	}
	if s.read(func() { d.frameIDs[elementID], f = id, d.tab.frames[id] }); f == nil || id == "" {
		return nil, browser.ErrDocumentGone
	}
	return f, nil
}

// Owner is the document and the element through which Child reached this one; nil for the top document.
func (d *Document) Owner() (parent *Document, elementID int) {
	d.tab.session.read(func() { parent, elementID = d.parent, d.ownerID })
	return parent, elementID
}

// Each runs a call in several documents at once. Those that have gone are passed over, except the first.
func Each(documents []*Document, call func(i int, d *Document) error) error {
	for i, err := range parallel.Each(documents, call) {
		if err != nil && (i == 0 || !errors.Is(err, browser.ErrDocumentGone)) {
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
