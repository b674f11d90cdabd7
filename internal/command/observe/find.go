// Package observe holds the commands that look closer at a page and its logs, and change nothing.
package observe

import (
	"context"
	"strings"

	"agent-browser/internal/command"
	"agent-browser/internal/report"
)

// Find searches the whole page.
type Find struct {
	Text string `arg:"" optional:"" placeholder:"TEXT" json:"text,omitempty" help:"Part of a name, a value or a text, in any case."`
	Role string `placeholder:"ROLE" json:"role,omitempty" help:"Only lines with this role."`
	command.Size
	command.Common
}

// Check finds bad usage.
func (f *Find) Check() error {
	return command.Required(strings.TrimSpace(f.Text+f.Role), "find needs a text or --role")
}

// Run implements the command.
func (f *Find) Run(ctx context.Context, c *command.Call) (*report.Finding, error) {
	return report.Find(ctx, c.View(), f.Text, strings.ToLower(f.Role), c.Report)
}
