package session

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
	"agent-browser/internal/source"
	"agent-browser/session/journal"
)

const (
	loggedFields = 60
	// The browser keeps every logged object for us until it is told to let go.
	releaseEvery = 2000
	mostLookups  = 100
)

var (
	formatDirective = lazy.Regexp(`%[sdifoOc%]`)
	// The browser repeats in its log what the network events already say.
	repeatsNetwork = lazy.Regexp(`^Access to \S+ at .* has been blocked by CORS policy`)
)

type protocolStack struct {
	CallFrames []struct {
		FunctionName, URL        string
		LineNumber, ColumnNumber int
	}
}

func (p protocolStack) frames() (frames []source.Frame) {
	for _, frame := range p.CallFrames[:min(len(p.CallFrames), 40)] {
		frames = append(frames, source.Frame{Function: frame.FunctionName, File: frame.URL, Line: frame.LineNumber + 1, Column: frame.ColumnNumber + 1})
	}
	return frames
}

type remoteObject struct {
	Type, Subtype, Description, ObjectID, UnserializableValue string
	Value                                                     json.RawMessage
	Preview                                                   *struct {
		Overflow   bool
		Properties []struct{ Name, Type, Value string }
	}
	// inspected is the object written out in full.
	inspected string
}

type exceptionDetails struct {
	Text, URL                string
	LineNumber, ColumnNumber int
	Exception                remoteObject
	StackTrace               protocolStack
}

// String is the value as the console would print it, without a stack.
func (o remoteObject) String() string {
	var plain string
	switch {
	case o.inspected != "":
		return o.inspected
	case o.Type == "string" && json.Unmarshal(o.Value, &plain) == nil:
		message, _ := source.Split(plain)
		if strings.Contains(plain, "\n") {
			return message
		}
		return plain
	case o.Subtype == "error":
		message, _ := source.Split(o.Description)
		return message
	case o.Type == "object" && o.Preview != nil && (o.Subtype == "" || o.Subtype == "array"):
		return o.preview()
	case o.Description != "":
		return firstLine(o.Description)
	case o.Type == "undefined":
		return o.Type
	}
	return string(o.Value)
}

