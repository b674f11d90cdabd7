package session

import (
	"context"
	"encoding/json"
	"errors"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/chromium"
	"agent-browser/internal/browser/guest"
)

// Evaluate runs statements or an expression in the page's own world, and awaits a promise that results.
func (t *Tab) Evaluate(ctx context.Context, script string) (chromium.Value, error) {
	return race(ctx, t.session, t.blockedIn(t.target), func(ctx context.Context) (chromium.Value, error) { return t.target.Evaluate(ctx, script) })
}

// OnlyReads says whether a script is sure to change nothing.
func (t *Tab) OnlyReads(ctx context.Context, script string) bool {
	reads, _ := race(ctx, t.session, t.blockedIn(t.target), func(ctx context.Context) (bool, error) { return t.target.OnlyReads(ctx, script), nil })
	return reads
}

// Raw sends the tab a command that the user wrote.
func (t *Tab) Raw(ctx context.Context, method string, params map[string]any) (json.RawMessage, error) {
	result, err := race(ctx, t.session, t.ended, func(ctx context.Context) (json.RawMessage, error) {
		if refusal := guest.CheckCommand(method); refusal != nil && t.session.Browser.Guest() != nil {
			return nil, refusal
		}
		return t.target.Raw(ctx, method, params)
	})
	if _, known := errors.AsType[*fault.Error](err); err != nil && !known && ctx.Err() == nil {
		return nil, fault.New(fault.ScriptFailed, "%s", browser.FirstLine(err.Error())).WithHint("check the method's name and parameters in the DevTools protocol")
	}
	return result, err
}

// StartProfiler samples the tab until stop, which must be called.
func (t *Tab) StartProfiler(ctx context.Context) (stop func(context.Context) (chromium.Profile, error), err error) {
	profiler, err := race(ctx, t.session, t.blocked, t.target.StartProfiler)
	return func(ctx context.Context) (chromium.Profile, error) {
		return race(ctx, t.session, t.blocked, profiler.Stop())
	}, err
}
