// Package actions holds the grammar of act's actions, and runs them in order.
package actions

import (
	"slices"
	"strconv"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/state"
)

// The limits on a batch.
const (
	MostActions  = 1000
	LongestValue = 1 << 20
)

// Definition is one action. Adding one to its family's list is all that a new action takes.
type Definition struct {
	// Usage starts with the action's name.
	Usage string
	Help  string
	parse func(*arguments) func(*step) error
}

// Name is the word that the action starts with.
func (d Definition) Name() string {
	return d.Usage[:strings.IndexAny(d.Usage+":", ":[")]
}

// Definitions lists every action.
func Definitions() []Definition {
	return slices.Concat(pointerActions, scrollActions, fieldActions, choiceActions, keyboardActions, pageActions)
}

// Action is one parsed action: its name, then its targets, then its words, then its value.
type Action struct {
	Name    string
	Targets []state.Target
	Words   []string
	// Value is free text, which may be a secret.
	Value *string

	perform func(*step) error
}

// Label is the action without its value.
func (a Action) Label() string {
	parts := []string{a.Name}
	for _, target := range a.Targets {
		parts = append(parts, target.Written)
	}
	return strings.Join(append(parts, a.Words...), ":")
}

// String is the action as it would be written.
func (a Action) String() string {
	if a.Value == nil {
		return a.Label()
	}
	return a.Label() + ":" + *a.Value
}

// ParseAll reads a batch. Nothing is done unless all of it is right.
func ParseAll(written []string) ([]Action, error) {
	if len(written) == 0 {
		return nil, fault.New(fault.Usage, "act needs at least one action").WithHint("as in: agent-browser act click:button_0")
	}
	if len(written) > MostActions {
		return nil, fault.New(fault.LimitExceeded, "the batch has %d actions; the limit is %d", len(written), MostActions).WithHint("split it over several commands")
	}
	batch := make([]Action, len(written))
	for i, one := range written {
		action, err := Parse(one)
		if failure := fault.From(err); failure != nil {
			if len(written) > 1 {
				failure.Message = "action " + strconv.Itoa(i+1) + ": " + failure.Message
			}
			return nil, failure
		}
		batch[i] = action
	}
	return batch, nil
}

// Parse reads one action. Its errors never repeat a value.
func Parse(written string) (Action, error) {
	if len(written) > LongestValue {
		return Action{}, fault.New(fault.LimitExceeded, "the action has %d bytes; the limit is %d", len(written), LongestValue).WithHint("upload the text as a file, or set it with eval")
	}
	name, rest, more := strings.Cut(written, ":")
	definitions := Definitions()
	at := slices.IndexFunc(definitions, func(d Definition) bool { return d.Name() == name })
	if at < 0 {
		return Action{}, unknownAction(name, definitions)
	}
	args := &arguments{action: Action{Name: name}, usage: definitions[at].Usage, rest: rest, more: more}
	args.action.perform = definitions[at].parse(args)
	if args.more {
		args.fail("%s has more parts than it takes", name)
	}
	return args.action, args.err
}

// Other tools' names for our actions.
var synonyms = map[string]string{"fill": "type", "goto": "navigate", "open": "navigate", "tap": "click", "key": "press", "sleep": "wait", "doubleclick": "dblclick", "refresh": "reload"}

func unknownAction(name string, definitions []Definition) error {
	var names []string
	for _, d := range definitions {
		names = append(names, d.Name())
	}
	hint := "the actions are " + strings.Join(names, ", ")
	word, _, spaced := strings.Cut(name, " ")
	if synonym, ok := synonyms[word]; ok {
		hint = "did you mean " + text.Quote(synonym) + "?"
	} else if spaced && slices.Contains(names, word) {
		hint = "join an action's parts with colons, as in click:button_0"
	} else {
		hint = text.DidYouMean(word, names, hint)
	}
	return fault.New(fault.Usage, "%s is not an action", text.Quote(text.Clip(word, 30))).WithHint("%s", hint)
}

// A functional or hyphenated pseudo-class is one wherever it stands; a plain word only where a selector could end or go on.
var pseudoClass = lazy.Regexp(`^(?::?(?:(?:nth(?:-last)?-(?:child|of-type)|not|is|where|has|has-text|text|lang|dir|host|part|slotted)\(|` +
	`(?:(?:first|last|only)-(?:child|of-type)|focus-(?:within|visible)|read-(?:only|write)|placeholder-shown|any-link|popover-open|(?:in|out-of)-range)\b)|` +
	`:?(?:hover|focus|active|visited|link|target|root|empty|checked|disabled|enabled|required|optional|valid|invalid|indeterminate|default|visible|before|after)(?:$|[:.#\[]| *[>+~]))`)

// arguments hands out an action's parts. After a mistake it hands out zero values, so a parser need not check each.
type arguments struct {
	action Action
	usage  string
	rest   string
	more   bool
	err    error
}

func (a *arguments) fail(format string, args ...any) {
	a.failWith(fault.New(fault.Usage, format, args...).WithHint("write it as %s", a.usage))
}

func (a *arguments) failWith(err error) {
	if a.more = false; a.err == nil {
		a.err = err
	}
}

func (a *arguments) target() state.Target {
	if !a.more || a.rest == "" {
		a.fail("%s needs a target", a.action.Name)
		return state.Target{}
	}
	target, rest, more, err := state.CutTarget(a.rest)
	a.rest, a.more = rest, more
	if err == nil && more && target.BareCSS && pseudoClass().MatchString(rest) {
		err = fault.New(fault.Usage, "the colon after %s could start a pseudo-class or end the target", target).
			WithHint(`quote the CSS, as in %s:css="li:first-child input"`, a.action.Name)
	}
	if err != nil {
		a.failWith(err)
	}
	a.action.Targets = append(a.action.Targets, target)
	return target
}

// peek is the next word, left in place.
func (a *arguments) peek() string {
	word, _, _ := strings.Cut(a.rest, ":")
	return word
}

func (a *arguments) word(what string) (word string) {
	if !a.more {
		a.fail("%s needs %s", a.action.Name, what)
		return ""
	}
	word, a.rest, a.more = strings.Cut(a.rest, ":")
	a.action.Words = append(a.action.Words, word)
	return word
}

func (a *arguments) oneOf(what string, choices ...string) string {
	word := a.word(what)
	if a.err == nil && !slices.Contains(choices, word) {
		a.failWith(fault.New(fault.Usage, "%s takes %s, not %s", a.action.Name, strings.Join(choices, ", "), text.Quote(text.Clip(word, 30))).
			WithHint("%s", text.DidYouMean(word, choices, "write it as "+a.usage)))
	}
	return word
}

func (a *arguments) number(what string, least, most int) int {
	word := a.word(what)
	n, err := strconv.Atoi(word)
	if a.err == nil && (err != nil || n < least || n > most) {
		a.fail("%s must be a whole number from %d to %d, not %s", what, least, most, text.Quote(text.Clip(word, 30)))
	}
	return n
}

// value is all that is left, verbatim.
func (a *arguments) value(what string, mayBeEmpty bool) string {
	if !a.more || a.rest == "" && !mayBeEmpty {
		a.fail("%s needs %s", a.action.Name, what)
		return ""
	}
	a.action.Value, a.more = new(a.rest), false
	return a.rest
}
