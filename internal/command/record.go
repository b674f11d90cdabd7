package command

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"agent-browser/internal/base/home"
	"agent-browser/internal/command/flags"
	"agent-browser/internal/flow/recording"
	"agent-browser/internal/target"
)

// OnlyRead says that this run of the command changed and checked nothing, so that a saved flow leaves it out.
func (c *Call) OnlyRead() { c.onlyRead = true }

// SetSteps names the steps of a batch that succeeded. They stand for its positional arguments, also where the batch then failed.
func (c *Call) SetSteps(steps []recording.Word) { c.steps = steps }

// record adds the command to the session's flow, with its fields as the handler left them.
func (c *Call) record(ctx context.Context, command any, succeeded bool) {
	if c.spec.Flow < Changes || c.onlyRead || !succeeded && len(c.steps) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, recoveryLimit)
	defer cancel()
	line := recording.Line{Command: c.spec.Name, Checks: c.spec.Flow == Checks}
	for _, field := range c.spec.Fields() {
		switch {
		case !field.Replayed:
		case !field.Positional:
			line.Flags = append(line.Flags, c.wordsOf(ctx, field, field.Value(command))...)
		case c.steps == nil:
			line.Arguments = append(line.Arguments, c.wordsOf(ctx, field, field.Value(command))...)
		}
	}
	line.Arguments = append(line.Arguments, c.steps...)
	c.Slot.Recording.Add(line)
}

func (c *Call) wordsOf(ctx context.Context, field flags.Field, value any) (words []recording.Word) {
	var arguments []string
	switch typed := value.(type) {
	case nil:
	case bool:
		return []recording.Word{{Text: map[bool]string{true: "--", false: "--no-"}[typed] + field.Flag}}
	case []string:
		arguments = typed
	default:
		arguments = []string{fmt.Sprint(typed)}
	}
	for _, argument := range arguments {
		word := c.wordOf(ctx, field, argument)
		// A value such as --help would be read as a flag of its own.
		if !field.Positional && strings.HasPrefix(word.Text, "-") {
			word.Text = "--" + field.Flag + "=" + word.Text
		} else if !field.Positional {
			words = append(words, recording.Word{Text: "--" + field.Flag})
		}
		words = append(words, word)
	}
	return words
}

func (c *Call) wordOf(ctx context.Context, field flags.Field, argument string) (word recording.Word) {
	if field.Placeholder == "FILE" {
		word.Paths, argument = []string{home.Resolve(c.Dir, argument)}, ""
	}
	if at := slices.IndexFunc(c.concealed, func(each Concealed) bool { return each.Argument == argument && each.Name != "" }); at >= 0 {
		word.SecretName, word.Secret = c.concealed[at].Name, c.concealed[at].Secret
		argument = strings.TrimSuffix(argument, word.Secret)
	}
	if strings.HasPrefix(field.Placeholder, "TARGET") {
		argument = c.withoutRef(ctx, argument)
	}
	word.Text = argument
	return word
}

// withoutRef puts a target that will last in place of a ref that has just been used.
func (c *Call) withoutRef(ctx context.Context, written string) string {
	ref, rest := target.CutRef(written)
	if ref == "" || !c.View().WasShown(ref) {
		return written
	}
	if match, err := c.Locate(ctx, ref, false); err == nil {
		if durable, err := c.View().Durable(ctx, match.Element); err == nil {
			return durable + rest
		}
	}
	return c.View().DurableRef(ref) + rest
}
