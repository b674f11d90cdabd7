package command

import (
	"cmp"
	"fmt"
	"path/filepath"

	"agent-browser/internal/base/files"
	"agent-browser/internal/base/text"
	"agent-browser/internal/config"
	"agent-browser/internal/report"
)

const keptOutputs = 50

// Cut stands in for a result that is over the budget.
type Cut struct {
	Truncated bool   `json:"truncated"`
	Start     string `json:"start"`
	File      string `json:"file,omitempty"`
	rest      string
}

// Text is the start, and where the rest is.
func (c Cut) Text() string { return c.Start + "\n… " + c.rest }

// bound moves a long reply to a private file in a runtime folder, and leaves its start. A result with a method KeepsToBudget shortens itself.
func bound(reply Reply, session string, size Size, settings config.Settings, runtimeDir string) Reply {
	if _, keepsToBudget := reply.Result.(interface{ KeepsToBudget() }); keepsToBudget {
		return reply
	}
	maxChars := size.budget(settings)
	whole, extension, asJSON := reply.Text, ".txt", reply.JSON != nil
	if asJSON {
		whole, extension = string(reply.JSON), ".json"
	}
	length := text.Length(whole)
	if length < maxChars {
		return reply
	}
	path, failure := files.WriteDated(filepath.Join(runtimeDir, "output"), extension, []byte(whole+"\n"), keptOutputs)
	short := Cut{Truncated: true, File: path, rest: fmt.Sprintf("%d characters in all, in %s", length, path)}
	if failure != nil {
		short.rest = fmt.Sprintf("%d characters in all; see them with --full (%v)", length, failure)
	}
	room := max(maxChars-text.Length(short.rest)-10, 0)
	if asJSON {
		room /= 3 // leaves room for escapes
	}
	short.Start = text.Head(whole, room)
	shortened := assemble(session, short, reply.Failure, asJSON)
	shortened.Result, shortened.Warning = reply.Result, reply.Warning
	return shortened
}

func (s Size) budget(settings config.Settings) int {
	if s.Full {
		return report.Unlimited
	}
	return cmp.Or(s.MaxChars, settings.MaxChars)
}
