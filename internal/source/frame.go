// Package source turns a browser's stack trace into the few frames of the app's own source.
package source

import (
	"fmt"
	"strconv"
	"strings"

	"agent-browser/internal/base/lazy"
)

// Frame is a place in a script. Lines and columns count from 1, and are 0 where only the file is sure.
type Frame struct {
	Function string `json:"function,omitempty"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`
}

func (f Frame) String() string {
	place := strings.TrimSuffix(strings.TrimSuffix(fmt.Sprintf("%s:%d:%d", f.File, f.Line, f.Column), ":0"), ":0")
	if f.Function == "" {
		return "at " + place
	}
	return fmt.Sprintf("at %s (%s)", f.Function, place)
}

const mostFrames = 40

var (
	frameLine = lazy.Regexp(`^\s+at (?:async )?(?:(.*?) \((.+):(\d+):(\d+)\)|(.+):(\d+):(\d+))$`)
	otherLine = lazy.Regexp(`^\s{2,}at \S`)
)

// Split parts an error's description into its message and its frames.
func Split(description string) (message string, frames []Frame) {
	var kept []string
	for line := range strings.SplitSeq(description, "\n") {
		if !otherLine().MatchString(line) {
			kept = append(kept, line)
			continue
		}
		parts := frameLine().FindStringSubmatch(line)
		if parts == nil || len(frames) == mostFrames {
			continue
		}
		frame := Frame{Function: parts[1], File: parts[2] + parts[5]}
		frame.Line, _ = strconv.Atoi(parts[3] + parts[6])
		frame.Column, _ = strconv.Atoi(parts[4] + parts[7])
		frames = append(frames, frame)
	}
	return strings.TrimSpace(strings.Join(kept, "\n")), frames
}
