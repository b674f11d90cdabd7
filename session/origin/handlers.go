package origin

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"agent-browser/internal/base/text"
	"agent-browser/internal/browser/chromium"
)

const mostShownHandlers = 4

// Handler is a function that gets an element's events of one type.
type Handler struct {
	Event string `json:"event"`
	// On describes the ancestor that has it, and is empty for the element itself.
	On string `json:"on,omitempty"`
	// Source is nil for a library's function.
	Source *Source `json:"source,omitempty"`
	// OfAClick means that a click on the element runs it.
	OfAClick bool `json:"-"`
}

func (h Handler) String() string {
	event := h.Event
	if h.On != "" {
		event += " on " + h.On
	}
	if h.Source == nil {
		return event + ", in a library"
	}
	return event + ": " + h.Source.String()
}

// Handlers lists what gets the element's events, and then what a click on it reaches further up.
func (e Element) Handlers(ctx context.Context) (handlers []Handler, err error) {
	found, err := ask(ctx, e, chromium.Node.Handlers)
	for _, known := range found {
		handler := Handler{Event: text.Clip(known.Type, 40), On: text.Clip(known.On, 80), OfAClick: known.OfAClick}
		for _, place := range known.Places {
			if own := e.own(ctx, place); own.File != "" {
				// A framework names a function that has no name after its prop.
				if strings.EqualFold(own.Component, "on"+known.Type) {
					own.Component = ""
				}
				handler.Source = &own
				break
			}
		}
		if !slices.ContainsFunc(handlers, func(other Handler) bool { return other.String() == handler.String() }) {
			handlers = append(handlers, handler)
		}
	}
	return handlers, err
}

// DescribeHandlers names the nearest handlers in the app's own code, or else the nearest in a library. It gives "" for none.
func DescribeHandlers(handlers []Handler) string {
	var own []string
	for _, handler := range handlers {
		if handler.Source != nil {
			own = append(own, handler.String())
		}
	}
	if more := len(own) - mostShownHandlers; more > 0 {
		own = append(own[:mostShownHandlers], text.Count(more, "more handler"))
	} else if len(own) == 0 && len(handlers) > 0 {
		return "none in the app's own code; " + handlers[0].String()
	}
	return strings.Join(own, "; ")
}

// WhoListens says what a click on the element runs.
func (e Element) WhoListens(ctx context.Context) (string, error) {
	handlers, err := e.Handlers(ctx)
	if err != nil {
		return "", err
	}
	return cmp.Or(DescribeHandlers(slices.DeleteFunc(handlers, func(h Handler) bool { return !h.OfAClick })), "none; nothing listens for a click on it"), nil
}
