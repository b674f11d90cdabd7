// Package command declares commands and dispatches them.
//
// The dispatcher alone gives a command its turn and its deadline, records it for flow save, builds its
// report and masks its result. A handler, in one of the packages below, only does its own work and returns data.
package command

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"agent-browser/actions"
	"agent-browser/internal/base/styled"
	"agent-browser/internal/command/flags"
	"agent-browser/internal/report"
)

// Needs says what the dispatcher must provide before a command runs.
type Needs int

// The values of Needs.
const (
	// NeedsSession runs in a live session, when its turn comes.
	NeedsSession Needs = iota
	// NeedsTurns is for a command that waits long, and so asks for a turn each time that it uses the session.
	NeedsTurns
	// NeedsDaemon starts the daemon, and makes the session if there is none.
	NeedsDaemon
	// NeedsNothing runs in the daemon if there is one, and in the caller otherwise.
	NeedsNothing
	// NeedsTerminal always runs in the caller: a Local.
	NeedsTerminal
)

// FlowRole says what a command is to a flow.
type FlowRole int

// The values of FlowRole.
const (
	// NotInFlows cannot be a line of a flow.
	NotInFlows FlowRole = iota
	// Reads may be a line, and flow save leaves it out.
	Reads
	// Changes is recorded when it succeeds.
	Changes
	// Checks is recorded too, and asserts something.
	Checks
)

// Spec declares a command. Its flags, JSON body, schemas and reference all come from its struct.
type Spec struct {
	// Name may be two words, as in "tab new".
	Name    string
	Help    string
	Example string
	Needs   Needs
	Flow    FlowRole
	// Limit is its timeout where the caller gives none.
	Limit time.Duration
	New   func() any
	// Fields lists its arguments and flags.
	Fields func() []flags.Field
	// Result is the type of its answer, or nil for a Local that is not served.
	Result reflect.Type

	run func(ctx context.Context, command any, c *Call) (Result, error)
}

// Result is a command's answer: a pointer to a struct, which is masked and then rendered, as JSON or with Text.
// Masking keeps only exported fields; secret.Policy lists the tags that it heeds.
type Result interface {
	Text() string
}

// StyledResult is a Result whose lines a terminal colours.
type StyledResult interface {
	Lines() []styled.Line
}

// Reporter is a command whose answer is a report. An error is for a command that has none to give; a failed step goes in the Outcome.
type Reporter interface {
	Perform(ctx context.Context, c *Call) (report.Outcome, error)
}

// Lasting is a command that waits several times, each for up to the caller's timeout, which may be 0 for the defaults.
type Lasting interface {
	Duration(timeout time.Duration) time.Duration
}

func newSpec[T any](name string, needs Needs, help, example string) Spec {
	return Spec{
		Name: name, Help: help, Example: example, Needs: needs, Limit: actions.StepLimit, New: func() any { return new(T) },
		Fields: sync.OnceValue(func() []flags.Field { return flags.Of(new(T)) }),
	}
}

// Declare makes the Spec of a command from its struct's Run method. A failure may come with a result.
func Declare[T any, R Result](run func(*T, context.Context, *Call) (R, error), name string, needs Needs, help, example string) Spec {
	spec := newSpec[T](name, needs, help, example)
	spec.Result = reflect.TypeFor[R]()
	spec.run = func(ctx context.Context, command any, c *Call) (Result, error) {
		result, err := run(command.(*T), ctx, c)
		if reflect.ValueOf(result).IsZero() {
			return nil, err
		}
		return result, err
	}
	return spec
}

// DeclareReporter makes the Spec of a Reporter.
func DeclareReporter[T any, P interface {
	*T
	Reporter
}](name string, needs Needs, help, example string) Spec {
	spec := newSpec[T](name, needs, help, example)
	spec.Result = reflect.TypeFor[*report.Report]()
	return spec
}

// DeclareLocal makes the Spec of a Local.
func DeclareLocal[T any, P interface {
	*T
	Local
}](name, help, example string) Spec {
	return newSpec[T](name, NeedsTerminal, help, example)
}

// DeclareServed makes the Spec of a Local that HTTP, MCP and scripts offer too, and that answers with an R.
func DeclareServed[T any, R Result, P interface {
	*T
	Local
}](name, help, example string) Spec {
	spec := DeclareLocal[T, P](name, help, example)
	spec.Result = reflect.TypeFor[R]()
	return spec
}

// InFlows gives the command its role in flows.
func (s Spec) InFlows(role FlowRole) Spec {
	s.Flow = role
	return s
}

// Within gives the command another default timeout.
func (s Spec) Within(limit time.Duration) Spec {
	s.Limit = limit
	return s
}

// Usage is the command with its arguments.
func (s Spec) Usage() string {
	parts := []string{s.Name}
	for _, field := range s.Fields() {
		if field.Positional {
			parts = append(parts, field.Syntax())
		}
	}
	return strings.Join(parts, " ")
}

// Registry is a list of commands.
type Registry []Spec

// Lookup finds a command by name.
func (r Registry) Lookup(name string) (Spec, bool) {
	at := slices.IndexFunc(r, func(spec Spec) bool { return spec.Name == name })
	if at < 0 {
		return Spec{}, false
	}
	return r[at], true
}

// SpecOf finds the command that a struct is, which must be in the list.
func (r Registry) SpecOf(command any) Spec {
	return r[slices.IndexFunc(r, func(spec Spec) bool { return reflect.TypeOf(spec.New()) == reflect.TypeOf(command) })]
}
