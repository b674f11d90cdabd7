package chromium

import (
	"slices"
	"strings"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/browser/cdp"
	"agent-browser/internal/source"
)

const mostStackFrames = 40

// The browser repeats in its log what the network events already say.
var repeatsNetwork = lazy.Regexp(`^Access to \S+ at .* has been blocked by CORS policy`)

type (
	// Logged is a console message, an exception, or something that the browser itself refused.
	Logged struct {
		Level, Text string
		// Script is the URL of the script that logged or threw it.
		Script string
		Thrown bool
		Frames []source.Frame
		// Args are what Text was made from. Describe writes them out more fully.
		Args []RemoteObject
	}
	// EarlierRequestFailed tells of a request from before we attached, of which only the browser's log knows.
	EarlierRequestFailed struct {
		ID, URL, Reason string
		IsFavicon       bool
	}
)

type protocolStack struct {
	CallFrames []struct {
		FunctionName, URL        string
		LineNumber, ColumnNumber int
	}
}

func (p protocolStack) frames() (frames []source.Frame) {
	for _, frame := range p.CallFrames[:min(len(p.CallFrames), mostStackFrames)] {
		frames = append(frames, source.Frame{Function: frame.FunctionName, File: frame.URL, Line: frame.LineNumber + 1, Column: frame.ColumnNumber + 1})
	}
	return frames
}

type exceptionDetails struct {
	Text, URL                string
	LineNumber, ColumnNumber int
	Exception                RemoteObject
	StackTrace               protocolStack
}

func (l Logged) with(args ...RemoteObject) Logged {
	l.Args, l.Text = args, format(args)
	// Where an error was made says more than where it was logged.
	for _, arg := range args {
		if arg.Subtype != "error" {
			continue
		}
		if _, frames := source.Split(arg.Description); len(frames) > 0 {
			l.Frames = frames
			break
		}
	}
	return l
}

func decodeException(params []byte) Logged {
	details := cdp.Decode[struct{ ExceptionDetails exceptionDetails }](params).ExceptionDetails
	logged := Logged{Level: "error", Thrown: true, Script: details.URL, Frames: details.StackTrace.frames()}
	if len(logged.Frames) == 0 && details.URL != "" {
		logged.Frames = []source.Frame{{File: details.URL, Line: details.LineNumber + 1, Column: details.ColumnNumber + 1}}
	}
	if details.Exception.Subtype != "error" {
		return logged.with(RemoteObject{Description: details.Text}, details.Exception)
	}
	return logged.with(details.Exception)
}

func decodeConsoleCall(params []byte) Event {
	e := cdp.Decode[struct {
		Type       string
		Args       []RemoteObject
		StackTrace protocolStack
	}](params)
	logged := Logged{Level: "log"}
	if frames := e.StackTrace.CallFrames; len(frames) > 0 {
		logged.Script = frames[0].URL
	}
	switch e.Type {
	case "endGroup", "clear":
		return nil
	case "error", "assert":
		logged.Level, logged.Frames = "error", e.StackTrace.frames()
	case "warning", "info", "debug":
		logged.Level = e.Type
	}
	if e.Type == "assert" {
		e.Args = slices.Insert(e.Args, 0, RemoteObject{Description: "Assertion failed:"})
	}
	return logged.with(e.Args...)
}

// decodeLogEntry takes what the browser itself refused, such as a script under a CSP or with the wrong type.
func decodeLogEntry(params []byte, isReplay bool) Event {
	entry := cdp.Decode[struct {
		Entry struct {
			Source, Level, Text, URL, NetworkRequestID string
			StackTrace                                 protocolStack
		}
	}](params).Entry
	switch {
	case entry.Source == "network" && entry.NetworkRequestID != "" && isReplay:
		return EarlierRequestFailed{entry.NetworkRequestID, entry.URL, strings.TrimPrefix(entry.Text, "Failed to load resource: "), isFavicon(entry.URL)}
	case entry.Source == "network" || entry.Source == "worker" || entry.Level == "verbose" || repeatsNetwork().MatchString(entry.Text):
		return nil
	case entry.Source == "security" && strings.HasPrefix(entry.Text, "Blocked script execution in "):
		// A frame that may not run scripts says this of our timers and listeners too, so the agent tells of the app's own.
		return nil
	}
	return Logged{Level: entry.Level, Frames: entry.StackTrace.frames()}.with(RemoteObject{Description: entry.Text})
}
