package environment

import (
	"cmp"
	"context"
	"strings"

	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/flow/export"
	"agent-browser/internal/page"
)

const plainText = "text/plain"

// Clipboard reads or sets the session's clipboard.
type Clipboard struct {
	Text         *string `arg:"" optional:"" placeholder:"TEXT" json:"text,omitempty" help:"Set it to this."`
	command.Size `replay:"-"`
	command.Common
}

type clipboard struct {
	Content string   `json:"text"`
	Types   []string `json:"types"`
	WasSet  bool     `json:"-"`
}

func (c *clipboard) Text() string {
	switch {
	case c.WasSet:
		return "the clipboard holds " + text.Count(text.Length(c.Content), "character")
	case len(c.Types) == 0:
		return "the clipboard is empty"
	}
	return cmp.Or(text.Lines(c.Content), text.OneLine("the clipboard holds no text, only "+strings.Join(c.Types, ", ")))
}

// Run implements the command.
func (b *Clipboard) Run(_ context.Context, c *command.Call) (*clipboard, error) {
	browser := c.Session().Browser
	if b.Text == nil {
		c.OnlyRead()
	} else {
		browser.SetClipboard(page.Clipboard{{Type: plainText, Text: *b.Text}})
	}
	result := &clipboard{Types: []string{}, WasSet: b.Text != nil}
	for _, format := range browser.Clipboard() {
		if format.Text+format.Base64 != "" {
			result.Types = append(result.Types, format.Type)
		}
		if format.Type == plainText {
			result.Content = format.Text
		}
	}
	return result, nil
}

// Export implements export.Line.
func (b *Clipboard) Export(s *export.Spec) error {
	if b.Text == nil {
		return export.ErrNoEqual
	}
	s.Add(`await context.grantPermissions(["clipboard-read", "clipboard-write"])`)
	s.Add("await page.evaluate((text) => navigator.clipboard.writeText(text), %s)", export.JS(*b.Text))
	return nil
}
