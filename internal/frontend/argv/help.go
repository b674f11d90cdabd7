package argv

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"agent-browser/actions"
	"agent-browser/internal/command"
)

// TargetHelp says what may stand for TARGET.
const TargetHelp = `A TARGET is a ref (button_0), role=button[name="Save"], text=Save, label=Email, placeholder=…,
testid=…, css=…, a chain (role=row[name="Ada"] >> text=Delete), or x,y. Anything else is CSS.`

func table(rows [][2]string) string {
	var out strings.Builder
	columns := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintf(columns, "  %s\t%s\n", row[0], row[1])
	}
	_ = columns.Flush() // a strings.Builder takes everything
	return out.String()
}

func overview(specs command.Registry) string {
	var rows [][2]string
	for i, spec := range specs {
		first, _, _ := strings.Cut(spec.Name, " ")
		if len(familyOf(specs[:i], first)) > 0 {
			continue
		}
		var verbs []string
		for _, member := range familyOf(specs, first) {
			if verb, ok := strings.CutPrefix(member.Name, first+" "); ok {
				verbs = append(verbs, verb)
			}
		}
		if len(verbs) > 0 {
			rows = append(rows, [2]string{first, strings.Join(verbs, ", ")})
		} else {
			rows = append(rows, [2]string{first, spec.Help})
		}
	}
	return "Let a coding agent click through the app that it is building.\n\nUsage: " + Program + " COMMAND [--help]\n\n" + strings.TrimRight(table(rows), "\n")
}

func familyHelp(family command.Registry) string {
	var rows [][2]string
	for _, spec := range family {
		rows = append(rows, [2]string{spec.Usage(), spec.Help})
	}
	return "Usage: " + Program + " …\n\n" + table(rows) + "\nExample: " + Program + " " + family[min(1, len(family)-1)].Example
}

func commandHelp(spec command.Spec) string {
	var own [][2]string
	var shared []string
	takesTarget := spec.Name == "act"
	for _, field := range spec.Fields() {
		takesTarget = takesTarget || strings.HasPrefix(field.Placeholder, "TARGET")
		if field.Group == "Common" || field.Group == "Size" {
			shared = append(shared, strings.Replace(field.Syntax(), ", ", "/", 1))
		} else {
			own = append(own, [2]string{field.Syntax(), field.Help})
		}
	}
	parts := []string{"Usage: " + Program + " " + spec.Usage(), spec.Help, table(own)}
	if len(shared) > 0 {
		parts[2] += "  " + strings.Join(shared, ", ")
	}
	if spec.Name == "act" {
		var rows [][2]string
		for _, definition := range actions.Definitions() {
			rows = append(rows, [2]string{definition.Usage, definition.Help})
		}
		parts = append(parts, table(rows))
	}
	if more, ok := spec.New().(interface{ MoreHelp() [][2]string }); ok {
		parts = append(parts, table(more.MoreHelp()))
	}
	if takesTarget {
		parts = append(parts, TargetHelp)
	}
	parts = append(parts, "Example: "+Program+" "+spec.Example)
	for i := range parts {
		parts[i] = strings.TrimRight(parts[i], "\n")
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

// actionUsage is how an action of that name is written, or "".
func actionUsage(name string) string {
	for _, definition := range actions.Definitions() {
		if definition.Name() == name {
			return definition.Usage
		}
	}
	return ""
}
