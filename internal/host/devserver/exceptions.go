package devserver

import (
	"strconv"
	"strings"
	"time"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/internal/source"
)

const (
	mostExceptions = 200
	// A message may have this many lines before its stack.
	longestPreamble = 8
)

var (
	// These are exceptions with or without a stack. Only a symbol, a time or a level may stand before them.
	plainException = lazy.Regexp(`^ ?(?:[^\w\s"'{]+ ?|[\dT:./,Z-]+ |\[[^\]]*\] |(?:ERROR|error):? )*((?:[\w.]+\.)?\w*(?:Error|Exception)(?: \[\w+\])?: .*|(?:http: )?panic(?: serving \S+)?: .*|PHP Fatal error: .*)`)
	stackLine      = lazy.Regexp(`^\s+at \S.*(:\d+|\)|ignore-listed frames)( \{)?$`)
	namesException = lazy.Regexp(`(Error|Exception)\b`)
	pythonFrame    = lazy.Regexp(`^\s+File "(.+)", line (\d+), in (\S+)`)
	serverLibrary  = lazy.Regexp(`node_modules|^node:|site-packages|dist-packages|/lib/python|^<|/\.next/`)
	// Dev servers repeat the browser's errors, which the report has already.
	fromBrowser = lazy.Regexp(`\[browser\]|\[vite\] \(client\)`)
)

// Exception is one that a server logged.
type Exception struct {
	Message string
	// Frame is the innermost in the server's own code, if there is one.
	Frame *source.Frame
	At    time.Time
}

// exceptionReader finds the exceptions of Node, Python, Go, PHP and Java in a log, line by line.
type exceptionReader struct {
	found []*Exception
	// open is the latest candidate. It is among found once it is sure, and its stack may go on.
	open   *Exception
	isSure bool
	// preamble counts the lines since it began that were no frames.
	preamble int
	// traceback is Python's, whose message comes last.
	traceback *Exception
}

func (r *exceptionReader) read(line string, now time.Time) {
	switch {
	case line == "":
	case r.traceback != nil:
		r.readTraceback(line)
	case strings.HasSuffix(line, "Traceback (most recent call last):"):
		r.traceback, r.open = &Exception{At: now}, nil
	case fromBrowser().MatchString(line):
		r.open = nil
	case stackLine().MatchString(line):
		r.readFrame(line)
	case plainException().MatchString(line):
		r.open, r.isSure, r.preamble = &Exception{Message: plainException().FindStringSubmatch(line)[1], At: now}, true, 0
		r.add(r.open)
	case namesException().MatchString(line) && !strings.HasPrefix(line, "  "):
		r.open, r.isSure, r.preamble = &Exception{Message: strings.TrimSpace(line), At: now}, false, 0
	default:
		if r.preamble++; r.preamble > longestPreamble {
			r.open = nil
		}
	}
}

func (r *exceptionReader) readFrame(line string) {
	if r.open == nil {
		return
	}
	if !r.isSure {
		r.isSure = true
		r.add(r.open)
	}
	r.preamble = longestPreamble
	if _, frames := source.Split(strings.TrimSuffix(line, " {")); r.open.Frame == nil && len(frames) == 1 && !serverLibrary().MatchString(frames[0].File) {
		r.open.Frame = &frames[0]
	}
}

func (r *exceptionReader) readTraceback(line string) {
	if frame := pythonFrame().FindStringSubmatch(line); frame != nil && !serverLibrary().MatchString(frame[1]) {
		number, _ := strconv.Atoi(frame[2])
		r.traceback.Frame = &source.Frame{Function: frame[3], File: frame[1], Line: number}
	} else if !strings.HasPrefix(line, " ") {
		r.traceback.Message = line
		r.add(r.traceback)
		r.traceback = nil
	}
}

func (r *exceptionReader) add(e *Exception) {
	e.Message = text.Clip(e.Message, longestLine)
	r.found = append(r.found[max(0, len(r.found)-mostExceptions+1):], e)
}
