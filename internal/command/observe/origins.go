package observe

import (
	"context"
	"slices"
	"strings"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/page"
	"agent-browser/session/origin"
)

const longestDatum = 300

var innerCapital = lazy.Regexp(`([a-z])([A-Z])`)

// Origins is what inspect says of the code behind an element.
type Origins struct {
	// Source is the component that rendered it, and then those above that one.
	Source   []origin.Source  `json:"source,omitempty"`
	Handlers []origin.Handler `json:"handlers,omitempty"`
	Rules    []origin.Styling `json:"rules,omitempty"`
	// Component is the data of the first of Source.
	Component *page.ComponentData `json:"component,omitempty"`
}

func (i *Inspect) origins(ctx context.Context, element origin.Element) (o Origins, err error) {
	for _, property := range i.Rules {
		if !strings.HasPrefix(property, "--") {
			property = strings.ToLower(innerCapital().ReplaceAllString(property, "$1-$2"))
		}
		stylings, err := element.Rules(ctx, property)
		if err != nil {
			return o, err
		} else if len(stylings) == 0 {
			return o, command.Usage("%s is not a CSS property", text.Quote(property)).WithHint("name one such as color or margin-top; a custom one is written --rules=--name")
		}
		o.Rules = append(o.Rules, stylings...)
	}
	if i.asksForAll() || i.Props || slices.ContainsFunc(o.Rules, isSetByCode) {
		o.Source, err = element.Sources(ctx)
	}
	switch {
	case err != nil:
	case i.Props && len(o.Source) > 0:
		o.Component, err = element.Data(ctx, o.Source[0])
	case i.asksForAll() && !i.All:
		o.Handlers, _ = element.Handlers(ctx) // the rest is still worth showing
	}
	return o, err
}

// isSetByCode says whether the winning rule has no file, so that the element's own source is the place to look.
func isSetByCode(styling origin.Styling) bool {
	return len(styling.Rules) > 0 && styling.Rules[0].File == "" && styling.Rules[0].Origin != "browser" && styling.Rules[0].InheritedFrom == ""
}

func (o Origins) describe() (lines []string) {
	if len(o.Source) > 0 {
		lines = append(lines, text.OneLine("  source: "+describeSources(o.Source)))
	}
	if len(o.Handlers) > 0 {
		lines = append(lines, text.OneLine("  handlers: "+origin.DescribeHandlers(o.Handlers)))
	}
	return lines
}

func describeSources(sources []origin.Source) string {
	var parts []string
	for _, source := range sources {
		parts = append(parts, source.String())
	}
	if sources[0].Line == 0 {
		parts[0] += ", line unknown"
	} else if sources[0].IsComponentLine {
		parts[0] += ", the component's line"
	}
	return strings.Join(parts, ", in ")
}

// answers writes what --rules and --props asked for.
func (o Origins) answers(withProps bool) (lines []string) {
	for _, styling := range o.Rules {
		lines = append(lines, text.OneLine(styling.Property+": "+styling.Value))
		if styling.IsAnimated {
			lines = append(lines, "  an animation or a transition sets it now, over these rules")
		}
		for _, rule := range styling.Rules {
			lines = append(lines, "  "+text.OneLine(rule.String()))
		}
		if len(styling.Rules) == 0 {
			lines = append(lines, "  no rule sets it")
		}
	}
	if len(o.Source) > 0 && (withProps || len(o.Rules) > 0) {
		lines = append(lines, text.OneLine("source: "+describeSources(o.Source[:1])))
	}
	switch {
	case !withProps:
	case o.Component == nil:
		lines = append(lines, "no props or state can be read; they can be for React, Vue and Angular, in development mode")
	default:
		lines = slices.Concat(lines, describeData("props", o.Component.Props), describeData("state", o.Component.State))
	}
	return lines
}

func describeData(title string, data []page.Datum) []string {
	if len(data) == 0 {
		return []string{title + ": none"}
	}
	lines := []string{title + ":"}
	for _, datum := range data {
		lines = append(lines, "  "+text.OneLine(text.Clip(datum.Name+": "+datum.Value, longestDatum)))
	}
	return lines
}
