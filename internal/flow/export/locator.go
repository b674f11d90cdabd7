package export

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"agent-browser/internal/target"
)

// Playwright gives these no name from their text, as our targets do.
var namedByText = []string{"listitem", "article", "alert", "status", "dialog", "alertdialog", "group", "paragraph"}

// Awaited writes a target as an expression that waits for a match before choosing between exact and loose.
func Awaited(wanted target.Target, includeHidden bool) (string, error) {
	return locator(wanted, includeHidden, true)
}

// Current writes a target as an expression for what matches now.
func Current(wanted target.Target, includeHidden bool) (string, error) {
	return locator(wanted, includeHidden, false)
}

func locator(wanted target.Target, includeHidden, await bool) (string, error) {
	if wanted.Ref != "" || wanted.Point != nil {
		return "", fmt.Errorf("%s means nothing to Playwright; `flow save` writes targets that do", wanted)
	}
	chain, usesExact := "page", false
	for i, link := range wanted.Chain {
		// A scope matches by substring, and it is the last link that exact matches decide.
		exact := ""
		if !slices.ContainsFunc(wanted.Chain[i+1:], func(later target.Link) bool { return later.Engine != "nth" }) {
			exact = "exact"
		}
		call := linkCall(link, exact, includeHidden)
		chain, usesExact = chain+call, usesExact || exact != "" && strings.Contains(call, "exact }")
		if !includeHidden && link.Engine != "nth" && link.Engine != "role" && link.Engine != "label" {
			chain += ".filter({ visible: true })"
		}
	}
	switch {
	case !usesExact:
		return chain, nil
	case await:
		return "(await best((exact) => " + chain + "))", nil
	}
	return "(await best((exact) => " + chain + ", false))", nil
}

func linkCall(link target.Link, exact string, includeHidden bool) string {
	withOptions := func(method string, options ...string) string {
		if options = slices.DeleteFunc(options, func(option string) bool { return option == "" }); len(options) == 0 {
			return "." + method + "(" + JS(link.Value) + ")"
		}
		return "." + method + "(" + JS(link.Value) + ", { " + strings.Join(options, ", ") + " })"
	}
	switch link.Engine {
	case "nth":
		return fmt.Sprintf(".nth(%d)", link.Nth)
	case "css":
		return withOptions("locator")
	case "testid":
		return withOptions("getByTestId")
	case "text":
		return withOptions("getByText", exact)
	case "label":
		return withOptions("getByLabel", exact)
	case "placeholder":
		return withOptions("getByPlaceholder", exact)
	}
	var options []string
	if includeHidden {
		options = append(options, "includeHidden: true")
	}
	for _, filter := range slices.Sorted(maps.Keys(link.Filters)) {
		if value := link.Filters[filter]; filter != "name" {
			if _, notNumber := strconv.Atoi(value); notNumber != nil && value != "true" && value != "false" {
				value = JS(value)
			}
			options = append(options, filter+": "+value)
		}
	}
	name, named := link.Filters["name"]
	switch {
	case !named:
		return withOptions("getByRole", options...)
	case slices.Contains(namedByText, link.Value):
		return withOptions("getByRole", options...) + fmt.Sprintf(".and(page.getByRole(%s, { name: %s }).or(page.locator(\"*\", { hasText: %[2]s })))", JS(link.Value), JS(name))
	}
	return withOptions("getByRole", append(options, "name: "+JS(name), exact)...)
}
