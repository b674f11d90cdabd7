package session

import (
	"context"

	"agent-browser/internal/browser/chromium"
	"agent-browser/internal/page"
	"agent-browser/session/origin"
)

// Source is a place in the app's own code that rendered an element, or one of the components around it.
type Source = origin.Source

// Origin gives the lookups from the element to the app's code. Their calls must not overlap.
func (e Element) Origin() origin.Element {
	d, t := e.Document, e.Document.tab
	return origin.Element{
		Resolver: t.currentSources().resolver, PageURL: t.Location().URL, HotUpdated: t.Edits.HotUpdated(),
		AstroMakers: func(ctx context.Context) ([]page.Maker, error) { return d.AstroMakers(ctx, e.ID) },
		Ask: func(ctx context.Context, ask func(chromium.Node, context.Context) (any, error)) (any, error) {
			return race(ctx, t.session, d.blocked, func(ctx context.Context) (any, error) { return chromium.WithNode(ctx, d.world, e.ID, ask) })
		},
	}
}

// Sources lists the app's own components that rendered the element, the nearest first. Calls must not overlap.
func (e Element) Sources(ctx context.Context) ([]Source, error) { return e.Origin().Sources(ctx) }
