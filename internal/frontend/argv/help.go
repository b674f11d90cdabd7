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

// groups order the overview by purpose. A command that none names is listed in the last.
var groups = []struct{ title, names string }{
	{"Use the app", "open act wait expect state close"},
	{"Check a change", "verify audit crawl coverage test flow"},
	{"Look closer", "find inspect screenshot console network logs video trace"},
	{"Change the conditions", "mock emulate clipboard cookies storage profile"},
	{"Tabs and sessions", "tab sessions status restart"},
	{"Scripts and other interfaces", "eval fetch cdp script server mcp"},
	{"Set up", "setup doctor config extension hook completion"},
}

func overview(specs command.Registry) string {
	rows := make([][][2]string, len(groups))
	for i, spec := range specs {
		first, _, _ := strings.Cut(spec.Name, " ")
		if len(familyOf(specs[:i], first)) > 0 {
			continue
		}
		row, family := [2]string{spec.Name, spec.Help}, familyOf(specs, first)
		if len(family) > 1 {
			var verbs []string
			for _, member := range family {
				verbs = append(verbs, strings.TrimPrefix(member.Name, first+" "))
			}
			row = [2]string{first, strings.Join(verbs, ", ")}
		}
		group := 0
		for group < len(groups)-1 && !slices.Contains(strings.Fields(groups[group].names), first) {
			group++
		}
		rows[group] = append(rows[group], row)
	}
	parts := []string{"Let a coding agent click through the app that it is building.", "Usage: " + Program + " COMMAND [--help]"}
	for i, group := range groups {
		slices.SortStableFunc(rows[i], func(a, b [2]string) int {
			names := strings.Fields(group.names)
			return slices.Index(names, strings.Fields(a[0])[0]) - slices.Index(names, strings.Fields(b[0])[0])
		})
		if len(rows[i]) > 0 {
			parts = append(parts, group.title+":\n"+strings.TrimRight(table(rows[i]), "\n"))
		}
	}
	return strings.Join(parts, "\n\n")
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
