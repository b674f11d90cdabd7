package observe

import (
	"context"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
)

// Logs prints the output of the session's dev server.
type Logs struct {
	Text string `placeholder:"TEXT" json:"text,omitempty" help:"Only lines that contain this."`
	Recent
	command.Size
	command.Common
}

type serverLog struct {
	Lines []string `json:"lines"`
	Note  string   `json:"note,omitempty"`
}

func (l *serverLog) Text() string {
	return strings.TrimSpace(l.Note + "\n" + command.ListOr("no output", l.Lines, text.Lines))
}

// Run implements the command.
func (l *Logs) Run(_ context.Context, c *command.Call) (*serverLog, error) {
	server := c.Slot.LastServer()
	if server == nil {
		return nil, fault.New(fault.NotFound, "this session started no dev server, so it has no output").WithHint("start one with `agent-browser open URL --serve CMD`")
	}
	lines, dropped := server.Lines()
	log := &serverLog{}
	log.Lines, log.Note = newest(slices.DeleteFunc(lines, func(line string) bool { return line == "" || !strings.Contains(line, l.Text) }), l.Last, l.Full, dropped)
	return log, nil
}
