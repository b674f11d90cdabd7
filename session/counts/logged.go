package counts

import (
	"slices"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/browser/chromium"
)

// An app may log an error of its own that it never throws. It hardly makes one of these.
var raisedByEngine = lazy.Regexp(`^(Type|Reference|Syntax|Range|URI)Error\b`)

// Logged takes the stack of an exception that was caught and then logged, as frameworks do with those of components and handlers.
func (c *Collector) Logged(t *chromium.Target, logged chromium.Logged) {
	isException := func(arg chromium.RemoteObject) bool {
		return arg.Subtype == "error" && raisedByEngine().MatchString(arg.Description)
	}
	if c == nil || logged.Thrown || !slices.ContainsFunc(logged.Args, isException) {
		return
	}
	stack := make([]chromium.Place, len(logged.Frames))
	c.mu.Lock()
	for i, frame := range logged.Frames {
		stack[i] = chromium.Place{LineNumber: frame.Line - 1, ColumnNumber: frame.Column - 1}
		// A page's inline scripts share its URL, and so may the versions of a module.
		for id, s := range c.scripts[t.CountedIn()] {
			if s.URL == frame.File && s.StartLine < frame.Line {
				stack[i].ScriptID = max(stack[i].ScriptID, id)
			}
		}
	}
	c.mu.Unlock()
	c.Threw(t, stack)
}
