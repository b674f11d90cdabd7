package driver

import "github.com/mxschmitt/playwright-go"

// Dialog is an alert, confirm, prompt or beforeunload. Two values for one dialog are equal.
type Dialog struct {
	context *Context
	dialog  playwright.Dialog
}

// Page is the dialog's tab. A popup that has not loaded has none yet.
func (d Dialog) Page() (Page, bool) { return Page{d.context, d.dialog.Page()}, d.dialog.Page() != nil }

// Content is what the dialog shows.
func (d Dialog) Content() (kind, message, defaultAnswer string) {
	return d.dialog.Type(), d.dialog.Message(), d.dialog.DefaultValue()
}

// Answer closes the dialog. A prompt gets the text, or its default when text is nil.
func (d Dialog) Answer(accept bool, text *string) error {
	switch {
	case !accept:
		return d.dialog.Dismiss()
	case text == nil:
		return d.dialog.Accept(d.dialog.DefaultValue())
	}
	return d.dialog.Accept(*text)
}
