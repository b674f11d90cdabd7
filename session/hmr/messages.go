package hmr

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/page"
)

var position = lazy.Regexp(`(:\d+)+$`)

// message has the fields of all the dev servers.
type message struct {
	// Next.js called the type "action" before version 16.
	Type, Action, Event string
	// Errors is Next's, and Data that of webpack-dev-server and Rsbuild.
	Errors []buildError
	Data   json.RawMessage
	// Err and Updates are Vite's.
	Err *struct {
		Message, ID, Frame string
		Loc                struct {
			File         string
			Line, Column int
		}
	}
	Updates []update
	// Diagnostics is Parcel's.
	Diagnostics struct {
		ANSI []struct{ Message, Codeframe string }
	}
}

type update struct{ AcceptedPath string }

// buildError is sent as text, or as an object with the text in parts.
type buildError string

func (e *buildError) UnmarshalJSON(data []byte) error {
	var parts struct{ ModuleName, Loc, Message string }
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(e))
	}
	*e = buildError(strings.TrimSpace(strings.TrimSpace(parts.ModuleName+" "+parts.Loc) + "\n" + parts.Message))
	return nil
}

// failure gives the first error, or nil.
func (m message) failure() *page.BuildError {
	var rsbuild struct{ Text []buildError }
	if m.Type == "errors" && json.Unmarshal(m.Data, &m.Errors) != nil && json.Unmarshal(m.Data, &rsbuild) == nil {
		m.Errors = rsbuild.Text
	}
	switch {
	case len(m.Errors) > 0:
		return &page.BuildError{Message: string(m.Errors[0])}
	case len(m.Diagnostics.ANSI) > 0:
		return &page.BuildError{Message: m.Diagnostics.ANSI[0].Message + "\n" + m.Diagnostics.ANSI[0].Codeframe}
	case m.Err == nil:
		return nil
	}
	id, _, _ := strings.Cut(m.Err.ID, "?")
	file := cmp.Or(m.Err.Loc.File, id)
	if strings.HasSuffix(id, "/"+file) {
		file = id
	}
	if file, _, _ = strings.Cut(file, "?"); m.Err.Loc.Line > 0 {
		file = fmt.Sprintf("%s:%d:%d", file, m.Err.Loc.Line, m.Err.Loc.Column)
	}
	return &page.BuildError{Message: m.Err.Message, File: file, Frame: m.Err.Frame}
}

// Hear takes one of the socket's messages.
func (s *Server) Hear(content string) {
	var m message
	_ = json.Unmarshal([]byte(content), &m) // anything else tells of no build
	now := time.Now()
	switch kind := m.Type + m.Action + m.Event; kind {
	case "building", "invalid":
		s.Building, s.Spoke, s.Began = true, now, now
	case "sync":
		if s.Building = false; len(m.Errors) > 0 {
			s.setFailure(m.failure(), now)
		}
	case "turbopack-message", "serverComponentChanges", "serverOnlyChanges", "reloadPage":
		s.Spoke, s.Delivered = now, now
	case "built", "update", "full-reload", "reload", "ok", "still-ok", "warnings", "static-changed", "error", "errors", "customangular:component-update":
		if !s.staysBroken(m) {
			s.setFailure(m.failure(), now)
		}
		if s.Building, s.Spoke, s.Delivered, s.DeliveredBefore = false, now, now, s.Delivered; kind == "full-reload" {
			s.Reloaded = now
		}
	}
}

func (s *Server) setFailure(failure *page.BuildError, now time.Time) {
	if s.Failure != nil && failure == nil {
		s.Recovered = now
	} else if s.Failure == nil && failure != nil {
		s.FailedAt = now
	}
	s.Failure = failure
}

// staysBroken knows Vite's update of some other file than the one that failed. Vite's own overlay goes away with it.
func (s *Server) staysBroken(m message) bool {
	if s.Kind != Vite || s.Failure == nil || len(m.Updates) == 0 {
		return false
	}
	file := position().ReplaceAllString(s.Failure.File, "")
	info, err := os.Stat(file)
	return err == nil && info.ModTime().Before(s.FailedAt) && !slices.ContainsFunc(m.Updates, func(u update) bool {
		accepted, _, _ := strings.Cut(u.AcceptedPath, "?")
		return strings.HasSuffix(file, strings.TrimPrefix(accepted, "/@fs"))
	})
}
