package command

import (
	"context"
	"encoding/base64"
	"path/filepath"
	"strings"
	"time"

	"agent-browser/internal/files"
	"agent-browser/internal/home"
	"agent-browser/session"
)

const screenshotLimit = 15 * time.Second

// Screenshot takes a picture of the page.
type Screenshot struct {
	Output   string `short:"o" placeholder:"FILE" json:"output,omitempty" help:"Write a .png or .jpg file."`
	FullPage bool   `json:"fullPage,omitempty" help:"The whole page, not just the viewport."`
	Common
}

type picture struct {
	Base64 string   `json:"base64,omitempty"`
	Files  []string `json:"files,omitempty"`
}

func (picture) neverCut() {}

func (p picture) Text() string { return p.Base64 + strings.Join(p.Files, "\n") }

// Run implements Command.
func (s *Screenshot) Run(ctx context.Context, c *Call) (Result, error) {
	ctx, cancel := c.deadline(ctx, screenshotLimit)
	defer cancel()
	tab, err := c.view().Current()
	if err != nil {
		return nil, err
	}
	extension := strings.ToLower(filepath.Ext(s.Output))
	image, err := tab.Screenshot(ctx, session.Shot{FullPage: s.FullPage, JPEG: extension == ".jpg" || extension == ".jpeg", Quality: c.Settings.Screenshot.Quality})
	if err != nil {
		return nil, err
	}
	if s.Output == "" {
		return picture{Base64: base64.StdEncoding.EncodeToString(image)}, nil
	}
	path := home.Resolve(c.Dir, s.Output)
	if err := files.Write(path, image); err != nil {
		return nil, err
	}
	return picture{Files: []string{path}}, nil
}
