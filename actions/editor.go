package actions

import (
	"errors"
	"strings"

	"agent-browser/internal/page"
	"agent-browser/session"
)

// An editor draws only the lines near its viewport, and this many always fit.
const linesAlwaysDrawn = 20

// replaceInEditor replaces all that the focused editor holds.
func (st *step) replaceInEditor(tab *session.Tab, document *session.Document, field page.Field, value string) error {
	// An editor learns of a selection from an event, which may come after the next key. Taking the focus has made one too.
	if err := document.NextFrame(st.ctx); err != nil {
		return err
	}
	if err := tab.Press(st.ctx, "ControlOrMeta+a"); err != nil {
		return err
	}
	if err := document.NextFrame(st.ctx); err != nil {
		return err
	}
	if field.Kind == page.CodeEditor && value != "" {
		// Typed text would have its brackets closed and its lines indented.
		if taken, err := document.Paste(st.ctx, field.ID, value); taken || err != nil {
			return err
		}
		return tab.InsertText(st.ctx, value)
	}
	// Text does not replace a selection that ends in a table or an image.
	if field.Value != "" && value != "" {
		if err := tab.Press(st.ctx, "Backspace"); err != nil {
			return err
		}
	}
	return st.typeOver(tab, field, value)
}

// readWholeEditor asks an editor for its text where what it draws is not what was typed, since it may wrap lines and leave some out.
func (st *step) readWholeEditor(document *session.Document, now *page.Field, wanted string) error {
	isLong := now.Kind == page.Editor && strings.Count(wanted, "\n") > linesAlwaysDrawn
	if now.Value == wanted || !now.Focused || now.Kind != page.CodeEditor && !isLong {
		return nil
	}
	return st.input(nil, false, func(tab *session.Tab) error {
		if err := tab.Press(st.ctx, "ControlOrMeta+a"); err != nil {
			return err
		}
		copied, err := document.Copy(st.ctx, now.ID)
		if copied != nil {
			now.Value = strings.ReplaceAll(*copied, "\r\n", "\n")
		}
		return errors.Join(err, tab.Press(st.ctx, "ArrowRight"))
	})
}
