package command

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
)

const leastChars = 200

// Common are the flags of every command that reaches the daemon.
type Common struct {
	Session string `short:"s" placeholder:"NAME" json:"-" replay:"-" help:"The session (default: $$AGENT_BROWSER_SESSION, or default)."`
	JSON    bool   `json:"-" replay:"-" help:"Print one JSON object."`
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

// Several is Common for a command that takes more than one session. It runs in the first.
type Several struct {
	Sessions []string `name:"session" short:"s" placeholder:"NAME" json:"sessions,omitempty" help:"The session; repeat it for a flow with several users."`
	JSON     bool     `json:"-" help:"Print one JSON object."`
	Timeout  int      `placeholder:"MS" json:"timeout,omitempty" help:"How long to wait."`
}

func (s *Several) common() *Common {
	return &Common{Session: cmp.Or(s.Sessions...), JSON: s.JSON, Timeout: s.Timeout}
}

// Output is the one shared flag of a Local command.
type Output struct {
	JSON bool `json:"-" help:"Print one JSON object."`
}

func (o *Output) common() *Common { return &Common{JSON: o.JSON} }

// Size are the flags of a command whose output may be long or hold secrets.
type Size struct {
	MaxChars int  `placeholder:"N" json:"maxChars,omitempty" help:"The most characters to print (default 8000)."`
	Full     bool `json:"full,omitempty" help:"Do not truncate the output."`
	Reveal   bool `json:"reveal,omitempty" help:"Show secrets."`
}

func (s *Size) size() Size { return *s }

func sizeOf(command any) (size Size, hasSize bool) {
	if has, ok := command.(interface{ size() Size }); ok {
		return has.size(), true
	}
	return Size{}, false
}

// Reporting are the flags of the commands that print a report.
type Reporting struct {
	NoState bool `json:"noState,omitempty" help:"Leave out the page."`
	Diff    bool `json:"diff,omitempty" help:"Show only what changed since the last report."`
	Strict  bool `json:"strict,omitempty" help:"Fail on a new error."`
	Size
}

func (r *Reporting) reporting() Reporting { return *r }

// Check finds a command's bad usage before anything is done. A command adds its own rules with a method Check() error.
func Check(command any) error {
	if common := CommonOf(command); common.Timeout < 0 || common.Timeout > int(time.Hour.Milliseconds()) {
		return Usage("--timeout must be from 1 to 3600000 ms, not %d", common.Timeout).WithHint("leave it out for the default")
	}
	if size, _ := sizeOf(command); size.MaxChars != 0 && size.MaxChars < leastChars {
		return Usage("--max-chars must be at least %d", leastChars).WithHint("--no-state leaves the page out altogether")
	}
	if checker, ok := command.(interface{ Check() error }); ok {
		return checker.Check()
	}
	return nil
}

// Usage is a mistake in a command.
func Usage(format string, args ...any) *fault.Error { return fault.New(fault.Usage, format, args...) }

// Required refuses an empty value.
func Required(value, complaint string) error {
	if value == "" {
		return Usage("%s", complaint).WithHint("see its --help")
	}
	return nil
}

// OneOf passes a value that is among the choices, or left out.
func OneOf(flag, value string, choices ...string) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return Usage("%s takes %s, not %s", flag, strings.Join(choices, ", "), text.Quote(value)).WithHint("%s", text.DidYouMean(value, choices, "choose one of those"))
}

// ParseHeaders reads "Name: value" lines. Its errors never repeat one, which may hold a token.
func ParseHeaders(lines []string) (map[string]string, error) {
	headers := map[string]string{}
	for _, line := range lines {
		name, value, found := strings.Cut(line, ":")
		isToken := name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/;<=>?@[\]{}`, r) })
		if !found || !isToken || strings.ContainsAny(value, "\r\n\x00") {
			return nil, Usage("a header is malformed").WithHint("write it on one line, as 'Name: value'")
		}
		headers[name] = strings.TrimSpace(value)
	}
	return headers, nil
}
