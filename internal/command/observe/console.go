package observe

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/source"
	"agent-browser/session/journal"
)

const mostStacks = 20

var levels = []string{"debug", "log", "info", "warning", "error"}

// Console lists the session's console messages.
type Console struct {
	Level string `placeholder:"LEVEL" json:"level,omitempty" help:"At least this: debug, log, info, warning or error."`
	Text  string `placeholder:"TEXT" json:"text,omitempty" help:"Only messages that contain this."`
	URL   string `placeholder:"TEXT" json:"url,omitempty" help:"Only messages from a script whose URL contains this."`
	Recent
	command.Size
	command.Common
}

// Check finds bad usage.
func (l *Console) Check() error {
	if l.Level == "warn" {
		l.Level = "warning"
	}
	return command.OneOf("--level", l.Level, levels...)
}

type loggedMessage struct {
	journal.Message
	Count int `json:"count"`
}

type consoleLog struct {
	Messages []loggedMessage `json:"messages"`
	Note     string          `json:"note,omitempty"`
}

func (l *consoleLog) Text() string {
	var lines []string
	for _, message := range l.Messages {
		line := "[" + message.Level + "] " + text.OneLine(message.Text)
		if message.Count > 1 {
			line += fmt.Sprintf(" (%d times)", message.Count)
		}
		lines = append(lines, line)
		for _, frame := range message.Frames {
			lines = append(lines, "    "+text.OneLine(frame.String()))
		}
	}
	if len(lines) == 0 {
		lines = []string{"no messages"}
	}
	return strings.TrimSpace(l.Note + "\n" + strings.Join(lines, "\n"))
}

// Run implements the command.
func (l *Console) Run(ctx context.Context, c *command.Call) (*consoleLog, error) {
	c.Session().AwaitEvidence(ctx)
	var all []journal.Message
	var dropped int
	c.Session().Journal(func(j *journal.Journal) { all, dropped = j.Messages.Copy(), j.Messages.Dropped })
	var kept []loggedMessage
	for _, message := range all {
		switch last := len(kept) - 1; {
		case slices.Index(levels, message.Level) < slices.Index(levels, l.Level) || !strings.Contains(message.Text, l.Text) || !strings.Contains(message.Source, l.URL):
		case last >= 0 && kept[last].Text == message.Text && kept[last].Level == message.Level:
			kept[last].Count++
		default:
			kept = append(kept, loggedMessage{message, 1})
		}
	}
	log := &consoleLog{}
	log.Messages, log.Note = newest(kept, l.Last, l.Full, dropped)
	var stacks []*[]source.Frame
	for i := range slices.Backward(log.Messages) {
		if frames := &log.Messages[i].Frames; len(*frames) > 0 && len(stacks) < mostStacks {
			stacks = append(stacks, frames)
		} else {
			*frames = nil
		}
	}
	c.Session().SourceFrames(ctx, stacks...)
	return log, nil
}
