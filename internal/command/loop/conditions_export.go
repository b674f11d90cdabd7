package loop

import (
	"cmp"
	"fmt"
	"strings"

	"agent-browser/internal/base/text"
	"agent-browser/internal/flow/export"
	"agent-browser/internal/target"
	"agent-browser/wait"
)

func (w *Conditions) export(s *export.Spec) (err error) {
	poll := func(probe, matcher string, args ...any) {
		s.Add("await expect.poll(async () => %s, { timeout: %d, intervals: [50] }).%s", probe, s.Timeout.Milliseconds(), fmt.Sprintf(matcher, args...))
	}
	current := func(wanted target.Target) string {
		located, failure := export.Current(wanted, w.Attached)
		err = cmp.Or(err, failure)
		return located
	}
	parse := func(written string) target.Target {
		wanted, _ := target.Parse(written) // checked when the flow was read
		return wanted
	}
	content := map[bool]string{false: "shownText(page)", true: `(await page.locator("body").textContent()).replace(/\s+/g, " ")`}[w.Attached]
	for _, wanted := range w.Text {
		poll(content, "toContain(%s)", export.JS(text.Collapse(wanted)))
	}
	for _, unwanted := range w.NotText {
		poll(content, "not.toContain(%s)", export.JS(text.Collapse(unwanted)))
	}
	for _, written := range w.Selector {
		poll(current(parse(written))+".count()", "toBeGreaterThan(0)")
	}
	for _, written := range w.NotSelector {
		poll(current(parse(written))+".count()", "toBe(0)")
	}
	for _, written := range w.Count {
		wanted, n, _ := splitCount(written)
		poll(current(wanted)+".count()", "toBe(%d)", n)
	}
	for _, written := range w.Value {
		wanted, value, _, _ := target.Cut(written)
		poll("valueOf("+current(wanted)+")", "toContain(%s)", export.JS(value))
	}
	for _, wanted := range w.URL {
		poll(`page.url() + " " + decodeURI(page.url())`, "toContain(%s)", export.JS(wanted))
	}
	for _, written := range w.Request {
		pattern, _ := wait.ParseRequestPattern(written)
		poll(fmt.Sprintf("app.saw(%s, %s, %s)", export.JS(pattern.Method), export.JS(pattern.URL.String()), export.JS(strings.TrimRight(pattern.Status, "x"))), "toBe(true)")
	}
	for _, expression := range w.JS {
		poll(fmt.Sprintf("page.evaluate(%s).catch(() => false)", export.JS(expression)), "toBeTruthy()")
	}
	for _, simple := range []struct {
		wanted bool
		code   string
	}{{w.Load, `await page.waitForLoadState("load")`}, {w.Idle, `await page.waitForLoadState("networkidle")`}, {w.NoErrors, "await app.expectNoErrors()"}} {
		if simple.wanted {
			s.Add("%s", simple.code)
		}
	}
	return err
}
