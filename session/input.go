package session

import (
	"context"
	"errors"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/browser"
)

// input sends trusted input. A dialog that it opens, or a tab that it closes, shows that it arrived.
func (t *Tab) input(ctx context.Context, send func(context.Context) error) error {
	var obstacle error
	if t.session.read(func() { obstacle = t.blocked() }); obstacle != nil {
		return obstacle
	}
	err := t.session.do(ctx, t.blocked, send)
	if fault.Is(err, fault.DialogOpen) || errors.Is(err, browser.ErrDocumentGone) {
		return nil
	}
	return err
}

// Resize sets the viewport of this tab and of those that open later.
func (t *Tab) Resize(ctx context.Context, width, height int) error {
	return t.session.do(ctx, t.blocked, func(context.Context) error { return t.page.Resize(width, height) })
}
