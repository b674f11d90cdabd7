package command

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/session"
)

const callLimit = 30 * time.Second

// Eval runs JavaScript in the page.
type Eval struct {
	JS   string `arg:"" placeholder:"JS" json:"js" help:"An expression or statements; a promise is awaited."`
	Size `replay:"-"`
	Common
}

// Check implements the dispatcher's check of usage.
func (e *Eval) Check() error { return required(strings.TrimSpace(e.JS), "eval needs a script") }

// value is a result that came from the page or the browser.
type value struct {
	// Value is the JSON, or for what JSON cannot hold, the text.
	Value json.RawMessage `json:"value"`
	text  string
}

func (v value) Text() string { return v.text }

func (c *Call) maskedValue(shown string, encoded json.RawMessage) value {
	shown = c.masker().Text(shown)
	if encoded = []byte(c.masker().Text(string(encoded))); !json.Valid(encoded) {
		encoded = encode(shown)
	}
	return value{encoded, text.Lines(shown)}
}

// Run implements Command.
func (e *Eval) Run(ctx context.Context, c *Call) (Result, error) {
	var result session.Value
	var thrown *session.ScriptError
	var answered bool
	changed, err := c.runner().Change(ctx, "eval", func(step context.Context, tab *session.Tab) (err error) {
		result, err = tab.Evaluate(step, e.JS)
		if answered = err == nil; errors.As(err, &thrown) || errors.Is(err, session.ErrDocumentGone) {
			return nil
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	c.view().RememberCookies(ctx)
	switch tab, _ := c.view().Current(); {
	case thrown != nil:
		return nil, fault.New(fault.ScriptFailed, "%s", c.masker().Text(thrown.Description)).WithHint("mend the script; it runs in the page, as in the console")
	case !answered && tab != nil && tab.Location().Dialog != nil:
		return nil, fault.New(fault.DialogOpen, "the script opened a dialog, so it has no result yet").WithHint("answer it with `agent-browser act dialog:accept` or `dialog:dismiss`")
	case !answered:
		result.Text = "(the page navigated before the script gave a result)"
	}
	if changed {
		c.record(e)
	}
	return c.maskedValue(result.Text, result.JSON), nil
}
