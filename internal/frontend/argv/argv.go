// Package argv reads a command line, from the shell or from a flow, and writes help for one.
package argv

import (
	"errors"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/command/flags"
)

// Program is the command's name.
const Program = "agent-browser"

var unknownFlag = lazy.Regexp(`^unknown flag (--?[\w-]+)`)

// Invocation is a parsed command line.
type Invocation struct {
	Spec    command.Spec
	Command any
	// Help is set in place of Command when help was asked for.
	Help string
}

// What people who know other tools type.
var synonyms = map[string]string{
	"snapshot": "state", "goto": "open", "navigate": "open", "quit": "close", "exit": "close", "stop": "close", "assert": "expect", "errors": "console", "tabs": "tab list", "install": "setup",
}

// Parse reads the arguments after the program's name. Only the named command's model is built, which keeps start-up short.
func Parse(specs command.Registry, args []string) (Invocation, error) {
	leading, args := leadingFlags(args)
	wantsHelp := slices.ContainsFunc(beforeTerminator(slices.Concat(leading, args)), func(arg string) bool { return arg == "-h" || arg == "--help" })
	if len(args) > 0 && args[0] == "help" {
		args, wantsHelp = args[1:], true
	}
	if len(args) == 0 && (wantsHelp || len(leading) == 0) {
		return Invocation{Help: overview(specs)}, nil
	}
	spec, rest, err := find(specs, args)
	family := familyOf(specs, append(args, "")[0])
	switch {
	case wantsHelp && len(family) > 1 && (err != nil || spec.Name == args[0]):
		return Invocation{Help: familyHelp(family)}, nil
	case err != nil:
		return Invocation{}, err
	case wantsHelp:
		return Invocation{Spec: spec, Help: commandHelp(spec)}, nil
	}
	parsed := spec.New()
	if err := flags.Parse(parsed, slices.Concat(leading, rest)); err != nil {
		return Invocation{}, explain(spec, err)
	}
	return Invocation{Spec: spec, Command: parsed}, command.Check(parsed)
}

func beforeTerminator(args []string) []string {
	if end := slices.Index(args, "--"); end >= 0 {
		return args[:end]
	}
	return args
}

// leadingFlags takes the flags that come before the command, as in -s other state.
func leadingFlags(args []string) (leading, rest []string) {
	n := 0
	for n < len(args) && strings.HasPrefix(args[n], "-") {
		if slices.Contains([]string{"-s", "--session", "--timeout", "--max-chars"}, args[n]) {
			n++
		}
		n++
	}
	n = min(n, len(args))
	return args[:n], args[n:]
}

func familyOf(specs command.Registry, first string) command.Registry {
	return slices.DeleteFunc(slices.Clone(specs), func(spec command.Spec) bool { return spec.Name != first && !strings.HasPrefix(spec.Name, first+" ") })
}

func find(specs command.Registry, args []string) (command.Spec, []string, error) {
	if len(args) == 0 {
		return command.Spec{}, nil, fault.New(fault.Usage, "no command was given").WithHint("run `%s --help`", Program)
	}
	family := familyOf(specs, args[0])
	for words := min(len(args), 2); words > 0; words-- {
		for _, spec := range family {
			if spec.Name == strings.Join(args[:words], " ") {
				return spec, args[words:], nil
			}
		}
	}
	// A family on its own lists what it has.
	if len(family) > 0 && strings.HasSuffix(family[0].Name, " list") && (len(args) == 1 || strings.HasPrefix(args[1], "-")) {
		return family[0], args[1:], nil
	}
	var names []string
	if len(family) > 0 {
		for _, spec := range family {
			names = append(names, strings.TrimPrefix(spec.Name, args[0]+" "))
		}
		return command.Spec{}, nil, fault.New(fault.Usage, "%s takes one of: %s", args[0], strings.Join(names, ", ")).
			WithHint("%s", text.DidYouMean(append(args, "")[1], names, "run `"+Program+" "+args[0]+" --help`"))
	}
	for _, spec := range specs {
		first, _, _ := strings.Cut(spec.Name, " ")
		names = append(names, first)
	}
	return command.Spec{}, nil, unknownCommand(args[0], names)
}

func unknownCommand(word string, names []string) error {
	verb, _, _ := strings.Cut(word, ":")
	failure := fault.New(fault.Usage, "%s is not a command", text.Quote(text.Clip(verb, 30)))
	if synonym, ok := synonyms[word]; ok {
		return failure.WithHint("did you mean %s?", text.Quote(synonym))
	}
	if usage := actionUsage(verb); usage != "" {
		return failure.WithHint("it is an action: %s act %s", Program, usage)
	}
	return failure.WithHint("%s", text.DidYouMean(word, names, "run `"+Program+" --help`"))
}

func explain(spec command.Spec, err error) error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	message, hint := err.Error(), "as in: "+Program+" "+spec.Example
	if flag := unknownFlag().FindStringSubmatch(message); flag != nil {
		var names []string
		for _, field := range spec.Fields() {
			if !field.Positional {
				names = append(names, "--"+field.Flag)
			}
		}
		message, hint = spec.Name+" has no flag "+flag[1], text.DidYouMean(flag[1], names, "run `"+Program+" "+spec.Name+" --help`")
	} else if strings.HasPrefix(message, "expected \"<") {
		message = "an argument is missing: " + spec.Usage()
	}
	return fault.New(fault.Usage, "%s", text.Clip(message, 300)).WithHint("%s", hint)
}
