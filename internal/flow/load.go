package flow

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/command/direct"
	"agent-browser/internal/command/loop"
	"agent-browser/internal/command/registry"
	"agent-browser/internal/command/sessions"
	"agent-browser/internal/config"
	"agent-browser/internal/flow/format"
	"agent-browser/internal/flow/results"
	"agent-browser/internal/frontend/argv"
	"agent-browser/internal/host"
)

const (
	// allowError begins a line that lets the errors that match pass, in the whole flow.
	allowError = "allow-error"
	// Files that each use the next twice would otherwise fill the memory.
	mostLines = 100_000
)

// These prepare a session, so they may come before its first open.
var preparing = []string{"fetch", "mock", "emulate", "cookies set"}

// flow is a source with its variables filled in, and with the lines of the files that it uses in their places.
type flow struct {
	*source
	lines   []line
	allowed []string
	// secrets are the values of its variables.
	secrets []string
}

type line struct {
	format.Line
	argv.Invocation
	// args are its words with their variables expanded.
	args  []string
	place results.Place
	dir   string
	// user names its session among those of the flow.
	user string
	// login is set, in place of a command, for use --once.
	login *source
}

// address is what an open or a fetch asks for, and "" for any other line.
func (l line) address() string {
	switch typed := l.Command.(type) {
	case *loop.Open:
		return typed.URL
	case *direct.Fetch:
		return typed.URL
	}
	return ""
}

// variables gives a variable's value, and says whether it is set.
type variables func(name string) (string, bool)

// newVariables are those of one run of one flow: the environment's, and $UNIQUE.
func newVariables() variables {
	// It starts with a letter and has no capitals, so that it suits a user name or a slug.
	unique := "u" + strings.ToLower(rand.Text()[:11])
	return func(name string) (string, bool) {
		if value, set := os.LookupEnv(name); set || name != format.Unique {
			return value, set
		}
		return unique, true
	}
}

// load fills in a source, and names every mistake in it with its line.
func load(s *source, variable variables) (*flow, []string) {
	l := loader{flow: &flow{source: s}, variable: variable}
	l.include(s, nil, host.DefaultSession)
	if len(l.mistakes) == 0 {
		l.checkOrder()
	}
	return l.flow, l.mistakes
}

type loader struct {
	*flow
	variable variables
	mistakes []string
	included int
}

func (l *loader) include(s *source, via results.Place, user string) {
	for _, written := range s.lines {
		one := line{Line: written.Line, place: append(slices.Clone(via), results.FileLine{File: s.name, Line: written.Number}), dir: s.dir, user: user}
		if l.included++; l.included > mostLines {
			l.mistakes = []string{fmt.Sprintf("%s: with the files that it uses, it has over %d lines", l.name, mostLines)}
			return
		}
		var err error
		if written.use != nil {
			err = l.addUse(one, written.use)
		} else {
			err = l.add(one)
		}
		if err != nil {
			l.mistakes = append(l.mistakes, describeMistake(one.place.String(), err))
		}
	}
}

func (l *loader) addUse(one line, u *use) error {
	if one.user = cmp.Or(u.Session, one.user); u.Once {
		one.login = u.source
		l.lines = append(l.lines, one)
	} else {
		l.include(u.source, one.place, one.user)
	}
	return files.CheckName("session", one.user)
}

func (l *loader) add(one line) (err error) {
	for _, word := range one.Words {
		one.args = append(one.args, word.Expand(func(name string) string {
			value, set := l.variable(name)
			if !set {
				err = fault.New(fault.Usage, "$%s is not set", name).WithHint("set it in the environment; for a plain $, use single quotes")
			} else if name != format.Unique {
				l.secrets = append(l.secrets, value)
			}
			return value
		}))
	}
	if err != nil {
		return err
	}
	if one.args[0] == allowError {
		if _, err := config.Matcher(one.args[1:]); err != nil || len(one.args) == 1 {
			return fault.New(fault.Usage, "%s needs a text or a /regexp/", allowError).WithHint("as in: %s '401 POST /api/login'", allowError)
		}
		l.allowed = append(l.allowed, one.args[1:]...)
		return nil
	}
	if one.Invocation, err = argv.Parse(registry.Dispatched, one.args); err != nil {
		return err
	}
	if err := checkFitsAFlow(one.Invocation); err != nil {
		return fault.New(fault.Usage, "%v", err)
	}
	one.user = cmp.Or(command.CommonOf(one.Command).Session, one.user)
	l.lines = append(l.lines, one)
	return files.CheckName("session", one.user)
}

