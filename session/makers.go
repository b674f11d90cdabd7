package session

import (
	"context"
	"strconv"

	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
	"agent-browser/internal/source"
)

const mostSources = 4

// Source is a place in the app's own code that rendered an element, or one of the components around it.
type Source struct {
	Component string `json:"component,omitempty"`
	File      string `json:"file"`
	// Line is 0 where the framework tells only the file.
	Line int `json:"line,omitempty"`
}

func (s Source) String() string {
	place := s.File
	if s.Line > 0 {
		place += ":" + strconv.Itoa(s.Line)
	}
	if s.Component == "" {
		return place
	}
	return s.Component + " (" + place + ")"
}

// Sources lists the app's own components that rendered the element, the nearest first. A library's are passed over. Calls must not overlap.
func (e Element) Sources(ctx context.Context) (own []Source, err error) {
	d, t := e.Document, e.Document.tab
	makers, err := race(ctx, t.session, d.blocked, func(ctx context.Context) ([]page.Maker, error) { return d.world.MakersOf(ctx, e.ID) })
	ctx, cancel := context.WithTimeout(ctx, sourceMapLimit)
	defer cancel()
	for _, maker := range makers {
		resolver := t.currentSources().resolver
		found := Source{text.Clip(maker.Component, 80), resolver.OwnFile(maker.File), maker.Line}
		// The first frame is React's own, and the second made the element.
		if _, frames := source.Split(maker.Stack); len(frames) > 1 {
			for _, frame := range resolver.Resolve(ctx, frames[1:2], t.Location().URL) {
				found.File, found.Line = frame.File, frame.Line
			}
		}
		if found.File = text.Clip(found.File, 200); found.File != "" && ctx.Err() == nil {
			own = append(own, found)
		}
		if len(own) == mostSources {
			break
		}
	}
	return own, err
}
