package actions

import (
	"slices"

	"agent-browser/internal/base/home"
	"agent-browser/internal/flow/recording"
)

// Recorded is the step as a saved flow has it: with targets that will last, a variable for a secret, and paths from dir made absolute.
func (a Attempt) Recorded(dir string) recording.Word {
	word := recording.Word{Text: func() string {
		durable := Action{Name: a.Name, Words: a.Words, Targets: slices.Clone(a.Targets)}
		for i, used := range durable.Targets {
			if replace := a.Durable[used.Written]; replace != nil {
				durable.Targets[i].Written = replace()
			}
		}
		if durable.Value = a.Value; a.SecretName != "" || a.takesPaths {
			durable.Value = new("")
		}
		return durable.String()
	}}
	if a.SecretName != "" {
		word.SecretName, word.Secret = a.SecretName, *a.Value
	} else if a.takesPaths {
		word.Paths = home.ResolveList(dir, *a.Value)
	}
	return word
}
