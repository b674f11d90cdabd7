package actions

import (
	"slices"
	"strconv"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/internal/target"
)

// A functional or hyphenated pseudo-class is one wherever it stands; a plain word only where a selector could end or go on.
var pseudoClass = lazy.Regexp(`^(?::?(?:(?:nth(?:-last)?-(?:child|of-type)|not|is|where|has|has-text|text|lang|dir|host|part|slotted)\(|` +
	`(?:(?:first|last|only)-(?:child|of-type)|focus-(?:within|visible)|read-(?:only|write)|placeholder-shown|any-link|popover-open|(?:in|out-of)-range)\b)|` +
	`:?(?:hover|focus|active|visited|link|target|root|empty|checked|disabled|enabled|required|optional|valid|invalid|indeterminate|default|visible|before|after)(?:$|[:.#\[]| *[>+~]))`)

// arguments hands out an action's parts. After a mistake it hands out zero values, so a parser need not check each.
type arguments struct {
	action Action
	usage  string
	rest   string
	more   bool
	err    error
}

func (a *arguments) fail(format string, args ...any) {
	a.failWith(fault.New(fault.Usage, format, args...).WithHint("write it as %s", a.usage))
}

func (a *arguments) failWith(err error) {
	if a.more = false; a.err == nil {
		a.err = err
	}
}

func (a *arguments) target() target.Target {
	if !a.more || a.rest == "" {
		a.fail("%s needs a target", a.action.Name)
		return target.Target{}
	}
	parsed, rest, more, err := target.Cut(a.rest)
	a.rest, a.more = rest, more
	if err == nil && more && parsed.BareCSS && pseudoClass().MatchString(rest) {
		err = fault.New(fault.Usage, "the colon after %s could start a pseudo-class or end the target", parsed).
			WithHint(`quote the CSS, as in %s:css="li:first-child input"`, a.action.Name)
	}
	if err != nil {
		a.failWith(err)
	}
	a.action.Targets = append(a.action.Targets, parsed)
	return parsed
}

// peek is the next word, left in place.
func (a *arguments) peek() string {
	word, _, _ := strings.Cut(a.rest, ":")
	return word
}

func (a *arguments) word(what string) (word string) {
	if !a.more {
		a.fail("%s needs %s", a.action.Name, what)
		return ""
	}
	word, a.rest, a.more = strings.Cut(a.rest, ":")
	a.action.Words = append(a.action.Words, word)
	return word
}

func (a *arguments) oneOf(what string, choices ...string) string {
	word := a.word(what)
	if a.err == nil && !slices.Contains(choices, word) {
		a.failWith(fault.New(fault.Usage, "%s takes %s, not %s", a.action.Name, strings.Join(choices, ", "), text.Quote(text.Clip(word, 30))).
			WithHint("%s", text.DidYouMean(word, choices, "write it as "+a.usage)))
	}
	return word
}

func (a *arguments) number(what string, least, most int) int {
	word := a.word(what)
	n, err := strconv.Atoi(word)
	if a.err == nil && (err != nil || n < least || n > most) {
		a.fail("%s must be a whole number from %d to %d, not %s", what, least, most, text.Quote(text.Clip(word, 30)))
	}
	return n
}

// value is all that is left, verbatim.
func (a *arguments) value(what string, mayBeEmpty bool) string {
	if !a.more || a.rest == "" && !mayBeEmpty {
		a.fail("%s needs %s", a.action.Name, what)
		return ""
	}
	a.action.Value, a.more = new(a.rest), false
	return a.rest
}

// text is a value that is to be typed.
func (a *arguments) text(mayBeEmpty bool) string {
	a.action.takesText = true
	return a.value("the text", mayBeEmpty)
}
