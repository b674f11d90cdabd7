package flow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agent-browser/actions"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/flow/format"
	"agent-browser/state"
	"agent-browser/wait"
)

func (s *spec) command(parsed any) error {
	switch c := parsed.(type) {
	case *command.Open:
		return s.open(c)
	case *command.Act:
		s.forgetResponses()
		batch, _ := actions.ParseAll(c.Actions) // checked when the flow was read
		for _, action := range batch {
			if err := s.action(action); err != nil {
				return err
			}
			s.add("await app.settle()")
		}
	case *command.Wait:
		return s.conditions(c.Conditions, 30_000)
	case *command.Expect:
		return s.conditions(c.Conditions, 5000)
	case *command.Mock:
		return s.mock(c)
	case *command.Emulate:
		return s.emulate(c)
	case *command.Screenshot:
		return s.screenshot(c)
	case *command.Eval:
		s.add("await page.evaluate(%s)", js(c.JS))
	case *command.Fetch:
		request, _ := c.Request()
		s.add("await page.request.fetch(new URL(%s, page.url()).href, { method: %s, headers: %s, data: %s })", js(c.URL), js(request.Method), jsObject(request.Headers), js(c.Body))
	case *command.CookiesSet:
		s.add(`await context.addCookies([{ name: %s, value: %s, url: new URL("/", new URL(%s, page.url())).href, httpOnly: %v }])`, js(c.Name), js(c.Value), js(c.URL), c.HTTPOnly)
	case *command.CookiesClear:
		s.add("await context.clearCookies(%s)", map[bool]string{true: "{ name: " + js(c.Name) + " }"}[c.Name != ""])
	case *command.StorageSet:
		s.add("await page.evaluate(([key, value]) => %s.setItem(key, value), %s)", c.Storage(), jsList([]string{c.Key, c.Value}))
	case *command.StorageClear:
		s.add("await page.evaluate((key) => (key ? %[1]s.removeItem(key) : %[1]s.clear()), %[2]s)", c.Storage(), js(c.Key))
	case *command.State:
		if c.Scope != "" {
			return s.conditions(command.Conditions{Selector: []string{c.Scope}}, 5000)
		}
		s.add("await app.expectNoErrors()")
	default:
		return errNoEqual
	}
	return nil
}

func jsObject(values map[string]string) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, "["+js(name)+"]: "+js(values[name]))
	}
	return "{ " + strings.Join(pairs, ", ") + " }"
}

// --request looks back only to the last open or act.
func (s *spec) forgetResponses() {
	if len(s.body) > 0 {
		s.add("app.responses = []")
	}
}

// address leaves a path for Playwright's baseURL to complete.
func (s *spec) address(written string) (string, error) {
	if strings.HasPrefix(written, "/") || strings.HasPrefix(written, format.VariableStart) {
		return js(written), nil
	}
	address, err := actions.Runner{Dir: s.flow.dir}.ResolveURL(written)
	return js(address), err
}

func (s *spec) open(o *command.Open) error {
	var options []string
	for _, option := range [][2]string{{o.Device, `...devices[%s], defaultBrowserType: "chromium"`}, {o.Locale, "locale: %s"}, {o.Timezone, "timezoneId: %s"}} {
		if option[0] != "" {
			options = append(options, fmt.Sprintf(option[1], js(option[0])))
		}
	}
	if o.Auth != "" {
		options = append(options, fmt.Sprintf(`httpCredentials: /^(?<username>[^:]*):(?<password>.*)$/.exec(%s).groups`, js(o.Auth)))
	}
	if o.Profile != "" {
		options = append(options, "storageState: "+js(".agent-browser/profiles/"+o.Profile+".json"))
	}
	if len(s.body) > 0 && slices.ContainsFunc(options, func(option string) bool { return !slices.Contains(s.context, option) }) {
		return errors.New("a Playwright test has one context, so only the first open may set a device, locale, time zone or login")
	} else if len(s.body) == 0 {
		s.context = append(s.context, options...)
	}
	s.forgetResponses()
	if o.Width+o.Height > 0 {
		size := strings.TrimSuffix(strings.ReplaceAll(fmt.Sprintf(", width: %d, height: %d", o.Width, o.Height), ", width: 0", ""), ", height: 0")
		s.add("await page.setViewportSize({ ...page.viewportSize()%s })", size)
	}
	address, err := s.address(o.URL)
	s.add("await page.goto(%s)", address)
	s.add("await app.settle()")
	return err
}

