package observe

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/picture"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/flow/export"
	"agent-browser/internal/page"
	"agent-browser/internal/report"
	"agent-browser/internal/target"
)

const mostTiles = 10

// Screenshot takes a picture of the page.
type Screenshot struct {
	Output         string `short:"o" placeholder:"FILE" json:"output,omitempty" replay:"-" help:"Write a .png or .jpg file."`
	Save           bool   `json:"save,omitempty" replay:"-" help:"Write a timestamped file, split into tiles if over 2,000 px. With no file, the image is printed as very long base64."`
	FullPage       bool   `json:"fullPage,omitempty" help:"The whole page, not just the viewport."`
	Target         string `placeholder:"TARGET" json:"target,omitempty" help:"Only this element."`
	Annotate       bool   `json:"annotate,omitempty" help:"Draw the refs and the last click on it."`
	Baseline       string `placeholder:"FILE" json:"baseline,omitempty" help:"Compare with this PNG; a difference fails, and a diff image is saved."`
	UpdateBaseline bool   `json:"updateBaseline,omitempty" replay:"-" help:"Save this screenshot as the baseline."`
	Reveal         bool   `json:"reveal,omitempty" replay:"-" help:"Leave secret fields uncovered."`
	command.Common
}

func isJPEG(path string) bool {
	return slices.Contains([]string{".jpg", ".jpeg"}, strings.ToLower(filepath.Ext(path)))
}

func isPNG(path string) bool { return strings.EqualFold(filepath.Ext(path), ".png") }

// checkImageName passes one that is left out.
func checkImageName(path string) error {
	if path != "" && !isJPEG(path) && !isPNG(path) {
		return command.Usage("%s is not an image file name", text.Quote(path)).WithHint("end it in .png or .jpg")
	}
	return nil
}

// Check finds bad usage.
func (s *Screenshot) Check() error {
	switch {
	case s.Baseline != "" && !isPNG(s.Baseline):
		return command.Usage("a baseline must be a PNG, since JPEG changes pixels").WithHint("end it in .png")
	case s.Save && s.Output+s.Baseline != "" || s.Output != "" && s.Baseline != "":
		return command.Usage("--output, --save and --baseline each say what to do with the screenshot").WithHint("give one")
	case s.UpdateBaseline && s.Baseline == "":
		return command.Usage("--update-baseline needs a baseline").WithHint("add --baseline FILE")
	}
	return cmp.Or(checkImageName(s.Output), target.Check(s.Target))
}

// Picture is the result of a screenshot.
type Picture struct {
	// Data is the image, where it went into no file.
	Data  []byte   `json:"base64,omitempty"`
	Files []string `json:"files,omitempty"`
	Note  string   `json:"note,omitempty"`
	// Missing says what a screenshot of the whole page does not show.
	Missing []string `json:"missing,omitempty"`
	// Baseline, Actual and Diff are the files of a comparison; the last two only of one that failed.
	Baseline string `json:"baseline,omitempty"`
	Actual   string `json:"actual,omitempty"`
	Diff     string `json:"diff,omitempty"`
}

// KeepsToBudget tells the dispatcher not to cut it.
func (*Picture) KeepsToBudget() {}

// Gaps has a line for each part that is missing.
func (p *Picture) Gaps() string {
	return command.ListOr("", p.Missing, func(part string) string { return "Note: " + part })
}

// Text is the base64, or the files.
func (p *Picture) Text() string {
	if p.Data != nil {
		return base64.StdEncoding.EncodeToString(p.Data)
	}
	lines := append(slices.Clone(p.Files), p.Note, p.Gaps())
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// Warning keeps the gaps out of the base64.
func (p *Picture) Warning() string {
	if p.Data == nil {
		return ""
	}
	return p.Gaps()
}

// Run implements the command.
func (s *Screenshot) Run(ctx context.Context, c *command.Call) (*Picture, error) {
	settings, quality := c.Settings.Screenshot, 0
	if isJPEG(s.Output) || s.Output+s.Baseline == "" && settings.Type == "jpeg" {
		quality = settings.Quality
	}
	if s.Baseline == "" {
		c.OnlyRead()
	} else if _, err := report.CheckJudgeable(ctx, c.View(), c.Report); err != nil {
		return nil, err
	}
	var result *Picture
	// A comparison names elements, so it needs the page as it was in the picture.
	take := func() error {
		data, corner, err := s.take(ctx, c, quality)
		if err == nil {
			result, err = s.deliver(ctx, c, data, corner, quality)
		}
		return err
	}
	var missing []string
	var err error
	if s.Target == "" && (s.FullPage || settings.FullPage) {
		missing, err = c.Runner().Unfolded(ctx, take)
	} else {
		err = take()
	}
	if result != nil {
		result.Missing = missing
	}
	return result, err
}

func (s *Screenshot) deliver(ctx context.Context, c *command.Call, data []byte, corner page.Point, quality int) (*Picture, error) {
	switch {
	case s.Baseline != "":
		return s.compare(ctx, c, data, corner)
	case s.Save:
		return saveTiles(c, data, quality)
	case s.Output == "":
		return &Picture{Data: data}, nil
	}
	path := home.Resolve(c.Dir, s.Output)
	if err := files.Write(path, data); err != nil {
		return nil, err
	}
	return &Picture{Files: []string{path}}, nil
}

func saveTiles(c *command.Call, data []byte, quality int) (*Picture, error) {
	dir, err := c.Host.Project.PrivateDir("screenshots")
	if err != nil {
		return nil, err
	}
	pieces, note, err := picture.Fit(data, quality, mostTiles)
	if err != nil {
		return nil, err
	}
	result, extension := &Picture{Note: note}, ".png"
	if quality > 0 {
		extension = ".jpg"
	}
	for _, piece := range pieces {
		path, err := files.WriteDated(dir, extension, piece, max(c.Settings.Screenshot.Keep, len(pieces)))
		if err != nil {
			return nil, err
		}
		result.Files = append(result.Files, path)
	}
	return result, nil
}

// Export implements export.Line.
func (s *Screenshot) Export(spec *export.Spec) (err error) {
	subject, options := "null", fmt.Sprintf("fullPage: %v", s.FullPage)
	if s.Target != "" {
		wanted, _ := target.Parse(s.Target)
		subject, err = export.Target(wanted)
	}
	switch {
	case s.Annotate:
		return errors.New("refs cannot be drawn there")
	case s.Baseline != "":
		return errors.New("Playwright keeps baselines of its own, and compares them more loosely") //nolint:staticcheck // it begins with a name
	case s.Output != "":
		spec.Call("screenshot", subject, fmt.Sprintf("{ path: %s, %s }", export.JS(spec.Path(s.Output)), options))
	default:
		spec.Add(`await test.info().attach("screenshot", { body: await app.screenshot(%s, { %s }), contentType: "image/png" })`, subject, options)
	}
	return err
}
