package cli

import (
	"context"
	"slices"
	"strings"

	"agent-browser/actions"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
)

// completeArgument is the first argument with which a shell asks what may follow the words so far.
const completeArgument = "__complete"

var completionSpecs = command.Registry{
	command.DeclareLocal[Completion]("completion", "Print the completion script for bash, zsh or fish.", "completion bash"),
}

var completionScripts = map[string]string{
	"bash": `_agent_browser() { COMPREPLY=($(agent-browser __complete "${COMP_WORDS[@]:1:COMP_CWORD}")); [[ ${COMPREPLY[0]} == *: ]] && compopt -o nospace; return 0; }
complete -o default -F _agent_browser agent-browser`,
	"zsh": `_agent_browser() { local -a found; found=(${(f)"$(agent-browser __complete "${(@)words[2,CURRENT]}")"}); (( $#found )) && { compadd -- ${found:#*:}; compadd -S '' -- ${(M)found:#*:}; return 0; } || _files; }
compdef _agent_browser agent-browser`,
	"fish": `complete -c agent-browser -a '(agent-browser __complete (commandline -opc)[2..] (commandline -ct | string collect --allow-empty))'`,
}

// Completion prints a script for the shell to source.
type Completion struct {
	Shell string `arg:"" placeholder:"SHELL" help:"bash, zsh or fish."`
}

// RunLocally implements command.Local.
func (c *Completion) RunLocally(context.Context, command.Surroundings) (command.Result, error) {
	script, known := completionScripts[c.Shell]
	if !known {
		return nil, fault.New(fault.Usage, "there is no completion for %s", text.Quote(c.Shell)).WithHint("choose bash, zsh or fish")
	}
	return &command.Message{Message: script}, nil
}

// complete lists, a line each, what the last word may become.
func complete(words []string) string {
	if len(words) == 0 {
		words = []string{""}
	}
	before, partial := words[:len(words)-1], words[len(words)-1]
	var choices []string
	for _, spec := range Specs() {
		name := strings.Fields(spec.Name)
		if shared := min(len(name), len(before)); !slices.Equal(name[:shared], before[:shared]) {
			continue
		}
		switch {
		case len(before) < len(name):
			choices = append(choices, name[len(before)])
		case strings.HasPrefix(partial, "-"):
			for _, field := range spec.Fields() {
				if !field.Positional {
					choices = append(choices, "--"+field.Flag)
				}
			}
		case spec.Name == "act":
			for _, action := range actions.Definitions() {
				choices = append(choices, action.Usage[:min(len(action.Name())+1, len(action.Usage))])
			}
		}
	}
	choices = slices.DeleteFunc(choices, func(choice string) bool { return !strings.HasPrefix(choice, partial) })
	slices.Sort(choices)
	return strings.Join(append(slices.Compact(choices), ""), "\n")
}
