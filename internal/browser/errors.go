package browser

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
)

var (
	// ErrDocumentGone means that the document left, or is about to, before it answered.
	ErrDocumentGone = errors.New("the page navigated or closed")
	// ErrNoAnswer means that the page did not answer before the deadline.
	ErrNoAnswer = errors.New("the page did not answer")
	// ErrClosed means that the tab, the browser or the driver has gone. An event will soon say which.
	ErrClosed = errors.New("target closed")
)

// GuestRefusal starts the text of every command that a guest may not give.
const GuestRefusal = "not supported in an attached browser"

// Translate is the one place that recognises Playwright's and Chromium's failures by their words.
func Translate(err error) error {
	if _, known := errors.AsType[*fault.Error](err); err == nil || known {
		return err
	}
	message := err.Error()
	holds := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
	}
	switch {
	case holds("Cannot find context", "uniqueContextId not found", "context was destroyed", "Inspected target navigated", "Promise was collected",
		"No frame for given id", "No frame with given id", "No session with given id", "Not attached to an active page"):
		return ErrDocumentGone
	case holds("target closed", "Connection closed", "could not send message", "Target crashed", "Page crashed", "has been closed", "Detached while handling command", "Debugger is not attached", "Cannot access a chrome-extension://",
		"Session with given id not found"):
		return fmt.Errorf("%w: %s", ErrClosed, FirstLine(message))
	case holds(GuestRefusal):
		_, refused, _ := strings.Cut(message, GuestRefusal)
		return fault.New(fault.Unsupported, "%s", FirstLine(GuestRefusal+refused)).WithHint("for that, use a session that launches its own browser")
	case holds("Unknown key"):
		return fault.New(fault.Usage, "%s", FirstLine(message)).WithHint("name keys as in Enter, ArrowDown or Control+a")
	}
	return err
}

// IsGone says whether a call failed only because its target went away.
func IsGone(err error) bool {
	err = Translate(err)
	return errors.Is(err, ErrDocumentGone) || errors.Is(err, ErrClosed)
}

// FirstLine shortens a message of Playwright's or Chromium's.
func FirstLine(message string) string {
	line, _, _ := strings.Cut(message, "\n")
	return text.Clip(strings.TrimPrefix(line, "playwright: "), 400)
}

// Lost is the failure of a session whose browser has gone.
func Lost(reason string) error {
	return fault.New(fault.SessionLost, "%s", reason).WithHint("start again with `agent-browser open URL`")
}

// Unresponsive is the failure of a browser whose process runs but answers nothing.
func Unresponsive() error {
	return fault.New(fault.BrowserFailed, "the browser does not answer: its process may be suspended, or the machine overloaded").
		WithHint("retry when it runs again, as nothing was lost; or end it with `agent-browser close --all`")
}
