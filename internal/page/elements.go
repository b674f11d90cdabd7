package page

import (
	"context"
	"errors"
)

// Selector is one link of a target's chain.
type Selector struct {
	Engine  string            `json:"engine"`
	Value   string            `json:"value"`
	Filters map[string]string `json:"filters,omitempty"`
}

// Match is an element that a Selector found. Role and Name are those of the control around it, if any.
type Match struct {
	ID      int    `json:"id"`
	Control int    `json:"control"`
	Rank    int    `json:"rank"`
	Role    string `json:"role"`
	Name    string `json:"name"`
}

// Found is what a Selector found in one document.
type Found struct {
	Matches []Match `json:"matches"`
	// Hidden counts the elements that would match if they were visible.
	Hidden int `json:"hidden"`
	// Frames are the frame elements that lie in the searched scopes.
	Frames []int `json:"frames"`
}

// Query searches inside scopes, or the whole document when scopes is nil.
func (a *Agent) Query(ctx context.Context, selector Selector, scopes []int, includeHidden bool) (Found, error) {
	return call[Found](ctx, a, "query", selector, scopes, includeHidden)
}

// MatchAt returns what is at a point, or nil outside the viewport.
func (a *Agent) MatchAt(ctx context.Context, p Point) (*Match, error) {
	return call[*Match](ctx, a, "matchAt", p.X, p.Y)
}

// MatchByID describes an element.
func (a *Agent) MatchByID(ctx context.Context, id int) (Match, error) {
	return call[Match](ctx, a, "matchByID", id)
}

// Point is a place in a viewport, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Aim is the point at which the pointer reaches an element, or the obstacle.
type Aim struct {
	Point
	Obstacle string  `json:"obstacle"`
	Detail   string  `json:"detail"`
	Scrolled bool    `json:"scrolled"`
	Begun    bool    `json:"begun"`
	Field    Field   `json:"field"`
	Address  Address `json:"address"`
}

// Approach says what to do on the way to an element, all in one call.
type Approach struct {
	Enabled bool `json:"enabled"`
	// AsField aims at the field that the element is, labels or wraps, and reads it.
	AsField bool `json:"asField"`
	// IfUnchanged gives ErrChanged, and does nothing, if the DOM has changed since the last Snapshot.
	IfUnchanged bool `json:"ifUnchanged"`
	WithAddress bool `json:"withAddress"`
	// IgnoresStorage spares reading it, for a step whose effect nobody asks about.
	IgnoresStorage bool `json:"ignoresStorage"`
	// Begin is "", Guarded or Unguarded. It begins the step if the element can be reached where it is.
	Begin string `json:"begin"`
}

// The ways to begin a step: with presses let through only on the element, or anywhere.
const (
	Guarded   = "guarded"
	Unguarded = "unguarded"
)

// ErrChanged means that the tree from which an element was taken is out of date.
var ErrChanged = errors.New("the page has changed")

// Approach scrolls an element clear if it must, and finds a point on it.
func (a *Agent) Approach(ctx context.Context, id int, how Approach) (Aim, error) {
	if how.IfUnchanged && a.changed {
		return Aim{}, ErrChanged
	}
	a.ahead = nil
	aim, err := call[Aim](ctx, a, "approach", id, how)
	if a.approached = aim.Field.ID; aim.Obstacle == "changed" {
		return aim, ErrChanged
	}
	return aim, err
}

// DropPoint is where to release a drag that comes from a direction: just past the element's middle, whatever covers it.
func (a *Agent) DropPoint(ctx context.Context, id int, from Point) (Aim, error) {
	return call[Aim](ctx, a, "dropPoint", id, from.X, from.Y)
}

// ThroughFrame carries a point inside a frame element into this document.
func (a *Agent) ThroughFrame(ctx context.Context, id int, p Point) (Aim, error) {
	return call[Aim](ctx, a, "throughFrame", id, p.X, p.Y)
}

// Focus focuses an element, and says whether it took the focus.
func (a *Agent) Focus(ctx context.Context, id int, selectAll bool) (bool, error) {
	return call[bool](ctx, a, "focus", id, selectAll)
}

// Blur takes the focus from an element.
func (a *Agent) Blur(ctx context.Context, id int) error { return a.do(ctx, "blur", id) }
