package origin

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	"agent-browser/internal/base/text"
	"agent-browser/internal/browser/chromium"
	"agent-browser/internal/source/cascade"
)

// Styling is why an element has a value of a CSS property. A shorthand has several where its parts fare differently.
type Styling struct {
	Property string `json:"property"`
	Value    string `json:"value"`
	// IsAnimated means that an animation or a transition sets it, whatever the rules say.
	IsAnimated bool `json:"animated,omitempty"`
	// Rules has the winner first. Those of an ancestor follow where the value is inherited.
	Rules []Rule `json:"rules"`
}

// Rule is a declaration of the property.
type Rule struct {
	Selector    string `json:"selector"`
	Declaration string `json:"declaration"`
	Layer       string `json:"layer,omitempty"`
	// File is empty for a rule that a script made, and Line is 0 unless it is sure.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Origin is "browser", "attribute", "sheet" or "script".
	Origin        string `json:"origin"`
	InheritedFrom string `json:"inheritedFrom,omitempty"`
	// Loses says why it does not count, and is empty for a winner.
	Loses string `json:"loses,omitempty"`
}

func (r Rule) String() string {
	outcome := "wins"
	if r.Loses != "" {
		outcome = "loses"
	}
	if r.InheritedFrom != "" {
		outcome += " on " + r.InheritedFrom
	}
	if r.InheritedFrom != "" && r.Loses == "" {
		outcome = "inherited from " + r.InheritedFrom
	}
	notes := []string{Source{File: r.File, Line: r.Line}.String(), map[string]string{"browser": "the browser's default", "script": "added by a script"}[r.Origin]}
	if r.Layer != "" {
		notes = append(notes, "layer "+r.Layer)
	}
	written := outcome + ": " + r.Selector + " { " + r.Declaration + " }"
	if notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" }); len(notes) > 0 {
		written += " (" + strings.Join(notes, ", ") + ")"
	}
	if r.Loses != "" {
		written += ", as " + r.Loses
	}
	return written
}

// Rules says why the element has its value of a property. It gives nothing for a name that is no property.
func (e Element) Rules(ctx context.Context, property string) (stylings []Styling, err error) {
	styles, err := ask(ctx, e, func(node chromium.Node, ctx context.Context) (chromium.Styles, error) {
		return node.Styles(ctx, property)
	})
	if err != nil || len(styles.Levels) == 0 {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, mappingLimit)
	defer cancel()
	var decided [][]cascade.Entry
	for nth, part := range styles.Levels[0].Longhands {
		entries := cascade.Decide(styles.Levels, nth)
		if same := slices.IndexFunc(decided, func(other []cascade.Entry) bool { return reflect.DeepEqual(other, entries) }); same >= 0 {
			stylings[same].Property += ", " + part.Name
			stylings[same].Value += ", " + part.Value
			stylings[same].IsAnimated = stylings[same].IsAnimated || part.IsAnimated
			continue
		}
		styling := Styling{Property: part.Name, Value: part.Value, IsAnimated: part.IsAnimated, Rules: []Rule{}}
		for _, entry := range entries {
			styling.Rules = append(styling.Rules, e.ruleOf(ctx, entry, styles.Sheets[entry.Sheet]))
		}
		decided, stylings = append(decided, entries), append(stylings, styling)
	}
	if len(stylings) == 1 {
		stylings[0].Property, stylings[0].Value = property, styles.Levels[0].Value
	}
	return stylings, nil
}

func (e Element) ruleOf(ctx context.Context, entry cascade.Entry, sheet cascade.Sheet) Rule {
	rule := Rule{
		Selector:    cmp.Or(map[cascade.Origin]string{cascade.Inline: "style attribute", cascade.Attribute: "HTML attribute"}[entry.Origin], text.Clip(entry.Selector, 120)),
		Declaration: entry.Property + ": " + text.Clip(text.Collapse(entry.Value), 120),
		Layer:       entry.Layer(), Origin: "attribute", InheritedFrom: text.Clip(entry.From, 80), Loses: entry.Loses,
	}
	if entry.IsImportant {
		rule.Declaration += " !important"
	}
	switch entry.Origin {
	case cascade.Browser:
		rule.Origin = "browser"
	case cascade.Author:
		place := e.Resolver.PlaceOf(ctx, entry.Declaration, sheet, e.PageURL)
		if rule.File, rule.Line, rule.Origin = text.Clip(place.File, 200), place.Line, "sheet"; place.File == "" {
			rule.Origin = "script"
		}
	case cascade.Attribute, cascade.Inline:
	}
	return rule
}
