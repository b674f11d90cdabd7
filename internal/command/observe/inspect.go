package observe

import (
	"context"
	"fmt"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/finding"
	"agent-browser/internal/page"
	"agent-browser/internal/secret"
	"agent-browser/internal/target"
	"agent-browser/session"
	"agent-browser/state"
)

const mostInspected = 200

// Inspect looks closely at an element.
type Inspect struct {
	Target string   `arg:"" placeholder:"TARGET" json:"target" help:"The element; it may be hidden."`
	Text   bool     `json:"text,omitempty" help:"Only its text."`
	HTML   bool     `json:"html,omitempty" help:"Only its markup."`
	Attr   []string `placeholder:"NAME" json:"attr,omitempty" help:"Only this attribute."`
	CSS    []string `placeholder:"PROP" json:"css,omitempty" help:"Only this computed style."`
	Rules  []string `placeholder:"PROP" json:"rules,omitempty" help:"Only the CSS rules that set this."`
	Props  bool     `json:"props,omitempty" help:"Only its component's props and state."`
	All    bool     `json:"all,omitempty" help:"Every match, not just one."`
	command.Size
	command.Common
}

// Check finds bad usage.
func (i *Inspect) Check() error {
	_, err := target.Parse(i.Target)
	return err
}

func (i *Inspect) asksForAll() bool {
	return !i.Text && !i.HTML && !i.Props && len(i.Attr)+len(i.CSS)+len(i.Rules) == 0
}

type inspected struct {
	Ref        string             `json:"ref,omitempty"`
	Role       string             `json:"role"`
	Name       string             `json:"name" mask:"shown"`
	Tag        string             `json:"tag"`
	Box        page.Box           `json:"box"`
	Value      string             `json:"value,omitempty" mask:"by=IsSecret"`
	Attributes map[string]*string `json:"attributes"`
	Problems   []string           `json:"problems"`
	Layout     []finding.Finding  `json:"layout,omitempty"`
	Origins
	Text *string           `json:"text,omitempty" mask:"shown"`
	HTML *string           `json:"html,omitempty"`
	CSS  map[string]string `json:"css,omitempty" mask:"shown"`

	IsSecret bool `json:"-"`
	// Order lists the names of the attributes that the element has.
	Order []string `json:"-"`
}

type inspection struct {
	Elements []inspected `json:"elements"`
	More     int         `json:"more,omitempty"`
	// Attr and CSS are the names that were asked for.
	Attr, CSS []string `json:"-"`
	Props     bool     `json:"-"`
}

func (i *inspection) Text() string {
	var lines []string
	for _, element := range i.Elements {
		answers := i.answers(element)
		if len(answers) == 0 {
			answers = element.describe()
		}
		lines = append(lines, answers...)
	}
	if i.More > 0 {
		lines = append(lines, "… "+text.Count(i.More, "more match")+"; narrow the target")
	}
	return strings.Join(lines, "\n")
}

// Run implements the command.
func (i *Inspect) Run(ctx context.Context, c *command.Call) (*inspection, error) {
	matches, err := i.matches(ctx, c)
	if err != nil {
		return nil, err
	}
	tree, err := c.View().Read(ctx, page.Lazy)
	if err != nil {
		return nil, err
	}
	result := &inspection{Attr: i.Attr, CSS: i.CSS, Props: i.Props, More: max(0, len(matches)-mostInspected)}
	refs := c.View().RefsOf(tree, matches[:len(matches)-result.More])
	for n, ref := range refs {
		element, err := i.inspect(ctx, matches[n], ref)
		if err != nil {
			return nil, err
		}
		result.Elements = append(result.Elements, element)
	}
	return result, nil
}