func checkFitsAFlow(invocation argv.Invocation) error {
	open, _ := invocation.Command.(*loop.Open)
	_, closes := invocation.Command.(*sessions.Close)
	switch {
	case invocation.Help != "" || invocation.Spec.Flow == command.NotInFlows && !closes:
		return fmt.Errorf("%s cannot be in a flow", text.Quote(invocation.Spec.Name))
	case open != nil && open.New:
		return errors.New("a flow names its sessions: write -s NAME in place of --new")
	case open != nil && (open.Serve != "" || open.UserDataDir != "" || open.SaveProfile || open.IsAttaching()):
		return errors.New("a flow runs no shell and uses no browser but its own: give --serve or --connect to test")
	}
	return nil
}

// checkOrder finds a line that needs a page where its session has none, as after a misspelt -s.
func (l *loader) checkOrder() {
	hasPage := map[string]bool{}
	for at, one := range l.lines {
		closing, closes := one.Command.(*sessions.Close)
		if one.login != nil && !hasPage[one.user] {
			l.checkNothingIsLost(l.lines[:at], one)
		}
		switch {
		case closes && closing.All:
			clear(hasPage)
		case closes:
			hasPage[one.user] = false
		case one.login != nil || one.Spec.Name == "open":
			hasPage[one.user] = true
		case hasPage[one.user] || slices.Contains(preparing, one.Spec.Name):
		case one.user == host.DefaultSession:
			l.mistakes = append(l.mistakes, fmt.Sprintf("%s: %s needs a page: a flow must begin with open, and open again after close", one.place, one.Spec.Name))
			return
		default:
			l.mistakes = append(l.mistakes, fmt.Sprintf("%s: session %s has no page: it must begin with open", one.place, text.Quote(one.user)))
			return
		}
	}
	if !slices.ContainsFunc(l.lines, func(one line) bool { return one.Spec.Name == "open" || one.Spec.Name == "fetch" || one.login != nil }) {
		l.mistakes = append(l.mistakes, l.name+":1: a flow must begin with open")
	}
}

// checkNothingIsLost finds a line that prepared the context which a use --once replaces.
func (l *loader) checkNothingIsLost(earlier []line, once line) {
	for _, one := range slices.Backward(earlier) {
		if one.user != once.user || one.Spec.Name == "fetch" {
			continue
		}
		if slices.Contains(preparing, one.Spec.Name) {
			l.mistakes = append(l.mistakes, fmt.Sprintf("%s: %s would be lost, since use --once starts a new context: move it below that line", one.place, one.Spec.Name))
		}
		return
	}
}

// nextOpen is the open that gives a user their next page, from a line on, or nil.
func (f *flow) nextOpen(from int, user string) *loop.Open {
	for _, one := range f.lines[from:] {
		if open, ok := one.Command.(*loop.Open); ok && one.user == user {
			return open
		} else if one.user == user && !slices.Contains(preparing, one.Spec.Name) {
			break
		}
	}
	return nil
}

func refuse(mistakes []string) error {
	// Several flows may use one file.
	seen := map[string]bool{}
	mistakes = slices.DeleteFunc(mistakes, func(mistake string) bool {
		repeats := seen[mistake]
		seen[mistake] = true
		return repeats
	})
	return fault.New(fault.Usage, "%s, so nothing was run", text.Count(len(mistakes), "mistake")).WithDetails(mistakes[:min(len(mistakes), 30)]...).WithHint("fix those lines")
}
