package session

import (
	"context"
	"errors"
	"time"

	"github.com/mxschmitt/playwright-go"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
)

// Dialog is an alert, confirm, prompt or beforeunload.
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Default string `json:"default,omitempty"`
	Open    bool   `json:"open"`

	handle playwright.Dialog
}

func (d *Dialog) obstacle() error {
	return fault.New(fault.DialogOpen, "a %s dialog is open: %s", d.Type, text.Quote(d.Message)).
		WithHint("answer it with `agent-browser act dialog:accept` or `dialog:dismiss`")
}

func (s *Session) dialogObstacle() error {
	if s.current != nil && s.current.dialog != nil {
		return s.current.dialog.obstacle()
	}
	return nil
}

// onDialog has a goroutine of its own, so it may call the browser.
func (s *Session) onDialog(handle playwright.Dialog) {
	if handle.Page() == nil {
		_ = guard(handle.Dismiss) // a popup that has no page yet cannot load until it is answered
		s.Note("a new tab opened a " + handle.Type() + " dialog before it loaded, which was dismissed: " + text.Quote(text.Clip(handle.Message(), 300)))
		return
	}
	t := s.tabFor(handle.Page())
	dialog := Dialog{Type: handle.Type(), Message: text.Clip(handle.Message(), 500), Default: text.Clip(handle.DefaultValue(), 200)}
	var accept bool
	s.update(func() {
		s.step.effect = true
		accept = dialog.Type == "alert" || dialog.Type == "beforeunload" && t.leaving
		if !accept {
			dialog.Open, dialog.handle = true, handle
			t.dialog = &dialog
		} else if dialog.Type == "alert" {
			s.events.Alerts = appendBounded(s.events.Alerts, dialog)
		}
	})
	if accept {
		_ = guard(func() error { return handle.Accept() }) // it may have gone with its page
	}
}

// A person at a headed browser can answer too.
func (s *Session) onDialogClosed(handle playwright.Dialog) {
	s.update(func() {
		for _, t := range s.tabs {
			if t.dialog != nil && t.dialog.handle == handle {
				t.dialog = nil
			}
		}
	})
}

// AnswerDialog answers the open dialog. A prompt gets the text, or its default when text is nil.
func (t *Tab) AnswerDialog(ctx context.Context, accept bool, answer *string) (*Dialog, error) {
	var dialog *Dialog
	t.session.update(func() {
		dialog, t.dialog = t.dialog, nil
		if dialog != nil && dialog.Type == "beforeunload" && !accept {
			t.main().stopNavigating()
			t.main().loadingSince = 0
		} else if dialog != nil && dialog.Type == "beforeunload" {
			t.main().requestedUntil = time.Now().Add(navigationStartLimit)
		}
	})
	if dialog == nil {
		return nil, fault.New(fault.NoDialog, "no dialog is open").WithHint("an alert is accepted for you; a dialog drawn in the page is clicked like anything else")
	}
	if answer == nil {
		answer = new(dialog.handle.DefaultValue())
	}
	_, err := race(ctx, t.session, t.ended, func() (any, error) {
		if accept {
			return nil, dialog.handle.Accept(*answer)
		}
		return nil, dialog.handle.Dismiss()
	})
	if errors.Is(err, ErrDocumentGone) {
		err = nil
	}
	return dialog, err
}
