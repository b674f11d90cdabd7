package loop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agent-browser/internal/flow/export"
	"agent-browser/internal/target"
	"agent-browser/wait"
)

// export writes conditions that were checked when the flow was read.
func (w *Conditions) export(s *export.Spec) (err error) {
	var properties []string
	list := func(key string, values []string, write func(string) string) {
		var items []string
		for _, value := range values {
			items = append(items, write(value))
		}
		if len(items) > 0 {
			properties = append(properties, key+": ["+strings.Join(items, ", ")+"]")
		}
	}
	written := func(wanted target.Target) string {
		expression, failure := export.Target(wanted)
		err = cmp.Or(err, failure)
		return expression
	}
	selector := func(value string) string {
		wanted, _ := target.Parse(value)
		return written(wanted)
	}
	list("text", w.Text, export.JS)
	list("notText", w.NotText, export.JS)
	list("selector", w.Selector, selector)
	list("notSelector", w.NotSelector, selector)
	list("url", w.URL, export.JS)
	list("value", w.Value, func(value string) string {
		wanted, held, _, _ := target.Cut(value)
		return fmt.Sprintf("[%s, %s]", written(wanted), export.JS(held))
	})
	list("count", w.Count, func(value string) string {
		wanted, n, _ := splitCount(value)
		return fmt.Sprintf("[%s, %d]", written(wanted), n)
	})
	list("request", w.Request, func(value string) string {
		pattern, _ := wait.ParseRequestPattern(value)
		return fmt.Sprintf("{ method: %s, url: %s, status: %s }", export.JS(pattern.Method), export.JS(pattern.URL.String()), export.JS(strings.TrimRight(pattern.Status, "x")))
	})
	scripts := w.JS
	if w.Load {
		scripts = slices.Concat(scripts, []string{wait.LoadedScript})
	}
	list("js", scripts, export.JS)
	for _, flag := range []struct {
		key   string
		isSet bool
	}{{"idle", w.Idle}, {"noErrors", w.NoErrors}, {"attached", w.Attached}} {
		if flag.isSet {
			properties = append(properties, flag.key+": true")
		}
	}
	s.Call("expect", "{ "+strings.Join(properties, ", ")+" }")
	return err
}
