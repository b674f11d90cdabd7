// Package cascade works out which CSS declaration gives an element a property, and why the others lose.
package cascade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/page"
)

var inherits = lazy.Regexp(`^(--.*|color(-scheme)?|(accent|caret|scrollbar)-color|font-.*|(letter|word)-spacing|line-(height|break)|list-style-.*|` +
	`text-(align.*|indent|transform|shadow|rendering|wrap.*|emphasis.*|underline.*|orientation|size-adjust)|white-space.*|word-break|overflow-wrap|hyphens|tab-size|` +
	`direction|writing-mode|visibility|cursor|pointer-events|quotes|orphans|widows|border-collapse|-webkit-border-.*-spacing|caption-side|empty-cells|` +
	`image-rendering|fill.*|stroke.*|-webkit-(text-.*|font-smoothing))$`)

// Origin is the kind of place in which a declaration stands, from the weakest to the strongest.
type Origin int

// The values of Origin. Attribute is a presentational one, such as width.
const (
	Browser Origin = iota
	Attribute
	Author
	Inline
)

// Rule is what the declarations of one block share.
type Rule struct {
	Origin      Origin
	Selector    string
	Specificity []int
	// Layers has the outermost first.
	Layers []string
	// Scope tells a shadow root's rules from the document's.
	Scope int
	Sheet string
}

const unnamed = "\x00"

// UnnamedLayer stands in Layers for a layer that has no name.
func UnnamedLayer(sheet string, line, column int) string {
	return fmt.Sprint(unnamed, sheet, ":", line, ":", column)
}

// Layer is the full name of the rule's layer, or "".
func (r Rule) Layer() string {
	names := slices.Clone(r.Layers)
	for i, name := range names {
		if strings.HasPrefix(name, unnamed) {
			names[i] = "(unnamed)"
		}
	}
	return strings.Join(names, ".")
}

func (r Rule) sharesLayer(other Rule) bool {
	return strings.Join(r.Layers, ".") == strings.Join(other.Layers, ".")
}

// Declaration is one property of a rule.
type Declaration struct {
	Rule
	Property, Value        string
	IsImportant, IsInvalid bool
	// Line and Column are in the sheet's text. They count from 1, and are 0 where it has none.
	Line, Column int
}

// Level is an element with all that applies to it.
type Level struct {
	page.StyleFacts
	// Declarations are in the order in which a later normal one beats an earlier.
	Declarations []Declaration
}

// Properties lists the names that are declared.
func (l Level) Properties() (names []string) {
	for _, d := range l.Declarations {
		names = append(names, d.Property)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Uses says whether a sheet sets any part of the property.
func (l Level) Uses(sheet string) bool {
	return slices.ContainsFunc(l.Declarations, func(d Declaration) bool {
		return d.Sheet == sheet && slices.ContainsFunc(l.Longhands, func(part page.Longhand) bool { return slices.Contains(part.SetBy, d.Property) })
	})
}

// Entry is a declaration, and how it fared.
type Entry struct {
	Declaration
	// From names the ancestor that it applies to, and is empty for the element itself.
	From string
	// Loses says why it does not count, and is empty for a winner.
	Loses string
}

// Decide lists the declarations of the property's nth longhand, the winner first. Those of an ancestor follow where the value is inherited.
// The browser's own are left out unless they win.
func Decide(levels []Level, nth int) (entries []Entry) {
	own := levels[0].Longhands[nth]
	for depth, level := range levels {
		part := level.Longhands[nth]
		ranked := rank(slices.DeleteFunc(slices.Clone(level.Declarations), func(d Declaration) bool { return !slices.Contains(part.SetBy, d.Property) }))
		for i, d := range ranked {
			entry := Entry{Declaration: d}
			if depth > 0 {
				entry.From = level.Element
			}
			if i > 0 || d.IsInvalid {
				entry.Loses = whyLoses(d, ranked[0])
			}
			if entry.Loses == "" || d.Origin != Browser {
				entries = append(entries, entry)
			}
		}
		value := "unset"
		if len(ranked) > 0 && !ranked[0].IsInvalid {
			value = ranked[0].Value
		}
		// A registered custom property may be one that is not inherited.
		isBarred := strings.HasPrefix(own.Name, "--") && depth+1 < len(levels) && levels[depth+1].Longhands[nth].Value != own.Value
		if value != "inherit" && (value != "unset" || !inherits().MatchString(own.Name) || isBarred) {
			break
		}
	}
	return entries
}

// rank puts the strongest first. Among important declarations, origins, shadow roots and layers count in reverse.
func rank(declarations []Declaration) []Declaration {
	firstOf := func(same func(Declaration) bool) int { return slices.IndexFunc(declarations, same) }
	strengths, order := make([][]int, len(declarations)), make([]int, len(declarations))
	for i, d := range declarations {
		switch order[i] = i; {
		case d.IsInvalid:
			strengths[i] = []int{0, i}
		case !d.IsImportant:
			strengths[i] = []int{1, i}
		case d.Origin == Browser:
			strengths[i] = []int{5, i}
		case d.Origin == Inline:
			strengths[i] = []int{3, i}
		default:
			inScope := func(other Declaration) bool { return other.Origin == Author && other.Scope == d.Scope }
			strengths[i] = []int{2, -firstOf(inScope), -firstOf(func(other Declaration) bool { return inScope(other) && other.sharesLayer(d.Rule) }), i}
			if strings.HasPrefix(d.Selector, ":host") || strings.Contains(d.Selector, "::slotted") {
				strengths[i][0] = 4
			}
		}
	}
	slices.SortFunc(order, func(a, b int) int { return slices.Compare(strengths[b], strengths[a]) })
	ranked := make([]Declaration, len(order))
	for i, at := range order {
		ranked[i] = declarations[at]
	}
	return ranked
}

func whyLoses(d, winner Declaration) string {
	switch {
	case d.IsInvalid:
		return "its value is not valid"
	case winner.IsImportant && !d.IsImportant:
		return "it is not !important"
	case d.Origin != winner.Origin:
		return cmp.Or(map[Origin]string{Inline: "the style attribute comes first", Browser: "the browser's own !important rule wins"}[winner.Origin], "a rule comes before an attribute")
	case d.Scope != winner.Scope:
		return "it is on the other side of a shadow root"
	case !d.sharesLayer(winner.Rule) && d.IsImportant:
		return "among !important rules, the earliest layer wins"
	case !d.sharesLayer(winner.Rule) && len(winner.Layers) == 0:
		return "it is in a layer, and the winner is not"
	case !d.sharesLayer(winner.Rule):
		return "its layer is weaker"
	case slices.Compare(d.Specificity, winner.Specificity) < 0:
		return "it is less specific"
	}
	return "it comes earlier"
}
