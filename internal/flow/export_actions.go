package flow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"agent-browser/actions"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/state"
)

// Playwright gives these no name from their text, as our targets do.
var namedByText = []string{"listitem", "article", "alert", "status", "dialog", "alertdialog", "group", "paragraph"}

// locator writes a target as an expression. With await, it waits for a match before choosing between exact and loose.
func locator(target state.Target, includeHidden, await bool) (string, error) {
	if target.Ref != "" || target.Point != nil {
		return "", fmt.Errorf("%s means nothing to Playwright; `flow save` writes targets that do", target)
	}
	chain, usesExact := "page", false
	for i, link := range target.Chain {
		// A scope matches by substring, and it is the last link that exact matches decide.
		exact := ""
		if !slices.ContainsFunc(target.Chain[i+1:], func(later state.Link) bool { return later.Engine != "nth" }) {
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

func linkCall(link state.Link, exact string, includeHidden bool) string {
	withOptions := func(method string, options ...string) string {
		if options = slices.DeleteFunc(options, func(option string) bool { return option == "" }); len(options) == 0 {
			return "." + method + "(" + js(link.Value) + ")"
		}
		return "." + method + "(" + js(link.Value) + ", { " + strings.Join(options, ", ") + " })"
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
				value = js(value)
			}
			options = append(options, filter+": "+value)
		}
	}
	name, named := link.Filters["name"]
	switch {
	case !named:
		return withOptions("getByRole", options...)
	case slices.Contains(namedByText, link.Value):
		return withOptions("getByRole", options...) + fmt.Sprintf(".and(page.getByRole(%s, { name: %s }).or(page.locator(\"*\", { hasText: %[2]s })))", js(link.Value), js(name))
	}
	return withOptions("getByRole", append(options, "name: "+js(name), exact)...)
}

func (s *spec) action(a actions.Action) (err error) {
	if len(a.Targets) > 0 && a.Targets[0].Point != nil || a.Name == "drag" && a.Targets[1].Point != nil {
		return s.actionAtPoint(a)
	}
	targets := make([]string, len(a.Targets))
	for i, target := range a.Targets {
		if targets[i], err = locator(target, a.Name == "upload", true); err != nil {
			return err
		}
	}
	value := js(*cmp.Or(a.Value, new("")))
	switch a.Name {
	case "click", "dblclick", "rightclick":
		s.click(a, targets[0])
	case "hover", "focus", "blur", "clear":
		s.add("await %s.%s()", targets[0], a.Name)
	case "check", "uncheck":
		// A styled checkbox is covered by its own label.
		s.add("await %s.%s({ force: true })", targets[0], a.Name)
	case "drag":
		s.add("await %s.dragTo(%s, { steps: 10 })", targets[0], targets[1])
	case "type":
		s.add("await %s.fill(%s)", targets[0], value)
	case "select":
		s.add("await choose(page, %s, %s)", targets[0], value)
	case "upload":
		s.add("await upload(page, %s, %s)", targets[0], jsList(s.paths(*a.Value)))
	case "press":
		s.add("await page.keyboard.press(%s)", value)
	case "keys":
		s.add("await page.keyboard.type(%s)", value)
	case "navigate":
		value, err = s.address(*a.Value)
		s.add("await page.goto(%s)", value)
	case "back", "forward", "reload":
		s.add("await page.%s()", map[string]string{"back": "goBack", "forward": "goForward", "reload": "reload"}[a.Name])
	case "resize":
		s.add("await page.setViewportSize({ width: %s, height: %s })", number(a.Words[0]), number(a.Words[1]))
	case "scroll":
		s.scroll(a, targets)
	case "wait":
		if len(targets) > 0 {
			s.add("await %s.first().waitFor()", targets[0])
		} else {
			s.add("await page.waitForTimeout(%s)", number(a.Words[0]))
		}
	case "dialog":
		// Playwright must know the answer before the dialog opens.
		if a.Value == nil {
			value = strconv.FormatBool(a.Words[0] == "accept")
		}
		s.answers = append(s.answers, value)
	default:
		return errNoEqual
	}
	return err
}

// A leading zero would make an octal number of it.
func number(word string) string {
	n, _ := strconv.Atoi(word)
	return strconv.Itoa(n)
}

func (s *spec) paths(written string) (paths []string) {
	if files.Exists(home.Resolve(s.flow.dir, written)) {
		return []string{s.path(written)}
	}
	for path := range strings.SplitSeq(written, ",") {
		paths = append(paths, s.path(path))
	}
	return paths
}

func (s *spec) click(a actions.Action, target string) {
	var options []string
	if a.Name == "rightclick" {
		options = append(options, `button: "right"`)
	}
	if len(a.Words) > 0 {
		options = append(options, "modifiers: "+jsList(a.Words))
	}
	written := ""
	if len(options) > 0 {
		written = "{ " + strings.Join(options, ", ") + " }"
	}
	s.add("await %s.%s(%s)", target, strings.TrimPrefix(a.Name, "right"), written)
}

func (s *spec) scroll(a actions.Action, targets []string) {
	if len(a.Words) == 0 {
		s.add("await %s.scrollIntoViewIfNeeded()", targets[0])
		return
	}
	if len(targets) > 0 {
		s.add("await %s.hover()", targets[0])
	}
	const mostOfAScreen = "576"
	distance := number(append(a.Words[1:], mostOfAScreen)[0])
	s.add("await page.mouse.wheel(%s)", fmt.Sprintf(map[string]string{"up": "0, -%s", "down": "0, %s", "left": "-%s, 0", "right": "%s, 0"}[a.Words[0]], distance))
}

func (s *spec) actionAtPoint(a actions.Action) error {
	moveTo := func(target state.Target) error {
		if target.Point != nil {
			s.add("await page.mouse.move(%v, %v, { steps: 10 })", target.Point.X, target.Point.Y)
			return nil
		}
		located, err := locator(target, false, true)
		s.add("await %s.hover({ force: true })", located)
		return err
	}
	point := a.Targets[0].Point
	switch {
	case len(a.Words) > 0:
		return errNoEqual
	case a.Name == "click" || a.Name == "dblclick":
		s.add("await page.mouse.%s(%v, %v)", a.Name, point.X, point.Y)
	case a.Name == "rightclick":
		s.add(`await page.mouse.click(%v, %v, { button: "right" })`, point.X, point.Y)
	case a.Name == "hover":
		return moveTo(a.Targets[0])
	case a.Name == "drag":
		from := moveTo(a.Targets[0])
		s.add("await page.mouse.down()")
		to := moveTo(a.Targets[1])
		s.add("await page.mouse.up()")
		return errors.Join(from, to)
	default:
		return errNoEqual
	}
	return nil
}
