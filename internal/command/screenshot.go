package command

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/picture"
	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
	"agent-browser/session"
	"agent-browser/state"
)

const (
	screenshotLimit = 15 * time.Second
	mostTiles       = 10
	largestBaseline = 200 << 20
)

// Screenshot takes a picture of the page.
type Screenshot struct {
	Output         string `short:"o" placeholder:"FILE" json:"output,omitempty" replay:"-" help:"Write a .png or .jpg file."`
	Save           bool   `json:"save,omitempty" replay:"-" help:"Write a dated file, in tiles if it is over 2,000 px."`
	FullPage       bool   `json:"fullPage,omitempty" help:"The whole page, not just the viewport."`
	Target         string `placeholder:"TARGET" json:"target,omitempty" help:"Only this element."`
	Annotate       bool   `json:"annotate,omitempty" help:"Draw the refs and the last click on it."`
	Baseline       string `placeholder:"FILE" json:"baseline,omitempty" help:"Compare with this PNG; a difference fails, and is drawn beside it."`
	UpdateBaseline bool   `json:"updateBaseline,omitempty" replay:"-" help:"Make the picture the baseline."`
	Common
}

func isJPEG(path string) bool {
	return slices.Contains([]string{".jpg", ".jpeg"}, strings.ToLower(filepath.Ext(path)))
}

func isPNG(path string) bool { return strings.EqualFold(filepath.Ext(path), ".png") }

// Check implements the dispatcher's check of usage.
func (s *Screenshot) Check() error {
	switch {
	case s.Output != "" && !isJPEG(s.Output) && !isPNG(s.Output):
		return usage("%s is not named as a picture", text.Quote(s.Output)).WithHint("end it in .png or .jpg")
	case s.Baseline != "" && !isPNG(s.Baseline):
		return usage("a baseline must be a PNG, since JPEG changes pixels").WithHint("end it in .png")
	case s.Save && s.Output+s.Baseline != "" || s.Output != "" && s.Baseline != "":
		return usage("--output, --save and --baseline each say what to do with the picture").WithHint("give one")
	case s.UpdateBaseline && s.Baseline == "":
		return usage("--update-baseline needs a baseline").WithHint("add --baseline FILE")
	}
	return checkTarget(s.Target)
}

// Picture is the result of a screenshot.
type Picture struct {
	Base64 string   `json:"base64,omitempty"`
	Files  []string `json:"files,omitempty"`
	Note   string   `json:"note,omitempty"`
	// Baseline, Actual and Diff are the files of a comparison; the last two only of one that failed.
	Baseline string `json:"baseline,omitempty"`
	Actual   string `json:"actual,omitempty"`
	Diff     string `json:"diff,omitempty"`
}

func (Picture) neverCut() {}

// Text is the base64, or the files.
func (p Picture) Text() string {
	return strings.TrimSpace(p.Base64 + strings.Join(append(slices.Clone(p.Files), p.Note), "\n"))
}

// Run implements Command.
func (s *Screenshot) Run(ctx context.Context, c *Call) (Result, error) {
	ctx, cancel := c.deadline(ctx, screenshotLimit)
	defer cancel()
	settings, quality := c.Settings.Screenshot, 0
	if isJPEG(s.Output) || s.Output+s.Baseline == "" && settings.Type == "jpeg" {
		quality = settings.Quality
	}
	data, err := s.take(ctx, c, quality)
	switch {
	case err != nil:
		return nil, err
	case s.Baseline != "":
		return s.compare(ctx, c, data)
	case s.Save:
		return c.saveTiles(data, quality)
	case s.Output == "":
		return Picture{Base64: base64.StdEncoding.EncodeToString(data)}, nil
	}
	path := home.Resolve(c.Dir, s.Output)
	if err := files.Write(path, data); err != nil {
		return nil, err
	}
	return Picture{Files: []string{path}}, nil
}

func (s *Screenshot) take(ctx context.Context, c *Call, quality int) ([]byte, error) {
	view := c.view()
	tab, err := view.Current()
	if err != nil {
		return nil, err
	}
	top, err := tab.Document(ctx)
	if err != nil {
		return nil, err
	}
	scroll, err := top.PrepareForScreenshot(ctx)
	if err != nil {
		return nil, err
	}
	shot := session.Shot{FullPage: s.FullPage || c.Settings.Screenshot.FullPage, Quality: quality}
	// corner is the picture's top left in the viewport.
	var corner page.Point
	if s.Target != "" {
		if shot.Clip, err = c.boxOf(ctx, s.Target); err != nil {
			return nil, err
		}
		// An element that reaches beyond the viewport is cut from the whole page, which scrolls nothing.
		size := view.Options()
		corner = shot.Clip.Point
		if shot.FullPage = corner.X < 0 || corner.Y < 0 || corner.X+shot.Clip.Width > float64(size.Width) || corner.Y+shot.Clip.Height > float64(size.Height); shot.FullPage {
			shot.Clip.X, shot.Clip.Y = corner.X+scroll.X, corner.Y+scroll.Y
		}
	} else if shot.FullPage {
		corner = page.Point{X: -scroll.X, Y: -scroll.Y}
	}
	if !s.Annotate {
		return tab.Screenshot(ctx, shot)
	}
	labels, err := view.Labels(ctx, shot.FullPage)
	if err != nil {
		return nil, err
	}
	shot.Quality = 0
	data, err := tab.Screenshot(ctx, shot)
	if err != nil {
		return nil, err
	}
	click, clicked := view.LastClick()
	click.Y -= scroll.Y
	return annotate(data, quality, corner, labels, click, clicked)
}

