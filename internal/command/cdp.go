package command

import (
	"cmp"
	"context"
	"encoding/json"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
)

var protocolMethod = lazy.Regexp(`^[A-Z]\w+\.\w+$`)

// CDP makes one raw DevTools protocol call on the current tab.
type CDP struct {
	Method string `arg:"" placeholder:"METHOD" json:"method" help:"Such as Performance.getMetrics."`
	Params string `arg:"" optional:"" placeholder:"JSON" json:"params,omitempty" help:"Its parameters."`
	Size
	Common

	params map[string]any
}

// Check implements the dispatcher's check of usage.
func (p *CDP) Check() error {
	if !protocolMethod().MatchString(p.Method) {
		return usage("%s is not a protocol method", text.Quote(text.Clip(p.Method, 60))).WithHint("as in Performance.getMetrics")
	}
	if err := json.Unmarshal([]byte(cmp.Or(p.Params, "{}")), &p.params); err != nil {
		return usage("the parameters are not a JSON object: %v", err).WithHint(`as in '{"expression": "1 + 1"}'`)
	}
	return nil
}

// Run implements Command.
func (p *CDP) Run(ctx context.Context, c *Call) (Result, error) {
	ctx, cancel := c.deadline(ctx, callLimit)
	defer cancel()
	tab, err := c.view().Current()
	if err != nil {
		return nil, err
	}
	result, err := tab.CDP(ctx, p.Method, p.params)
	if err != nil {
		return nil, err
	}
	c.view().RememberCookies(ctx)
	encoded := encode(cmp.Or(&result, &map[string]any{}))
	return c.maskedValue(string(encoded), encoded), nil
}