// matches prefers what is visible, as steps do, and falls back on what is hidden.
func (i *Inspect) matches(ctx context.Context, c *command.Call) ([]state.Match, error) {
	wanted, _ := target.Parse(i.Target)
	if i.All {
		found, err := c.View().Match(ctx, wanted, true)
		if c.View().EndStep(); err != nil || len(found.All) > 0 {
			return found.All, err
		}
	}
	match, err := c.Locate(ctx, i.Target, false)
	if fault.Is(err, fault.NotVisible) && wanted.Point == nil {
		match, err = c.Locate(ctx, i.Target, true)
	} else if fault.Is(err, fault.StaleRef) {
		if hidden, ok := c.View().Hidden(ctx, wanted); ok {
			match, err = &hidden, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return []state.Match{*match}, nil
}

func (i *Inspect) inspect(ctx context.Context, match state.Match, ref string) (inspected, error) {
	facts, err := match.Document.Inspect(ctx, match.ID, page.Questions{Text: i.Text, HTML: i.HTML, CSS: i.CSS})
	if err != nil {
		return inspected{}, err
	}
	origin, err := match.Document.Origin(ctx)
	facts.Box.X, facts.Box.Y = facts.Box.X+origin.X, facts.Box.Y+origin.Y
	e := inspected{
		Ref: ref, Role: facts.Role, Name: facts.Name, Tag: facts.Tag, Box: facts.Box, Value: facts.Value, Problems: facts.Problems,
		Attributes: map[string]*string{}, CSS: map[string]string{}, IsSecret: facts.Secret,
	}
	for _, name := range i.Attr {
		e.Attributes[name] = nil
	}
	for _, attribute := range facts.Attributes {
		e.Attributes[attribute.Name], e.Order = &attribute.Value, append(e.Order, attribute.Name)
		e.IsSecret = e.IsSecret || attribute.Name == "name" && secret.IsNamed(attribute.Value)
	}
	// These two hold the value of a field, or of a meta element such as a CSRF token's.
	for _, name := range []string{"value", "content"} {
		if value := e.Attributes[name]; value != nil && *value != "" && e.IsSecret && !i.Reveal {
			*value = secret.Mask
		}
	}
	if err == nil {
		e.Origins, err = i.origins(ctx, session.Element{Document: match.Document, ID: match.ID}.Origin())
	}
	if err == nil && i.asksForAll() {
		e.Layout, err = layoutOf(ctx, match)
	}
	if i.Text {
		e.Text = &facts.Text
	}
	if i.HTML {
		e.HTML = &facts.HTML
	}
	for n, name := range i.CSS {
		e.CSS[name] = facts.CSS[n]
	}
	return e, err
}

// answers writes what the flags asked for.
func (i *inspection) answers(e inspected) (lines []string) {
	if e.Text != nil {
		lines = append(lines, text.Quote(*e.Text))
	}
	if e.HTML != nil {
		lines = append(lines, text.Lines(*e.HTML))
	}
	for _, name := range i.Attr {
		if value := e.Attributes[name]; value != nil {
			lines = append(lines, name+"="+text.Quote(*value))
		} else {
			lines = append(lines, "no "+name+" attribute")
		}
	}
	for _, name := range i.CSS {
		lines = append(lines, text.OneLine(name+": "+e.CSS[name]))
	}
	return append(lines, e.answers(i.Props)...)
}

func (e inspected) describe() []string {
	var attributes []string
	for _, name := range e.Order {
		attributes = append(attributes, strings.TrimSuffix(name+"="+text.Quote(text.Clip(*e.Attributes[name], 200)), `=""`))
	}
	heading := strings.TrimSpace(state.Match{Role: e.Role, Name: e.Name}.String() + " <" + e.Tag + ">")
	if e.Ref != "" {
		heading = "ref=" + e.Ref + " " + heading
	}
	lines := []string{heading, fmt.Sprintf("  box: %.0f,%.0f %.0fx%.0f", e.Box.X, e.Box.Y, e.Box.Width, e.Box.Height)}
	if e.Value != "" {
		lines = append(lines, "  value: "+text.Quote(text.Clip(e.Value, 200)))
	}
	if len(attributes) > 0 {
		lines = append(lines, text.OneLine("  attributes: "+strings.Join(attributes, " ")))
	}
	lines = append(lines, e.Origins.describe()...)
	for _, problem := range e.Problems {
		lines = append(lines, "  "+text.OneLine(problem))
	}
	for _, f := range e.Layout {
		lines = append(lines, "  layout: "+f.String())
	}
	if len(e.Problems)+len(e.Layout) == 0 {
		lines = append(lines, "  visible, enabled and uncovered")
	}
	return lines
}