func (c *Call) boxOf(ctx context.Context, target string) (*page.Box, error) {
	match, err := c.locate(ctx, target, false)
	if err != nil {
		return nil, err
	}
	boxes, err := state.BoxesInViewport(ctx, match.Document, match.ID)
	if err != nil {
		return nil, err
	}
	if boxes[0].Width < 1 || boxes[0].Height < 1 {
		return nil, fault.New(fault.NotVisible, "%s has no box of its own", match).WithHint("name the element around it or in it")
	}
	return &boxes[0], nil
}

func annotate(data []byte, quality int, corner page.Point, labels []state.Label, click page.Point, clicked bool) ([]byte, error) {
	canvas, err := picture.Decode(data)
	if err != nil {
		return nil, err
	}
	pixel := func(x, y float64) image.Point {
		return image.Pt(int(math.Round(x-corner.X)), int(math.Round(y-corner.Y)))
	}
	area := func(box page.Box) image.Rectangle {
		return image.Rectangle{pixel(box.X, box.Y), pixel(box.X+box.Width, box.Y+box.Height)}
	}
	for _, label := range labels {
		picture.Outline(canvas, area(label.Box))
	}
	for _, label := range labels {
		picture.Tag(canvas, area(label.Box), label.Ref)
	}
	if clicked {
		picture.Ring(canvas, pixel(click.X, click.Y))
	}
	return picture.Encode(canvas, quality), nil
}

func (c *Call) saveTiles(data []byte, quality int) (Result, error) {
	dir, err := c.project().PrivateDir("screenshots")
	if err != nil {
		return nil, err
	}
	pieces, note, err := picture.Fit(data, quality, mostTiles)
	if err != nil {
		return nil, err
	}
	result, extension := Picture{Note: note}, ".png"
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

func (s *Screenshot) compare(ctx context.Context, c *Call, data []byte) (Result, error) {
	result := Picture{Baseline: home.Resolve(c.Dir, s.Baseline)}
	stored, err := files.Read(result.Baseline, largestBaseline)
	if s.UpdateBaseline {
		result.Note = "wrote the baseline " + s.Baseline
		s.record(ctx, c)
		return result, files.WriteShared(result.Baseline, data)
	} else if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.ImageDiffers, "there is no baseline %s", s.Baseline).WithHint("make it with --update-baseline, or test --update-baselines")
	}
	var expected, actual *image.RGBA
	if err == nil {
		expected, err = picture.Decode(stored)
	}
	if err != nil {
		return nil, fault.File(err, "read the baseline "+s.Baseline)
	}
	if actual, err = picture.Decode(data); err != nil {
		return nil, err
	}
	pixels, difference, err := picture.Compare(expected, actual)
	if err != nil || pixels == 0 {
		result.Note = "matches " + s.Baseline
		s.record(ctx, c)
		return result, err
	}
	stem := strings.TrimSuffix(result.Baseline, filepath.Ext(result.Baseline))
	result.Actual, result.Diff = stem+".actual.png", stem+".diff.png"
	result.Files = []string{result.Actual, result.Diff}
	if err := errors.Join(files.Write(result.Actual, data), files.Write(result.Diff, picture.Encode(difference, 0))); err != nil {
		return nil, err
	}
	how := fmt.Sprintf("in %s", text.Count(pixels, "pixel"))
	if was, now := expected.Bounds().Size(), actual.Bounds().Size(); was != now {
		how = fmt.Sprintf("in size: it is %dx%d, not %dx%d", now.X, now.Y, was.X, was.Y)
	}
	return result, fault.New(fault.ImageDiffers, "the picture differs from %s %s", s.Baseline, how).WithHint("look at the diff; if the change is meant, add --update-baseline")
}

func (s *Screenshot) record(ctx context.Context, c *Call) {
	replayed := *s
	replayed.Target = c.durable(ctx, s.Target)
	c.record(&replayed)
}
