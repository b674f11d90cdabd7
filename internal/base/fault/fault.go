// Package fault gives every failure a stable code, its evidence and a next step.
package fault

import (
	"context"
	"errors"
	"fmt"
	"syscall"
)

// Code names a kind of failure. Codes are part of the contract with users.
type Code string

// The codes. Meanings lists them all.
const (
	Usage            Code = "usage"
	LimitExceeded    Code = "limit_exceeded"
	NotFound         Code = "not_found"
	Ambiguous        Code = "ambiguous"
	StaleRef         Code = "stale_ref"
	NotVisible       Code = "not_visible"
	Disabled         Code = "disabled"
	Covered          Code = "covered"
	Moving           Code = "moving"
	ClickLost        Code = "click_lost"
	WrongElement     Code = "wrong_element"
	ValueRefused     Code = "value_refused"
	DialogOpen       Code = "dialog_open"
	NoDialog         Code = "no_dialog"
	NavigationFailed Code = "navigation_failed"
	Timeout          Code = "timeout"
	PageErrors       Code = "page_errors"
	OldCode          Code = "old_code"
	PageUnresponsive Code = "page_unresponsive"
	ServerFailed     Code = "server_failed"
	Unsupported      Code = "unsupported"
	NotAuthorized    Code = "not_authorized"
	ScriptFailed     Code = "script_failed"
	RequestFailed    Code = "request_failed"
	ImageDiffers     Code = "image_differs"
	AuditFailed      Code = "audit_failed"
	TestFailed       Code = "test_failed"
	NeverRan         Code = "never_ran"
	PagesFailed      Code = "pages_failed"
	NotVerified      Code = "not_verified"
	FileError        Code = "file_error"
	Cancelled        Code = "cancelled"
	NoSession        Code = "no_session"
	SessionLost      Code = "session_lost"
	NotInstalled     Code = "not_installed"
	BrowserFailed    Code = "browser_failed"
	DaemonFailed     Code = "daemon_failed"
)

// The exit statuses.
const (
	ExitFailed = 1
	ExitUsage  = 2
	ExitBroken = 3
)

// Meaning is a code's exit status and its line in the reference.
type Meaning struct {
	Code Code
	Exit int
	Text string
}

// Meanings lists every code.
var Meanings = []Meaning{
	{NotFound, ExitFailed, "Nothing matches the target, option or name."},
	{Ambiguous, ExitFailed, "Several elements match; they are listed."},
	{StaleRef, ExitFailed, "The ref no longer means what you were shown."},
	{NotVisible, ExitFailed, "The target is hidden, or no scrolling reaches it."},
	{Disabled, ExitFailed, "The target is disabled or read-only."},
	{Covered, ExitFailed, "Something else is over the target; it is named."},
	{Moving, ExitFailed, "The target never stopped moving."},
	{ClickLost, ExitFailed, "The page moved or redrew the target between press and release."},
	{WrongElement, ExitFailed, "The action does not apply to that kind of element."},
	{ValueRefused, ExitFailed, "The field does not hold what was asked for."},
	{DialogOpen, ExitFailed, "A dialog must be answered first."},
	{NoDialog, ExitFailed, "There is no dialog to answer."},
	{NavigationFailed, ExitFailed, "The page could not be loaded."},
	{Timeout, ExitFailed, "A condition or a navigation ran out of time."},
	{PageErrors, ExitFailed, "The page had errors, and they were not allowed."},
	{OldCode, ExitFailed, "The page still runs code from before your edit."},
	{PageUnresponsive, ExitFailed, "A script kept the page busy past the deadline, and was stopped."},
	{ServerFailed, ExitFailed, "The dev server did not start, has exited, or its port was already in use."},
	{Unsupported, ExitFailed, "That cannot be done here, as in an attached browser or without git."},
	{ScriptFailed, ExitFailed, "A script threw, or the browser refused a CDP call."},
	{RequestFailed, ExitFailed, "A fetch got no response or, in a flow, a 4xx or 5xx."},
	{ImageDiffers, ExitFailed, "The screenshot differs from its baseline."},
	{AuditFailed, ExitFailed, "An audit has findings."},
	{TestFailed, ExitFailed, "A flow failed, or none was found; or doctor found a fault."},
	{NeverRan, ExitFailed, "Some changed lines have not run in a browser."},
	{PagesFailed, ExitFailed, "A crawl found problems."},
	{NotVerified, ExitFailed, "A flow failed, a page has problems, or changed lines never ran."},
	{FileError, ExitFailed, "A file could not be read or written."},
	{Cancelled, ExitFailed, "The command was interrupted."},
	{Usage, ExitUsage, "A mistake in the command, found before anything was done."},
	{LimitExceeded, ExitUsage, "The input is past a stated limit."},
	{NoSession, ExitBroken, "No session has that name."},
	{SessionLost, ExitBroken, "The session ended without being closed; the message says how."},
	{NotInstalled, ExitBroken, "Node, the driver, a browser or axe-core is missing."},
	{NotAuthorized, ExitBroken, "The extension is not authorized, or a crawl needs --force."},
	{BrowserFailed, ExitBroken, "The browser could not be started, reached or driven."},
	{DaemonFailed, ExitBroken, "The daemon could not be started or reached."},
}

// Exit is the process's exit status for the code.
func (c Code) Exit() int {
	for _, meaning := range Meanings {
		if meaning.Code == c {
			return meaning.Exit
		}
	}
	return ExitBroken
}

// Error is a failure as the user is told of it.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Details are further lines of evidence.
	Details []string `json:"details,omitempty"`
	Hint    string   `json:"hint"`
}

func (e *Error) Error() string { return e.Message }

// New makes an Error.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// WithHint says what to do next.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// WithDetails adds lines of evidence.
func (e *Error) WithDetails(lines ...string) *Error {
	e.Details = append(e.Details, lines...)
	return e
}

// Is says whether err has the code.
func Is(err error, code Code) bool {
	known, ok := errors.AsType[*Error](err)
	return ok && known.Code == code
}

// File explains a failure to read or write, such as File(err, "save the screenshot").
func File(err error, doing string) *Error {
	hint := "check the path and its permissions"
	switch {
	case errors.Is(err, syscall.ENOSPC):
		hint = "the disk is full: free some space and retry"
	case errors.Is(err, syscall.EROFS):
		hint = "that file system is read-only: choose a place that can be written"
	}
	return New(FileError, "cannot %s: %v", doing, err).WithHint("%s", hint)
}

// From gives any error a code. It returns nil for nil.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok || err == nil {
		return known
	}
	switch {
	case errors.Is(err, context.Canceled):
		return New(Cancelled, "the command was interrupted").WithHint("run `agent-browser state` to see how far it got")
	case errors.Is(err, context.DeadlineExceeded):
		return New(Timeout, "the command ran out of time").WithHint("allow more with --timeout MS")
	}
	return New(BrowserFailed, "%v", err).WithHint("retry; if it fails again, run `agent-browser restart`")
}
