// Package flow runs .flow files as tests, and exports them as Playwright specs.
package flow

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/command/loop"
	"agent-browser/internal/command/registry"
	"agent-browser/internal/config"
	"agent-browser/internal/flow/format"
	"agent-browser/internal/frontend/argv"
)

const (
	largestFlow = 4 << 20
	// allowError is the one line that is no command: it lets the errors that match pass, in the whole flow.
	allowError = "allow-error"
)

// Specs lists the package's commands.
var Specs = command.Registry{
	command.DeclareLocal[Export]("flow export", "Print a flow as a @playwright/test spec.", "flow export login.flow"),
	command.DeclareLocal[Test]("test", "Run flows in parallel, each in a fresh context.", "test login.flow --base-url localhost:3000"),
}

// flow is a file that has been checked.
type flow struct {
	// name is its path as the caller would type it.
	name    string
	dir     string
	lines   []line
	allowed []string
	// secrets are the values of its variables.
	secrets []string
}

type line struct {
	format.Line
	argv.Invocation
	// args are its words with their variables expanded.
	args []string
}

func isFlow(name string) bool {
	stem, found := strings.CutSuffix(strings.ToLower(name), format.Extension)
	// Flow, the type checker, has files such as index.js.flow.
	return found && name[0] != '.' && !slices.Contains([]string{".js", ".jsx", ".mjs", ".cjs"}, filepath.Ext(stem))
}

// discover lists the flows at and under the paths.
func discover(dir string, paths []string) (found []string, err error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, written := range paths {
		root := home.Resolve(dir, written)
		if info, err := os.Stat(root); err != nil {
			return nil, fault.File(err, "find flows")
		} else if !info.IsDir() {
			found = append(found, root)
			continue
		}
		err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			// Another worktree inside this one has flows of its own.
			name := entry.Name()
			if entry.IsDir() && path != "." && (name == "node_modules" || name[0] == '.' && name != ".agent-browser" || files.Exists(filepath.Join(root, path, ".git"))) {
				return fs.SkipDir
			}
			if !entry.IsDir() && isFlow(name) {
				found = append(found, filepath.Join(root, path))
			}
			return nil
		})
		if err != nil {
			return nil, fault.File(err, "find flows")
		}
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}

// load reads a flow, and names every mistake in it with its line.
func load(path, dir string, variable func(string) (string, bool)) (f flow, mistakes []string) {
	f = flow{name: home.Shown(dir, path), dir: filepath.Dir(path)}
	content, err := files.ReadText(path, largestFlow)
	if err != nil {
		return f, []string{fmt.Sprintf("%s: %v", f.name, err)}
	}
	written, err := format.Parse(content)
	if err != nil {
		return f, []string{fmt.Sprintf("%s:%v", f.name, err)}
	}
	for _, one := range written {
		if err := f.add(one, variable); err != nil {
			failure := fault.From(err)
			mistakes = append(mistakes, strings.TrimSuffix(fmt.Sprintf("%s:%d: %s (%s)", f.name, one.Number, strings.TrimSpace(failure.Message), failure.Hint), " ()"))
		}
	}
	if len(mistakes) == 0 && (len(f.lines) == 0 || f.lines[0].Spec.Name != "open") {
		first := append(f.lines, line{Line: format.Line{Number: 1}})[0]
		mistakes = append(mistakes, fmt.Sprintf("%s:%d: a flow must begin with open", f.name, first.Number))
	}
	return f, mistakes
}

func (f *flow) add(written format.Line, variable func(string) (string, bool)) (err error) {
	var args []string
	for _, word := range written.Words {
		args = append(args, word.Expand(func(name string) string {
			value, set := variable(name)
			if f.secrets = append(f.secrets, value); !set {
				err = fault.New(fault.Usage, "$%s is not set", name).WithHint("set it in the environment; for a plain $, use single quotes")
			}
			return value
		}))
	}
	if err != nil {
		return err
	}
	if args[0] == allowError {
		if _, err := config.Matcher(args[1:]); err != nil || len(args) == 1 {
			return fault.New(fault.Usage, "%s needs a text or a /regexp/", allowError).WithHint("as in: %s '401 POST /api/login'", allowError)
		}
		f.allowed = append(f.allowed, args[1:]...)
		return nil
	}
	invocation, err := argv.Parse(registry.Dispatched, args)
	if err != nil {
		return err
	}
	// Each flow's session is closed for it.
	if invocation.Spec.Name == "close" {
		return nil
	}
	if err := checkFitsAFlow(invocation); err != nil {
		return fault.New(fault.Usage, "%v", err)
	}
	f.lines = append(f.lines, line{written, invocation, args})
	return nil
}

func checkFitsAFlow(invocation argv.Invocation) error {
	open, _ := invocation.Command.(*loop.Open)
	switch {
	case invocation.Help != "" || invocation.Spec.Flow == command.NotInFlows:
		return fmt.Errorf("%s cannot be in a flow", text.Quote(invocation.Spec.Name))
	case command.CommonOf(invocation.Command).Session != "" || open != nil && open.New:
		return errors.New("a flow has one session, its own")
	case open != nil && (open.Serve != "" || open.UserDataDir != "" || open.SaveProfile || open.IsAttaching()):
		return errors.New("a flow runs no shell and uses no browser but its own: give --serve or --connect to test")
	}
	return nil
}

func refuse(mistakes []string) error {
	return fault.New(fault.Usage, "%s, so nothing was run", text.Count(len(mistakes), "mistake")).WithDetails(mistakes[:min(len(mistakes), 30)]...).WithHint("mend those lines")
}
