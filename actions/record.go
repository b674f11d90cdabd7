package actions

import (
	"cmp"
	"slices"

	"agent-browser/internal/base/home"
	"agent-browser/internal/flow/recording"
)

// Recorded is the step as a saved flow has it: with targets that will last, a variable for a secret, and paths from dir made absolute.
func (a Attempt) Recorded(dir string) recording.Word {
	durable := Action{Name: a.Name, Words: a.Words, Targets: slices.Clone(a.Targets), Value: a.Value}
	for i, used := range durable.Targets {
		durable.Targets[i].Written = cmp.Or(a.Durable[used.Written], used.Written)
	}
	if a.SecretName != "" || a.takesPaths {
		durable.Value = new("")
	}
	word := recording.Word{Text: durable.String()}
	if a.SecretName != "" {
		word.SecretName, word.Secret = a.SecretName, *a.Value
	} else if a.takesPaths {
		word.Paths = home.ResolveList(dir, *a.Value)
	}
	return word
}
