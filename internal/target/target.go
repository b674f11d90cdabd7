// Package target holds the grammar by which a command names an element.
package target

import (
	"slices"
	"strconv"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
)

const longestTarget = 4000

var (
	refPattern    = lazy.Regexp(`^(?:ref=|@)?([a-z]+_\d+)$`)
	leadingRef    = lazy.Regexp(`^(?:ref=|@)?([a-z]+_\d+)(\s*>>|:|$)`)
	pointPattern  = lazy.Regexp(`^(\d+(?:\.\d+)?), ?(\d+(?:\.\d+)?)$`)
	enginePattern = lazy.Regexp(`^([a-zA-Z][\w-]*)=`)
	rolePattern   = lazy.Regexp(`^[a-zA-Z]+`)
	filterPattern = lazy.Regexp(`^\s*\[\s*([a-z]+)\s*(?:=\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[^\]]*?))?\s*\]`)

	engines = []string{"role", "text", "label", "placeholder", "testid", "css", "hastext", "nth"}
	filters = []string{"name", "checked", "pressed", "selected", "expanded", "disabled", "level"}
)

// Target says which element is meant: a point, or a chain that may start with a ref.
type Target struct {
	// Written is the target as the user gave it.
	Written string
	Point   *page.Point
	Ref     string
	Chain   []Link
	// BareCSS means that it ends in CSS without quotes, which a colon could be meant to continue.
	BareCSS bool
}

// Link narrows the matches so far: by a selector inside them, or to the nth of them.
type Link struct {
	page.Selector
	Nth int
}

func (t Target) String() string { return text.OneLine(text.Clip(t.Written, 200)) }

// indexOutsideQuotes finds a separator. A quote opens only right after an equals sign. It returns -1
// where there is no separator, and open if a quote never closes.
func indexOutsideQuotes(s, separator string) (at int, open bool) {
	var quote byte
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case (c == '"' || c == '\'') && i > 0 && s[i-1] == '=':
			quote = c
		case strings.HasPrefix(s[i:], separator):
			return i, false
		}
	}
	return -1, quote != 0
}

// Cut reads a target up to the first colon outside quotes, and returns what follows that colon.
func Cut(s string) (target Target, rest string, more bool, err error) {
	at, open := indexOutsideQuotes(s, ":")
	if open {
		// What follows may be a password, so it is not repeated.
		return target, "", false, badTarget("a quote in the target is never closed")
	}
	if at >= 0 {
		s, rest, more = s[:at], s[at+1:], true
	}
	target, err = Parse(s)
	return target, rest, more, err
}

func badTarget(format string, args ...any) *fault.Error {
	return fault.New(fault.Usage, format, args...).WithHint(`a target is a ref, role=button[name="Save"], text=Save, label=Email, placeholder=…, testid=…, css=…, a chain with >>, or x,y`)
}

// Parse reads a whole string as one target.
func Parse(written string) (Target, error) {
	target := Target{Written: written}
	if len(written) > longestTarget {
		return target, fault.New(fault.LimitExceeded, "a target has %d bytes; the limit is %d", len(written), longestTarget).WithHint("use a ref")
	}
	if point := pointPattern().FindStringSubmatch(written); point != nil {
		target.Point = &page.Point{}
		target.Point.X, _ = strconv.ParseFloat(point[1], 64)
		target.Point.Y, _ = strconv.ParseFloat(point[2], 64)
		return target, nil
	}
	for rest, first, more := written, true, true; more; first = false {
		at, open := indexOutsideQuotes(rest, ">>")
		if open {
			return target, badTarget("a quote in the target is never closed")
		}
		part := rest
		if more = at >= 0; more {
			part, rest = rest[:at], rest[at+2:]
		}
		part = strings.TrimSpace(part)
		if ref := refPattern().FindStringSubmatch(part); ref != nil && first {
			target.Ref = ref[1]
			continue
		}
		link, quoted, err := parseLink(part)
		if err != nil {
			return target, err
		}
		if link.Engine == "nth" && first {
			return target, badTarget("nth= needs something to count before it, as in `css=li >> nth=0`")
		} else if link.Engine == page.Holding && first {
			return target, badTarget("hastext= needs something to narrow before it, as in `css=.card >> hastext=Ada`")
		}
		target.Chain, target.BareCSS = append(target.Chain, link), link.Engine == "css" && !quoted
	}
	return target, nil
}

