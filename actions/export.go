package actions

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"agent-browser/internal/base/home"
	"agent-browser/internal/flow/export"
	"agent-browser/internal/target"
	"agent-browser/session/input"
)

// exporter writes one action into a Playwright spec.
type exporter func(*export.Spec, Action) error

// Export writes the action into a Playwright spec, or says why it cannot.
func (a Action) Export(s *export.Spec) error {
	if a.export == nil {
		return export.ErrNoEqual
	}
	return a.export(s, a)
}

// statement exports an action as one statement, in which $target and $value stand for its own.
func statement(template string) exporter {
	return func(s *export.Spec, a Action) (err error) {
		located := ""
		if len(a.Targets) > 0 {
			located, err = export.Awaited(a.Targets[0], false)
		}
		s.Add("%s", strings.NewReplacer("$target", located, "$value", export.JS(*cmp.Or(a.Value, new("")))).Replace(template))
		return err
	}
}

func exportClick(s *export.Spec, a Action) error {
	var options []string
	if a.Name == "rightclick" {
		options = append(options, `button: "right"`)
	}
	if len(a.Words) > 0 {
		options = append(options, "modifiers: "+export.List(a.Words))
	}
	method, written := strings.TrimPrefix(a.Name, "right"), ""
	if len(options) > 0 {
		written = "{ " + strings.Join(options, ", ") + " }"
	}
	point := a.Targets[0].Point
	taps := s.HasTouch && a.Name == "click" && len(options) == 0
	switch {
	case taps && point == nil:
		return statement("await $target.tap()")(s, a)
	case taps:
		s.Add("await page.touchscreen.tap(%v, %v)", point.X, point.Y)
		return nil
	case point == nil:
		return statement("await $target."+method+"("+written+")")(s, a)
	case len(a.Words) > 0:
		return export.ErrNoEqual
	}
	s.Add("await page.mouse.%s(%s)", method, strings.TrimSuffix(fmt.Sprintf("%v, %v, %s", point.X, point.Y, written), ", "))
	return nil
}

func exportMove(s *export.Spec, to target.Target) error {
	if to.Point != nil {
		s.Add("await page.mouse.move(%v, %v, { steps: 10 })", to.Point.X, to.Point.Y)
		return nil
	}
	return statement("await $target.hover({ force: true })")(s, Action{Targets: []target.Target{to}})
}

func exportHover(s *export.Spec, a Action) error {
	if a.Targets[0].Point != nil {
		return exportMove(s, a.Targets[0])
	}
	return statement("await $target.hover()")(s, a)
}

var errNoFinger = errors.New("Playwright can tap, but cannot hold or swipe") //nolint:staticcheck // it begins with a name

func exportHold(s *export.Spec, a Action) error {
	if s.HasTouch {
		return errNoFinger
	}
	err := exportHover(s, a)
	s.Add("await page.mouse.down()")
	s.Add("await page.waitForTimeout(%d)", a.extra.Milliseconds())
	s.Add("await page.mouse.up()")
	return err
}

func exportPress(s *export.Spec, a Action) error {
	if strings.ContainsFunc(*a.Value, input.IsBeyondASCII) {
		return export.ErrNoEqual
	}
	s.Add("await page.keyboard.press(%s)", export.JS(input.Shifted(*a.Value)))
	return nil
}

func exportDrag(s *export.Spec, a Action) error {
	if s.HasTouch {
		return errNoFinger
	}
	if a.Targets[0].Point == nil && a.Targets[1].Point == nil && a.extra == 0 {
		from, badFrom := export.Awaited(a.Targets[0], false)
		to, badTo := export.Awaited(a.Targets[1], false)
		s.Add("await %s.dragTo(%s, { steps: 10 })", from, to)
		return cmp.Or(badFrom, badTo)
	}
	badFrom := exportMove(s, a.Targets[0])
	s.Add("await page.mouse.down()")
	if a.extra > 0 {
		s.Add("await page.waitForTimeout(%d)", a.extra.Milliseconds())
	}
	badTo := exportMove(s, a.Targets[1])
	s.Add("await page.mouse.up()")
	return cmp.Or(badFrom, badTo)
}

func exportScroll(s *export.Spec, a Action) (err error) {
	if len(a.Words) == 0 {
		return statement("await $target.scrollIntoViewIfNeeded()")(s, a)
	}
	if len(a.Targets) > 0 {
		err = statement("await $target.hover()")(s, a)
	}
	const mostOfAScreen = "576"
	distance := decimal(append(a.Words[1:], mostOfAScreen)[0])
	s.Add("await page.mouse.wheel(%s)", fmt.Sprintf(map[string]string{"up": "0, -%d", "down": "0, %d", "left": "-%d, 0", "right": "%d, 0"}[a.Words[0]], distance))
	return err
}

func exportUpload(s *export.Spec, a Action) error {
	located, err := export.Awaited(a.Targets[0], true)
	paths := home.ResolveList(s.FlowDir, *a.Value)
	for i := range paths {
		paths[i] = s.Path(paths[i])
	}
	s.Add("await upload(page, %s, %s)", located, export.List(paths))
	return err
}

func exportNavigate(s *export.Spec, a Action) error { return s.Goto(*a.Value) }

func exportResize(s *export.Spec, a Action) error {
	s.Add("await page.setViewportSize({ width: %d, height: %d })", decimal(a.Words[0]), decimal(a.Words[1]))
	return nil
}

func exportWait(s *export.Spec, a Action) error {
	if len(a.Targets) > 0 {
		return statement("await $target.first().waitFor()")(s, a)
	}
	s.Add("await page.waitForTimeout(%d)", decimal(a.Words[0]))
	return nil
}

// Playwright must know the answer before the dialog opens.
func exportDialog(s *export.Spec, a Action) error {
	if a.Value != nil {
		s.AnswerDialog(export.JS(*a.Value))
	} else {
		s.AnswerDialog(strconv.FormatBool(a.Words[0] == "accept"))
	}
	return nil
}

// A leading zero would make an octal number of the word as it was written.
func decimal(word string) int {
	n, _ := strconv.Atoi(word)
	return n
}
