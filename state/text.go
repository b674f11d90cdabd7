package state

import (
	"context"
	"errors"
	"strings"

	"agent-browser/internal/page"
	"agent-browser/session"
)

// Text is the visible text of the current tab, frames included, or of one element.
func (v *View) Text(ctx context.Context, scope *Match, includeHidden bool) (page.Text, error) {
	if scope != nil {
		return textIn(ctx, scope.Document, scope.ID, includeHidden)
	}
	top, err := v.Top(ctx)
	if err != nil {
		return page.Text{}, err
	}
	return textIn(ctx, top, 0, includeHidden)
}

func textIn(ctx context.Context, document *session.Document, id int, includeHidden bool) (page.Text, error) {
	all, err := document.Text(ctx, id, includeHidden)
	if err != nil {
		return all, err
	}
	for _, frame := range all.Frames {
		var inner page.Text
		child, err := document.Child(ctx, frame)
		if err == nil {
			inner, err = textIn(ctx, child, 0, includeHidden)
		}
		if err != nil && !errors.Is(err, session.ErrDocumentGone) {
			return all, err
		}
		all.Text, all.Recased = strings.TrimSpace(all.Text+"\n"+inner.Text), strings.TrimSpace(all.Recased+" "+inner.Recased)
	}
	return all, nil
}
