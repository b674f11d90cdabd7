// Package origin leads from an element to the app's own code: what rendered it, what handles its events, and what styles it.
package origin

import (
	"context"
	"slices"
	"strconv"
	"time"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser/chromium"
	"agent-browser/internal/page"
	"agent-browser/internal/source"
)

const (
	mostSources  = 4
	mappingLimit = 3 * time.Second
	// A place further along its line than this is in minified code, where it helps nobody.
	longestLine = 500
)

// These make a node at once for whoever calls them. Other libraries do so for a component, far from the app's call.
var domHelper = lazy.Regexp(`(?i)jquery|/d3\b|zepto|cash-dom`)

// Element is one whose origins can be looked up.
type Element struct {
	Resolver *source.Resolver
	PageURL  string
	// HotUpdated lists the files that were replaced since the document was loaded.
	HotUpdated []string
	// Ask runs a question to the browser about it, and gives up where the page cannot answer.
	Ask func(context.Context, func(chromium.Node, context.Context) (any, error)) (any, error)
	// AstroMakers asks the agent, since only that saw the notes before they were removed.
	AstroMakers func(context.Context) ([]page.Maker, error)
}

func ask[T any](ctx context.Context, e Element, question func(chromium.Node, context.Context) (T, error)) (T, error) {
	answer, err := e.Ask(ctx, func(node chromium.Node, ctx context.Context) (any, error) { return question(node, ctx) })
	value, _ := answer.(T) // there is none after an error
	return value, err
}

// Source is a place in the app's own code.
type Source struct {
	// Component is the name of the component, or of the function, that the place is in.
	Component string `json:"component,omitempty"`
	File      string `json:"file"`
	// Line is 0 where only the file is known.
	Line int `json:"line,omitempty"`
	// IsComponentLine means that the line is where the component is declared, and not where it renders the element.
	IsComponentLine bool `json:"componentLine,omitempty"`
	// maker is its place among all of the element's makers, or -1.
	maker int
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

// own maps the first of the frames that is in the app's own code. Its file is "" if none is.
func (e Element) own(ctx context.Context, frames ...source.Frame) Source {
	ctx, cancel := context.WithTimeout(ctx, mappingLimit)
	defer cancel()
	mapped := e.Resolver.Resolve(ctx, frames, e.PageURL)
	if len(mapped) == 0 || mapped[0].Column > longestLine || ctx.Err() != nil {
		return Source{}
	}
	return Source{Component: text.Clip(mapped[0].Function, 80), File: text.Clip(mapped[0].File, 200), Line: mapped[0].Line, maker: -1}
}

// Sources lists the app's own components that rendered the element, the nearest first. A library's are passed over.
// With no framework, it is the line that made the element.
func (e Element) Sources(ctx context.Context) (own []Source, err error) {
	makers, err := ask(ctx, e, chromium.Node.Makers)
	if err == nil && len(makers) == 0 {
		makers, err = e.AstroMakers(ctx)
	}
	var components []source.Frame
	if len(e.HotUpdated) > 0 && slices.ContainsFunc(makers, func(maker page.Maker) bool { return maker.MayBeOld }) {
		components, err = ask(ctx, e, chromium.Node.Components)
	}
	for i, maker := range makers {
		found := Source{File: text.Clip(e.Resolver.OwnFile(maker.File), 200), Line: maker.Line, IsComponentLine: maker.IsComponentLine}
		// The first frame is React's own, and the second made the element.
		if _, frames := source.Split(maker.Stack); len(frames) > 1 {
			found = e.own(ctx, frames[1])
		}
		if maker.CreationStack != "" {
			return e.creator(ctx, maker.CreationStack), err
		}
		if maker.MayBeOld && i < len(components) {
			found = e.withoutOldLine(found, e.own(ctx, components[i]))
		}
		if found.Component, found.maker = text.Clip(maker.Component, 80), i; found.File != "" {
			own = append(own, found)
		}
		if len(own) == mostSources {
			break
		}
	}
	return own, err
}

// withoutOldLine gives the component's line, or none, in place of one in a file that has been edited since.
func (e Element) withoutOldLine(found, component Source) Source {
	if component.IsComponentLine = true; slices.Contains(e.HotUpdated, component.File) {
		return component
	} else if slices.Contains(e.HotUpdated, found.File) {
		found.Line = 0
	}
	return found
}

func (e Element) creator(ctx context.Context, stack string) []Source {
	_, frames := source.Split(stack)
	frames = slices.DeleteFunc(frames, func(frame source.Frame) bool {
		return frame.File == page.ScriptURL || domHelper().MatchString(frame.File)
	})
	if found := e.own(ctx, frames[:min(1, len(frames))]...); found.File != "" {
		return []Source{found}
	}
	return nil
}

// Data reads the props and state of the component of one of Sources. It is nil where there is none, or its framework hides them.
func (e Element) Data(ctx context.Context, of Source) (*page.ComponentData, error) {
	return ask(ctx, e, func(node chromium.Node, ctx context.Context) (*page.ComponentData, error) {
		return node.DataOf(ctx, of.maker)
	})
}
