package session

import (
	"context"
	"errors"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser"
	"agent-browser/internal/browser/driver"
	"agent-browser/session/recent"
)

// openDialog is a dialog that has frozen its tab.
type openDialog struct {
	recent.Dialog
	handle driver.Dialog
}

func (d *openDialog) obstacle() error {
	return fault.New(fault.DialogOpen, "a %s dialog is open: %s", d.Type, text.Quote(d.Message)).
		WithHint("answer it with `agent-browser act dialog:accept` or `dialog:dismiss`")
}

// CheckNoDialog fails while a dialog has frozen the current tab.
func (s *Session) CheckNoDialog() (obstacle error) {
	s.read(func() {
		if s.current != nil && s.current.dialog != nil {
			obstacle = s.current.dialog.obstacle()
		}
	})
	return obstacle
}

func (s *Session) onDialog(handle driver.Dialog) {
	kind, message, defaultAnswer := handle.Content()
	answer := func(accept bool) {
		_ = fault.Catch(func() error { return handle.Answer(accept, nil) }) // it may have gone with its page
	}
	p, loaded := handle.Page()
	if !loaded {
		answer(false) // a popup cannot load until it is answered
		s.Note("a new tab opened a " + kind + " dialog before it loaded, which was dismissed: " + text.Quote(text.Clip(message, 300)))
		return
	}
	t := s.tabFor(p)
	dialog := recent.Dialog{Type: kind, Message: text.Clip(message, 500), Default: text.Clip(defaultAnswer, 200)}
	var accept bool
	s.update(func() {
		s.step.effect = true
		accept = dialog.Type == "alert" || dialog.Type == "beforeunload" && t.leaving
		if !accept {
			dialog.Open = true
			t.dialog = &openDialog{dialog, handle}
		} else if dialog.Type == "alert" {
			s.events.Alerts = recent.Append(s.events.Alerts, dialog)
		}
	})
	if accept {
		answer(true)
	}
}

// A person at a headed browser can answer too.
func (s *Session) onDialogClosed(handle driver.Dialog) {
	s.update(func() {
		for _, t := range s.tabs {
			if t.dialog != nil && t.dialog.handle == handle {
				t.dialog = nil
			}
		}
	})
}

// AnswerDialog answers the open dialog. A prompt gets the text, or its default when text is nil.
func (t *Tab) AnswerDialog(ctx context.Context, accept bool, answer *string) (*recent.Dialog, error) {
	var dialog *openDialog
	t.session.update(func() {
		dialog, t.dialog = t.dialog, nil
		if dialog != nil && dialog.Type == "beforeunload" && !accept {
			t.main().stopLoading()
		} else if dialog != nil && dialog.Type == "beforeunload" {
			t.main().requestedUntil = time.Now().Add(navigationStartLimit)
		}
	})
	if dialog == nil {
		return nil, fault.New(fault.NoDialog, "no dialog is open").WithHint("an alert is accepted for you; a dialog drawn in the page is clicked like anything else")
	}
	err := t.session.do(ctx, t.ended, func(context.Context) error { return dialog.handle.Answer(accept, answer) })
	if errors.Is(err, browser.ErrDocumentGone) {
		err = nil
	}
	return &dialog.Dialog, err
}
