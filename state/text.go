package state

import (
	"context"
	"errors"
	"strings"

	"agent-browser/internal/browser"
	"agent-browser/internal/page"
	"agent-browser/session"
)

// Text is the visible text of the current tab, frames included, or of one element.
func (v *View) Text(ctx context.Context, scope *Match, includeHidden bool) (page.Text, error) {
	if scope != nil {
		return textIn(ctx, scope.Document, scope.ID, includeHidden, "")
	}
	return v.TextUpTo(ctx, "", includeHidden)
}

// TextUpTo is the tab's text, which may end soon after the first place that holds wanted.
func (v *View) TextUpTo(ctx context.Context, wanted string, includeHidden bool) (page.Text, error) {
	top, err := v.Session.Top(ctx)
	if err != nil {
		return page.Text{}, err
	}
	return textIn(ctx, top, 0, includeHidden, wanted)
}

func textIn(ctx context.Context, document *session.Document, id int, includeHidden bool, enough string) (page.Text, error) {
	all, err := document.Text(ctx, id, includeHidden, enough)
	if err != nil {
		return all, err
	}
	for _, frame := range all.Frames {
		var inner page.Text
		child, err := document.Child(ctx, frame)
		if err == nil {
			inner, err = textIn(ctx, child, 0, includeHidden, enough)
		}
		if err != nil && !errors.Is(err, browser.ErrDocumentGone) {
			return all, err
		}
		all.Text, all.Recased = strings.TrimSpace(all.Text+"\n"+inner.Text), strings.TrimSpace(all.Recased+" "+inner.Recased)
	}
	return all, nil
}
