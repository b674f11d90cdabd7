// Package direct holds the commands that go past the page as a person uses it: scripts, HTTP requests, raw protocol calls, traces and videos.
package direct

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"agent-browser/actions"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/chromium"
	"agent-browser/internal/command"
	"agent-browser/internal/flow/export"
	"agent-browser/session"
)

// Eval runs JavaScript in the page.
type Eval struct {
	JS           string `arg:"" placeholder:"JS" json:"js" help:"An expression or statements; a promise is awaited."`
	command.Size `replay:"-"`
	command.Common
}

// Check finds bad usage.
func (e *Eval) Check() error { return command.Required(strings.TrimSpace(e.JS), "eval needs a script") }

// value is a result that came from the page or the browser.
type value struct {
	// Value is the JSON, or for what JSON cannot hold, the text.
	Value json.RawMessage `json:"value"`
}

// Text prints a string as it is, and anything else as JSON.
func (v *value) Text() string {
	printed := string(v.Value)
	_ = json.Unmarshal(v.Value, &printed) // only a string changes it
	return text.Lines(printed)
}

// Duration implements command.Lasting.
func (*Eval) Duration(timeout time.Duration) time.Duration { return actions.StepDuration(timeout) }

// Run implements the command.
func (e *Eval) Run(ctx context.Context, c *command.Call) (*value, error) {
	var result chromium.Value
	var thrown *chromium.ScriptError
	var answered, onlyReads bool
	changed, err := c.Runner().Change(ctx, "eval", func(step context.Context, tab *session.Tab) (_ bool, err error) {
		onlyReads = tab.OnlyReads(step, e.JS)
		result, err = tab.Evaluate(step, e.JS)
		if answered = err == nil; errors.As(err, &thrown) || errors.Is(err, browser.ErrDocumentGone) {
			err = nil
		}
		return onlyReads, err
	})
	if err != nil {
		return nil, err
	}
	switch tab, _ := c.Session().Current(); {
	case thrown != nil:
		return nil, fault.New(fault.ScriptFailed, "%s", thrown.Description).WithHint("fix the script; it runs in the page, as in the console")
	case !answered && tab != nil && tab.Location().Dialog != nil:
		return nil, fault.New(fault.DialogOpen, "the script opened a dialog, so it has no result yet").WithHint("answer it with `agent-browser act dialog:accept` or `dialog:dismiss`")
	case !answered:
		result.Text = "(the page navigated before the script gave a result)"
	}
	if onlyReads && !changed {
		c.OnlyRead()
	}
	if result.JSON == nil {
		result.JSON = command.Encode(result.Text)
	}
	return &value{result.JSON}, nil
}

// Export implements export.Line.
func (e *Eval) Export(s *export.Spec) error {
	s.Call("eval", export.JS(e.JS))
	return nil
}