func (s *spec) conditions(c command.Conditions, ownTimeout int) (err error) {
	poll := func(probe, matcher string, args ...any) {
		s.add("await expect.poll(async () => %s, { timeout: %d, intervals: [50] }).%s", probe, cmp.Or(s.timeout, ownTimeout), fmt.Sprintf(matcher, args...))
	}
	current := func(target state.Target) string {
		located, failure := locator(target, c.Attached, false)
		err = cmp.Or(err, failure)
		return located
	}
	parse := func(written string) state.Target {
		target, _ := state.ParseTarget(written) // checked when the flow was read
		return target
	}
	content := map[bool]string{false: "shownText(page)", true: `(await page.locator("body").textContent()).replace(/\s+/g, " ")`}[c.Attached]
	for _, wanted := range c.Text {
		poll(content, "toContain(%s)", js(text.Collapse(wanted)))
	}
	for _, unwanted := range c.NotText {
		poll(content, "not.toContain(%s)", js(text.Collapse(unwanted)))
	}
	for _, written := range c.Selector {
		poll(current(parse(written))+".count()", "toBeGreaterThan(0)")
	}
	for _, written := range c.NotSelector {
		poll(current(parse(written))+".count()", "toBe(0)")
	}
	for _, written := range c.Count {
		target, n, _ := command.SplitCount(written)
		poll(current(target)+".count()", "toBe(%d)", n)
	}
	for _, written := range c.Value {
		target, value, _, _ := state.CutTarget(written)
		poll("valueOf("+current(target)+")", "toContain(%s)", js(value))
	}
	for _, wanted := range c.URL {
		poll(`page.url() + " " + decodeURI(page.url())`, "toContain(%s)", js(wanted))
	}
	for _, written := range c.Request {
		pattern, _ := wait.ParseRequestPattern(written)
		poll(fmt.Sprintf("app.saw(%s, %s, %s)", js(pattern.Method), js(pattern.URL.String()), js(strings.TrimRight(pattern.Status, "x"))), "toBe(true)")
	}
	for _, expression := range c.JS {
		poll(fmt.Sprintf("page.evaluate(%s).catch(() => false)", js(expression)), "toBeTruthy()")
	}
	for _, simple := range []struct {
		wanted bool
		code   string
	}{{c.Load, `await page.waitForLoadState("load")`}, {c.Idle, `await page.waitForLoadState("networkidle")`}, {c.NoErrors, "await app.expectNoErrors()"}} {
		if simple.wanted {
			s.add("%s", simple.code)
		}
	}
	return err
}

func (s *spec) mock(m *command.Mock) error {
	if m.Clear && m.Pattern == "" {
		s.add("await context.unrouteAll()")
		return nil
	}
	pattern, err := wait.ParseRequestPattern(m.Pattern)
	if err != nil || m.List {
		return errNoEqual
	}
	urls := "new RegExp(" + js(pattern.URL.String()) + ")"
	if m.Clear {
		s.add("await context.unroute(%s)", urls)
		return nil
	}
	var handler []string
	if pattern.Method != "" {
		handler = append(handler, fmt.Sprintf("if (route.request().method() !== %s) return route.fallback()", js(pattern.Method)))
	}
	if m.Delay > 0 {
		handler = append(handler, fmt.Sprintf("await new Promise((done) => setTimeout(done, %d))", m.Delay))
	}
	const marked = "app.mocked.add(route.request());\n    "
	switch status := cmp.Or(m.Status, 200); {
	case m.Abort:
		handler = append(handler, marked+"await route.abort()")
	case m.File != "":
		handler = append(handler, fmt.Sprintf(marked+"await route.fulfill({ status: %d, path: %s })", status, js(s.path(m.File))))
	case m.Status != 0 || m.Body != "":
		handler = append(handler, fmt.Sprintf(marked+"await route.fulfill({ status: %d, contentType: %s, body: %s })", status, js(command.ContentType("", []byte(m.Body))), js(m.Body)))
	default:
		handler = append(handler, "await route.fallback()")
	}
	s.add("await context.route(%s, async (route) => {\n    %s;\n  })", urls, strings.Join(handler, ";\n    "))
	return nil
}

func (s *spec) emulate(e *command.Emulate) error {
	if e.Reset {
		return errors.New("Playwright cannot undo its clock; set each value back instead of --reset") //nolint:staticcheck // it begins with a name
	}
	if e.ColorScheme != "" {
		s.add("await page.emulateMedia({ colorScheme: %s })", js(e.ColorScheme))
	}
	if e.ReducedMotion != nil {
		s.add("await page.emulateMedia({ reducedMotion: %s })", js(map[bool]string{true: "reduce", false: "no-preference"}[*e.ReducedMotion]))
	}
	if e.Offline != nil {
		s.add("await context.setOffline(%v)", *e.Offline)
	}
	if place, _ := e.Place(); place != nil {
		s.add(`await context.grantPermissions(["geolocation"])`)
		s.add("await context.setGeolocation({ latitude: %v, longitude: %v })", place.Latitude, place.Longitude)
	}
	if headers, _ := e.Headers(); len(headers) > 0 {
		s.add("await context.route(`${new URL(page.url()).origin}/**`, (route) => route.fallback({ headers: { ...route.request().headers(), ...%s } }))", jsObject(headers))
	}
	if moment, err := e.Moment(time.Local); err == nil {
		s.add("await page.clock.setSystemTime(%s)", js(moment.Format(time.RFC3339)))
	}
	return nil
}

func (s *spec) screenshot(shot *command.Screenshot) (err error) {
	subject, options := "page", fmt.Sprintf("fullPage: %v", shot.FullPage)
	if shot.Target != "" {
		target, _ := state.ParseTarget(shot.Target)
		subject, err = locator(target, false, true)
		options = ""
	}
	switch {
	case shot.Annotate:
		return errors.New("refs cannot be drawn there")
	case shot.Baseline != "":
		s.add("await expect(%s).toHaveScreenshot(%s, { %s })", subject, js(filepath.Base(shot.Baseline)), options)
	case shot.Output != "":
		s.add("await %s.screenshot({ path: %s, %s })", subject, js(s.path(shot.Output)), options)
	default:
		s.add(`await test.info().attach("screenshot", { body: await %s.screenshot({ %s }), contentType: "image/png" })`, subject, options)
	}
	return err
}
