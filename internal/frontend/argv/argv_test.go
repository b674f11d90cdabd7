package argv

import (
	"slices"
	"strings"
	"testing"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/command/registry"
)

// A command line gives a command, or help, or a usage error with a hint; and each command has help.
func FuzzParse(f *testing.F) {
	for _, spec := range registry.Dispatched {
		f.Add(spec.Example)
	}
	for _, seed := range []string{"", "-s", "-s other state", "help tab", "tab", "tab --json", "tab nwe", "click:a", "act -- --help", "state --timeout=-1", "open --=", "-", "--"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		args := strings.Split(line, " ")
		invocation, err := Parse(registry.Dispatched, args)
		if !slices.Equal(args, strings.Split(line, " ")) {
			t.Fatalf("the arguments became %q", args)
		}
		if err != nil {
			if failure := fault.From(err); failure.Code.Exit() != fault.ExitUsage || failure.Hint == "" {
				t.Fatalf("got %+v", failure)
			}
			return
		}
		if (invocation.Help == "") == (invocation.Command == nil) {
			t.Fatalf("got %+v", invocation)
		}
		if help, err := Parse(registry.Dispatched, append([]string{"--help"}, args...)); err != nil || help.Help == "" {
			t.Fatalf("with --help, got %+v, %v", help, err)
		}
	})
}