func parseLink(part string) (link Link, quoted bool, err error) {
	link.Engine = "css"
	if engine := enginePattern().FindStringSubmatch(part); engine != nil {
		if link.Engine = page.Engine(engine[1]); !slices.Contains(engines, engine[1]) {
			return link, false, badTarget("%s= is not a kind of target. %s", link.Engine, text.DidYouMean(engine[1]+"=", suffixed(engines, "="), ""))
		}
		part = part[len(engine[0]):]
	}
	link.Value, quoted = unquote(part)
	if strings.TrimSpace(link.Value) == "" {
		return link, false, badTarget("the target is empty")
	}
	switch link.Engine {
	case "nth":
		if link.Nth, err = strconv.Atoi(link.Value); err != nil {
			return link, false, badTarget("nth= takes a number: 0 is the first, -1 the last")
		}
	case "role":
		link.Selector, err = parseRole(link.Value)
	}
	return link, quoted, err
}

func suffixed(words []string, suffix string) (longer []string) {
	for _, word := range words {
		longer = append(longer, word+suffix)
	}
	return longer
}

func parseRole(written string) (page.Selector, error) {
	role := rolePattern().FindString(written)
	selector := page.Selector{Engine: "role", Value: strings.ToLower(role), Filters: map[string]string{}}
	for rest := written[len(role):]; strings.TrimSpace(rest) != "" || role == ""; {
		filter := filterPattern().FindStringSubmatch(rest)
		if filter == nil || role == "" {
			return selector, badTarget(`write a role as role=button[name="Save"]`)
		}
		if !slices.Contains(filters, filter[1]) {
			return selector, badTarget("a role has no [%s]. %s", filter[1], text.DidYouMean(filter[1], filters, "It has "+strings.Join(filters, ", ")))
		}
		value, _ := unquote(filter[2])
		if filter[2] == "" && filter[1] != "name" {
			value = "true"
		}
		if err := checkFilter(filter[1], value); err != nil {
			return selector, err
		}
		selector.Filters[filter[1]], rest = value, rest[len(filter[0]):]
	}
	return selector, checkRole(selector.Value)
}

// A role or a state that nothing can have would satisfy --not-selector on any page.
func checkRole(role string) error {
	if slices.Contains(page.Roles(), role) {
		return nil
	}
	hint := text.DidYouMean(strings.Replace(role, "image", "img", 1), page.Roles(), "use an ARIA role; for an element that has none, write text=…")
	return fault.New(fault.Usage, "%s is not a role", text.Quote(role)).WithHint("%s", hint)
}

func checkFilter(name, value string) error {
	switch _, notNumber := strconv.Atoi(value); {
	case name == "level" && notNumber != nil:
		return badTarget("[level] takes a number")
	case name == "name", name == "level", value == "true", value == "false", value == "mixed" && (name == "checked" || name == "pressed"):
		return nil
	}
	return badTarget("[%s] takes true or false, not %s", name, text.Quote(value))
}

// Write makes a target of a chain whose only filters are names.
func Write(chain []page.Selector) string {
	links := make([]string, len(chain))
	for i, link := range chain {
		if links[i] = string(link.Engine) + "=" + link.Value; link.Engine != page.ByRole && link.Engine != page.ByPosition {
			links[i] = string(link.Engine) + "=" + QuoteValue(link.Value)
		} else if name, named := link.Filters["name"]; named {
			links[i] += "[name=" + QuoteValue(name) + "]"
		}
	}
	return strings.Join(links, " >> ")
}

// unquote strips a pair of quotes, and the backslashes that escape a quote or a backslash within.
func unquote(s string) (string, bool) {
	if len(s) < 2 || s[0] != '"' && s[0] != '\'' || s[len(s)-1] != s[0] {
		return s, false
	}
	return strings.NewReplacer(`\\`, `\`, `\`+s[:1], s[:1]).Replace(s[1 : len(s)-1]), true
}

// QuoteValue writes a value so that a target reads it back whole.
func QuoteValue(value string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value) + `"`
}

// CutRef reads the ref that a target starts with, and returns all that follows it. Ref is empty where there is none.
func CutRef(written string) (ref, rest string) {
	at := leadingRef().FindStringSubmatchIndex(written)
	if at == nil {
		return "", written
	}
	return written[at[2]:at[3]], written[at[3]:]
}

// Check passes a target that is well formed or left out.
func Check(written string) error {
	if written == "" {
		return nil
	}
	_, err := Parse(written)
	return err
}
