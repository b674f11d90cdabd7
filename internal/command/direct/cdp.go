package direct

import (
	"cmp"
	"context"
	"encoding/json"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
)

var protocolMethod = lazy.Regexp(`^[A-Z]\w+\.\w+$`)

// CDP makes one raw DevTools protocol call on the current tab.
type CDP struct {
	Method string `arg:"" placeholder:"METHOD" json:"method" help:"Such as Performance.getMetrics."`
	Params string `arg:"" optional:"" placeholder:"JSON" json:"params,omitempty" help:"Its parameters."`
	command.Size
	command.Common

	params map[string]any
}

// Check finds bad usage.
func (p *CDP) Check() error {
	if !protocolMethod().MatchString(p.Method) {
		return command.Usage("%s is not a protocol method", text.Quote(text.Clip(p.Method, 60))).WithHint("as in Performance.getMetrics")
	}
	if err := json.Unmarshal([]byte(cmp.Or(p.Params, "{}")), &p.params); err != nil {
		return command.Usage("the parameters are not a JSON object: %v", err).WithHint(`as in '{"expression": "1 + 1"}'`)
	}
	return nil
}

// Run implements the command.
func (p *CDP) Run(ctx context.Context, c *command.Call) (*value, error) {
	tab, err := c.Session().Current()
	if err != nil {
		return nil, err
	}
	result, err := tab.Raw(ctx, p.Method, p.params)
	if err != nil {
		return nil, err
	}
	return &value{result}, nil
}
