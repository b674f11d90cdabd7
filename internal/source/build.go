package source

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
)

const (
	messageLines = 3
	// A code frame keeps this many lines on each side of the faulty one.
	linesAround = 2
)

var (
	codeLine     = lazy.Regexp(`^\s*(>?)\s*(\d*)\s*[|│·](.*)|^\s*:?\s*\^[\^~]*\s*$`)
	underline    = lazy.Regexp(`^[\s>|│·:]*[\^~─┬▲]`)
	placeInError = lazy.Regexp(`(?m)((?:[A-Za-z]:|\.{0,2})[\\/]?[\w@.~+][\w@.~+\[\]()\\/-]*\.\w+)(?:(?::| \(?)(\d+)(?::(\d+))?(?:-\d+)?\)?|\?\S*|:|$)`)
	frameBorder  = lazy.Regexp("^\\s*(,-\\[|`--|[─╭╰╯╷╵]+(\\[|$|\\s*$))|^\\s+at ")
	afterMessage = lazy.Regexp(`(?m)^\s*(Import traces?\b|Caused by:|Stack Trace|Click outside|\(The stacktrace appears)|\s\(The stacktrace appears`)
	boilerplate  = lazy.Regexp(`^(?:[\s×x]\s|[\s×╰─▶🚨]|ERROR in |File:|Error:|\[PARSE_ERROR\]|Module build failed( \(from .*\))?:?|Transform failed with .*|https?://\S+$)+`)
)

// ExplainBuild parts what a dev server says of a failed build into its message, its place and the code around that.
func (r *Resolver) ExplainBuild(said page.BuildError) *page.BuildError {
	whole := text.WithoutColours(said.Message)
	if end := afterMessage().FindStringIndex(whole); end != nil && end[0] > 0 {
		whole = whole[:end[0]]
	}
	var prose, code []string
	for line := range strings.SplitSeq(whole, "\n") {
		if codeLine().MatchString(line) {
			code = append(code, line)
		} else if line = r.withoutPlace(line); line != "" && len(prose) < messageLines && (code == nil || prose == nil) && !slices.Contains(prose, line) {
			prose = append(prose, line)
		}
	}
	if said.Frame != "" {
		code = strings.Split(text.WithoutColours(said.Frame), "\n")
	}
	code = slices.DeleteFunc(code, func(line string) bool {
		return strings.Trim(line, " |│╰─\r") == "" || !codeLine().MatchString(line)
	})
	place, marked := r.placeIn(said.File+"\n"+whole), markedLine(code)
	if marked >= 0 {
		place = r.confirm(place, code[marked])
		code = code[max(0, marked-linesAround):]
	}
	return &page.BuildError{
		Message: cmp.Or(strings.Join(prose, " "), "the build failed"), File: strings.TrimPrefix(place.String(), "at "),
		Frame: dedent(code[:min(len(code), 2*linesAround+2)]),
	}
}

// withoutPlace leaves what a line says besides where the error is.
func (r *Resolver) withoutPlace(line string) string {
	if frameBorder().MatchString(line) {
		return ""
	}
	line = boilerplate().ReplaceAllString(line, "")
	if at := placeInError().FindStringIndex(line); at != nil && at[0] == 0 {
		line = strings.TrimLeft(line[at[1]:], ": ")
	}
	if r.Root != "" {
		line = strings.ReplaceAll(line, r.Root+"/", "")
	}
	return strings.TrimSpace(line)
}

// placeIn finds the first of the app's files that a text names, with a line if the text gives one for that file.
func (r *Resolver) placeIn(said string) (place Frame) {
	for _, match := range placeInError().FindAllStringSubmatch(said, -1) {
		if libraryPath().MatchString(match[1]) || !strings.ContainsAny(match[1], `/\`) && match[2] == "" {
			continue
		}
		file := r.shorten(strings.TrimPrefix(strings.ReplaceAll(match[1], `\`, "/"), "./"), "")
		if place.File == "" {
			place.File = file
		}
		if place.Line == 0 && path.Base(file) == path.Base(place.File) {
			place.Line, _ = strconv.Atoi(match[2])
			place.Column, _ = strconv.Atoi(match[3])
		}
	}
	return place
}

// markedLine is the index of the line that a code frame points at, or -1.
func markedLine(code []string) int {
	for i, line := range code {
		parts := codeLine().FindStringSubmatch(line)
		if parts != nil && parts[2] != "" && (parts[1] != "" || i+1 < len(code) && underline().MatchString(code[i+1])) {
			return i
		}
	}
	return -1
}

// confirm moves a place to the line that its code frame marks, if the file has that text there.
// Tools give the start of the file, or a line within a script block, where they know no better.
func (r *Resolver) confirm(place Frame, marked string) Frame {
	parts := codeLine().FindStringSubmatch(marked)
	number, _ := strconv.Atoi(parts[2])
	original, _ := r.readOwn(place.File)
	switch shown := strings.TrimSpace(parts[3]); {
	case number == place.Line && place.Column == 1:
		place.Column = 0
	case number == place.Line:
	case shown != "" && strings.Contains(lineAt(original, number), shown):
		place.Line, place.Column = number, 0
	case place.Line == 1:
		place.Line, place.Column = 0, 0
	}
	return place
}

func dedent(lines []string) string {
	for len(lines) > 0 && !slices.ContainsFunc(lines, func(line string) bool { return !strings.HasPrefix(line, " ") }) {
		for i := range lines {
			lines[i] = lines[i][1:]
		}
	}
	return strings.Join(lines, "\n")
}