func (o remoteObject) preview() string {
	var fields []string
	for _, property := range o.Preview.Properties {
		value := property.Value
		switch property.Type {
		case "string":
			value = text.Quote(value)
		case "object":
			if value != "null" {
				value = "{…}"
			}
		}
		if o.Subtype != "array" {
			value = property.Name + ": " + value
		}
		fields = append(fields, value)
	}
	if o.Preview.Overflow {
		fields = append(fields, "…")
	}
	if o.Subtype == "array" {
		return "[" + strings.Join(fields, ", ") + "]"
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

// format joins a console call's arguments, filling in a leading format string.
func format(args []remoteObject) string {
	if len(args) == 0 {
		return ""
	}
	first, rest := args[0].String(), args[1:]
	if args[0].Type == "string" && len(rest) > 0 {
		first = formatDirective().ReplaceAllStringFunc(first, func(directive string) string {
			if directive == "%%" || len(rest) == 0 {
				return strings.Replace(directive, "%%", "%", 1)
			}
			value := rest[0].String()
			if rest = rest[1:]; directive == "%c" {
				return ""
			}
			return value
		})
	}
	parts := []string{first}
	for _, arg := range rest {
		parts = append(parts, arg.String())
	}
	return text.Clip(strings.TrimSpace(strings.Join(parts, " ")), journal.LongestText)
}

func (l *link) onConsoleEvent(method string, params object) {
	switch method {
	case "Runtime.consoleAPICalled":
		l.onConsoleCall(params)
	case "Runtime.exceptionThrown":
		details := decode[exceptionDetails](params["exceptionDetails"])
		frames := details.StackTrace.frames()
		if len(frames) == 0 && details.URL != "" {
			frames = []source.Frame{{File: details.URL, Line: details.LineNumber + 1, Column: details.ColumnNumber + 1}}
		}
		args := []remoteObject{details.Exception}
		if details.Exception.Subtype != "error" {
			args = slices.Insert(args, 0, remoteObject{Description: details.Text})
		}
		l.log(&journal.Message{Level: "error", Thrown: true, Frames: frames, Source: details.URL}, args)
	case "Log.entryAdded":
		l.onBrowserLog(params)
	}
}

func (l *link) onConsoleCall(params object) {
	event := decode[struct {
		Type       string
		Args       []remoteObject
		StackTrace protocolStack
	}](params)
	message := &journal.Message{Level: "log"}
	if frames := event.StackTrace.CallFrames; len(frames) > 0 {
		message.Source = frames[0].URL
	}
	switch event.Type {
	case "endGroup", "clear":
		return
	case "error", "assert":
		message.Level, message.Frames = "error", event.StackTrace.frames()
	case "warning", "info", "debug":
		message.Level = event.Type
	}
	if event.Type == "assert" {
		event.Args = slices.Insert(event.Args, 0, remoteObject{Description: "Assertion failed:"})
	}
	l.log(message, event.Args)
}

// onBrowserLog takes what the browser itself refused, such as a script under a CSP or with the wrong type.
func (l *link) onBrowserLog(params object) {
	entry := decode[struct {
		Source, Level, Text, URL, NetworkRequestID string
		StackTrace                                 protocolStack
	}](params["entry"])
	switch {
	case entry.Source == "network" && entry.NetworkRequestID != "" && !l.tab.ready:
		// The log is replayed to us, so it tells of a popup's first requests.
		f := l.track(entry.NetworkRequestID, &journal.Request{Method: "GET", URL: entry.URL, Failure: strings.TrimPrefix(entry.Text, "Failed to load resource: ")})
		f.quiet = strings.HasSuffix(entry.URL, "/favicon.ico")
		f.report()
		f.end()
	case entry.Source == "network" || entry.Source == "worker" || entry.Level == "verbose" || repeatsNetwork().MatchString(entry.Text):
	default:
		l.log(&journal.Message{Level: entry.Level, Frames: entry.StackTrace.frames()}, []remoteObject{{Description: entry.Text}})
	}
}

func (l *link) log(message *journal.Message, args []remoteObject) {
	t, s := l.tab, l.tab.session
	message.Stamp, message.Text = t.stamp(), format(args)
	// Where an error was made says more than where it was logged.
	for _, arg := range args {
		if _, frames := source.Split(arg.Description); arg.Subtype == "error" && len(frames) > 0 {
			message.Frames = frames
			break
		}
	}
	sampled := s.journal.AddMessage(message)
	if t.messages++; t.messages%releaseEvery == 0 {
		go func() { _, _ = l.send("Runtime.releaseObjectGroup", object{"objectGroup": "console"}) }()
	}
	needsReading := func(arg remoteObject) bool {
		return arg.ObjectID != "" && arg.Type == "object" && (sampled || s.lookups < mostLookups && strings.Contains(arg.String(), "…"))
	}
	if message.Level == "error" && !sampled || !slices.ContainsFunc(args, needsReading) {
		return
	}
	s.lookUp(func(ctx context.Context) func() {
		for i, arg := range args {
			if arg.ObjectID != "" && arg.Type == "object" {
				// The preview stands where the object is gone.
				written, _ := l.inspect(ctx, arg.ObjectID, loggedFields)
				if arg.Subtype != "error" || strings.Contains(written.Text, " (cause: ") {
					args[i].inspected = written.Text
				}
			}
		}
		return func() { message.Text = format(args) }
	})
}

func (l *link) inspect(ctx context.Context, objectID string, fields int) (page.Inspected, error) {
	reply, err := l.callBrowser(ctx, "Runtime.callFunctionOn", object{
		"objectId": objectID, "functionDeclaration": page.InspectFunction(), "arguments": []object{{"value": fields}}, "returnByValue": true, "silent": true,
	})
	return decode[struct{ Value page.Inspected }](reply["result"]).Value, err
}
