package command

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"agent-browser/actions"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
	"agent-browser/state"
)

const mostInspected = 200

// Find searches the whole page.
type Find struct {
	Text string `arg:"" optional:"" placeholder:"TEXT" json:"text,omitempty" help:"Part of a name, a value or a text, in any case."`
	Role string `placeholder:"ROLE" json:"role,omitempty" help:"Only lines with this role."`
	Size
	Common
}

// Check implements the dispatcher's check of usage.
func (f *Find) Check() error {
	return required(strings.TrimSpace(f.Text+f.Role), "find needs a text or --role")
}

// Run implements Command.
func (f *Find) Run(ctx context.Context, c *Call) (Result, error) {
	ctx, cancel := c.deadline(ctx, actions.StepLimit)
	defer cancel()
	budget := c.sized.MaxChars
	if f.Full {
		budget = math.MaxInt / 4
	}
	// It keeps to the budget by itself.
	c.sized.Full = true
	found, err := c.view().Find(ctx, f.Text, strings.ToLower(f.Role), budget)
	if err != nil {
		return nil, err
	}
	return found, nil
}

// Inspect looks closely at an element.
type Inspect struct {
	Target string   `arg:"" placeholder:"TARGET" json:"target" help:"The element; it may be hidden."`
	Text   bool     `json:"text,omitempty" help:"Only its text."`
	HTML   bool     `json:"html,omitempty" help:"Only its markup."`
	Attr   []string `placeholder:"NAME" json:"attr,omitempty" help:"Only this attribute."`
	CSS    []string `placeholder:"PROP" json:"css,omitempty" help:"Only this computed style."`
	All    bool     `json:"all,omitempty" help:"Every match, not just one."`
	Size
	Common
}

// Check implements the dispatcher's check of usage.
func (i *Inspect) Check() error {
	_, err := state.ParseTarget(i.Target)
	return err
}

type inspected struct {
	Ref        string             `json:"ref,omitempty"`
	Role       string             `json:"role"`
	Name       string             `json:"name"`
	Tag        string             `json:"tag"`
	Box        page.Box           `json:"box"`
	Value      string             `json:"value,omitempty"`
	Attributes map[string]*string `json:"attributes"`
	Problems   []string           `json:"problems"`
	Text       *string            `json:"text,omitempty"`
	HTML       *string            `json:"html,omitempty"`
	CSS        map[string]string  `json:"css,omitempty"`

	lines []string
}

type inspection struct {
	Elements []inspected `json:"elements"`
	More     int         `json:"more,omitempty"`
}

func (i inspection) Text() string {
	var lines []string
	for _, element := range i.Elements {
		lines = append(lines, element.lines...)
	}
	if i.More > 0 {
		lines = append(lines, "… "+text.Count(i.More, "more match")+"; narrow the target")
	}
	return strings.Join(lines, "\n")
}

// Run implements Command.
func (i *Inspect) Run(ctx context.Context, c *Call) (Result, error) {
	ctx, cancel := c.deadline(ctx, actions.StepLimit)
	defer cancel()
	matches, err := i.matches(ctx, c)
	if err != nil {
		return nil, err
	}
	tree, err := c.view().Read(ctx, page.Lazy)
	if err != nil {
		return nil, err
	}
	result := inspection{More: max(0, len(matches)-mostInspected)}
	refs := c.view().RefsOf(tree, matches[:len(matches)-result.More])
	for n, ref := range refs {
		element, err := i.inspect(ctx, c, matches[n], ref)
		if err != nil {
			return nil, err
		}
		result.Elements = append(result.Elements, element)
	}
	return result, nil
}

// matches prefers what is visible, as steps do, and falls back on what is hidden.
func (i *Inspect) matches(ctx context.Context, c *Call) ([]state.Match, error) {
	target, _ := state.ParseTarget(i.Target)
	if i.All {
		found, err := c.view().Match(ctx, target, true)
		if c.view().EndStep(); err != nil || len(found.All) > 0 {
			return found.All, err
		}
	}
	match, err := c.locate(ctx, i.Target, false)
	if fault.Is(err, fault.NotVisible) && target.Point == nil {
		match, err = c.locate(ctx, i.Target, true)
	} else if fault.Is(err, fault.StaleRef) {
		if hidden, ok := c.view().Hidden(ctx, target); ok {
			match, err = &hidden, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return []state.Match{*match}, nil
}

func (i *Inspect) inspect(ctx context.Context, c *Call, match state.Match, ref string) (inspected, error) {
	facts, err := match.Document.Inspect(ctx, match.ID, page.Questions{Text: i.Text, HTML: i.HTML, CSS: i.CSS})
	if err != nil {
		return inspected{}, err
	}
	origin, err := match.Document.Origin(ctx)
	facts.Box.X, facts.Box.Y = facts.Box.X+origin.X, facts.Box.Y+origin.Y
	mask := c.masker()
	e := inspected{Ref: ref, Role: facts.Role, Name: facts.Name, Tag: facts.Tag, Box: facts.Box, Value: facts.Value, Problems: facts.Problems, Attributes: map[string]*string{}}
	fieldName := ""
	if at := slices.IndexFunc(facts.Attributes, func(pair page.Attribute) bool { return pair.Name == "name" }); at >= 0 {
		fieldName = facts.Attributes[at].Value
	}
	maskValue := func(value string) string {
		if facts.Secret && value != "" {
			return c.hidden(value)
		}
		return mask.Named(fieldName, value)
	}
	if e.Value != "" {
		e.Value = maskValue(e.Value)
	}
	var attributes []string
	for _, pair := range facts.Attributes {
		value := mask.Named(pair.Name, pair.Value)
		if pair.Name == "value" || pair.Name == "content" {
			value = maskValue(pair.Value)
		}
		e.Attributes[pair.Name], attributes = &value, append(attributes, strings.TrimSuffix(pair.Name+"="+text.Quote(text.Clip(value, 200)), `=""`))
	}
	i.answer(&e, facts, mask.Text(facts.HTML))
	if len(e.lines) == 0 {
		e.lines = e.describe(attributes)
	}
	return e, err
}

// answer writes what the flags asked for.
func (i *Inspect) answer(e *inspected, facts page.Inspection, markup string) {
	if i.Text {
		e.Text, e.lines = &facts.Text, append(e.lines, text.Quote(facts.Text))
	}
	if i.HTML {
		e.HTML, e.lines = &markup, append(e.lines, text.Lines(markup))
	}
	for _, name := range i.Attr {
		if value := e.Attributes[name]; value != nil {
			e.lines = append(e.lines, name+"="+text.Quote(*value))
		} else {
			e.Attributes[name], e.lines = nil, append(e.lines, "no "+name+" attribute")
		}
	}
	e.CSS = map[string]string{}
	for n, name := range i.CSS {
		e.CSS[name], e.lines = facts.CSS[n], append(e.lines, text.OneLine(name+": "+facts.CSS[n]))
	}
}

func (e inspected) describe(attributes []string) []string {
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
	for _, problem := range e.Problems {
		lines = append(lines, "  "+text.OneLine(problem))
	}
	if len(e.Problems) == 0 {
		lines = append(lines, "  visible, enabled and uncovered")
	}
	return lines
}
