// Package command declares each command once, and dispatches them: queue, deadline, report and masking.
package command

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
)

// Needs says what the dispatcher must provide before a command runs.
type Needs int

// The values of Needs.
const (
	// NeedsSession runs in a live session, when its turn comes.
	NeedsSession Needs = iota
	// NeedsSessionOnly is for a command that waits long, and so takes its turns itself.
	NeedsSessionOnly
	// NeedsDaemon starts the daemon, and the session if there is none.
	NeedsDaemon
	// NeedsNothing runs in the daemon if there is one, and in the caller otherwise.
	NeedsNothing
	// NeedsTerminal always runs in the caller: a Local.
	NeedsTerminal
)

// Spec declares a command. Its flags, JSON body, schema and reference all come from the struct that New returns.
type Spec struct {
	// Name may be two words, as in "tab new".
	Name    string
	Help    string
	Example string
	Needs   Needs
	New     func() any
	// InFlows means that a flow may hold it.
	InFlows bool
}

// Declare makes the Spec of a command whose struct is T.
func Declare[T any](name string, needs Needs, help, example string) Spec {
	return Spec{Name: name, Help: help, Example: example, Needs: needs, New: func() any { return new(T) }}
}

// Replayable lets flows hold the command.
func (s Spec) Replayable() Spec {
	s.InFlows = true
	return s
}

// Command is what the dispatcher runs. A failure may come with a Result, as a failed step does with its report.
type Command interface {
	Run(ctx context.Context, call *Call) (Result, error)
}

// Result is a command's answer. It is also encoded as JSON, so it must be an object.
type Result interface {
	Text() string
}

// Check finds a command's bad usage before anything is done.
func Check(command any) error {
	if common := CommonOf(command); common.Timeout < 0 || common.Timeout > int(time.Hour.Milliseconds()) {
		return usage("--timeout must be from 1 to 3600000 ms, not %d", common.Timeout).WithHint("leave it out for the default")
	}
	if sized, ok := command.(hasSize); ok && sized.size().MaxChars != 0 && sized.size().MaxChars < leastChars {
		return usage("--max-chars must be at least %d", leastChars).WithHint("--no-state leaves the page out altogether")
	}
	if checker, ok := command.(interface{ Check() error }); ok {
		return checker.Check()
	}
	return nil
}

func usage(format string, args ...any) *fault.Error { return fault.New(fault.Usage, format, args...) }

func required(value, complaint string) error {
	if value == "" {
		return usage("%s", complaint).WithHint("see its --help")
	}
	return nil
}

// oneOf passes a value that is among the choices, or left out.
func oneOf(flag, value string, choices []string) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return usage("%s takes %s, not %s", flag, strings.Join(choices, ", "), text.Quote(value)).WithHint("%s", text.DidYouMean(value, choices, "choose one of those"))
}

const leastChars = 200

// Common are the flags of every command that reaches the daemon.
type Common struct {
	Session string `short:"s" placeholder:"NAME" json:"-" help:"The session (default: $$AGENT_BROWSER_SESSION, or default)."`
	JSON    bool   `json:"-" help:"Print one JSON object."`
	Timeout int    `placeholder:"MS" json:"timeout,omitempty" help:"How long to wait."`
}

func (c *Common) common() *Common { return c }

// CommonOf returns a command's Common, or an empty one.
func CommonOf(command any) *Common {
	if has, ok := command.(interface{ common() *Common }); ok {
		return has.common()
	}
	return &Common{}
}

// Size are the flags of a command whose output may be long or hold secrets.
type Size struct {
	MaxChars int  `placeholder:"N" json:"maxChars,omitempty" help:"The most characters to print (default 8000)."`
	Full     bool `json:"full,omitempty" help:"Cut nothing."`
	Reveal   bool `json:"reveal,omitempty" help:"Show secrets."`
}

type hasSize interface{ size() *Size }

func (s *Size) size() *Size { return s }

// Field is one argument or flag of a command.
type Field struct {
	// Name is its name in Go.
	Name string
	// Flag is its name on the command line, and Key its name in JSON, or "" if it has none there.
	Flag, Key   string
	Short       string
	Placeholder string
	Help        string
	Positional  bool
	Required    bool
	// Group is the struct that several commands share it through, or "".
	Group string
	Type  reflect.Type
	// Replay is "-" for what a saved flow leaves out, and "secret" or "header" for what it must not hold as it is.
	Replay string
}

// Fields lists the command's own arguments and flags, then the shared ones.
func (s Spec) Fields() []Field { return fieldsOf(reflect.TypeOf(s.New()).Elem(), "", "") }

func fieldsOf(of reflect.Type, group, replay string) []Field {
	var own, shared []Field
	for field := range of.Fields() {
		if field.Anonymous {
			inner := fieldsOf(field.Type, field.Name, cmp.Or(field.Tag.Get("replay"), replay))
			if len(inner) > 0 && inner[0].Positional {
				own = append(own, inner...)
			} else {
				shared = append(shared, inner...)
			}
			continue
		}
		help, declared := field.Tag.Lookup("help")
		if !declared {
			continue
		}
		_, positional := field.Tag.Lookup("arg")
		_, optional := field.Tag.Lookup("optional")
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		described := Field{
			Flag: field.Tag.Get("name"), Key: strings.TrimPrefix(key, "-"), Short: field.Tag.Get("short"), Placeholder: field.Tag.Get("placeholder"),
			Help: strings.ReplaceAll(help, "$$", "$"), Positional: positional, Required: positional && !optional, Group: group, Name: field.Name, Replay: cmp.Or(field.Tag.Get("replay"), replay), Type: field.Type,
		}
		if described.Type.Kind() == reflect.Pointer {
			described.Type = described.Type.Elem()
		}
		if described.Flag == "" {
			described.Flag = dashed(field.Name)
		}
		own = append(own, described)
	}
	return slices.Concat(own, shared)
}

func dashed(name string) string {
	var out strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) && (unicode.IsLower(rune(name[i-1])) || i+1 < len(name) && unicode.IsLower(rune(name[i+1]))) {
			out.WriteByte('-')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

// Syntax is the field as one writes it: URL, [URL…] or -s, --session NAME.
func (f Field) Syntax() string {
	if f.Positional {
		syntax := f.Placeholder
		if f.Type.Kind() == reflect.Slice {
			syntax += "…"
		}
		if !f.Required {
			return "[" + syntax + "]"
		}
		return syntax
	}
	syntax := strings.TrimSpace("--" + f.Flag + " " + f.Placeholder)
	if f.Short != "" {
		return "-" + f.Short + ", " + syntax
	}
	return syntax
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
