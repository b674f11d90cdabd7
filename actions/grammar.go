// Package actions holds the grammar of act's actions, and runs them in order.
package actions

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/target"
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
	// export writes the action into a Playwright spec. It is nil where Playwright has no equal.
	export exporter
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
	Targets []target.Target
	Words   []string
	// Value is free text, which may be a secret.
	Value *string

	perform func(*step) error
	export  exporter
	// takesText means that Value is typed, so that only its field can say whether it is a secret.
	takesText bool
	// takesPaths means that Value names files.
	takesPaths bool
	// extra is time that it needs besides its waits.
	extra time.Duration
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
	args := &arguments{action: Action{Name: name, export: definitions[at].export}, usage: definitions[at].Usage, rest: rest, more: more}
	args.action.perform = definitions[at].parse(args)
	if args.more {
		args.fail("%s has more parts than it takes", name)
	}
	return args.action, args.err
}

// Other tools' names for our actions.
var synonyms = map[string]string{"fill": "type", "goto": "navigate", "open": "navigate", "tap": "click", "swipe": "drag", "longpress": "hold", "key": "press", "sleep": "wait", "doubleclick": "dblclick", "refresh": "reload"}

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
