package observe

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/picture"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/page"
	"agent-browser/session"
	"agent-browser/state"
)

const (
	largestBaseline   = 200 << 20
	mostRegionsListed = 5
)

func (s *Screenshot) compare(ctx context.Context, c *command.Call, data []byte, corner page.Point) (*Picture, error) {
	result := &Picture{Baseline: home.Resolve(c.Dir, s.Baseline)}
	stored, err := files.Read(result.Baseline, largestBaseline)
	if s.UpdateBaseline {
		result.Note = "wrote the baseline " + s.Baseline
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
	secrets, err := secretAreas(ctx, c, corner)
	if err != nil {
		return nil, err
	}
	regions, difference, err := picture.Compare(expected, actual, secrets)
	if err != nil || len(regions) == 0 {
		result.Note = "matches " + s.Baseline
		return result, err
	}
	stem := strings.TrimSuffix(result.Baseline, filepath.Ext(result.Baseline))
	result.Actual, result.Diff = stem+".actual.png", stem+".diff.png"
	result.Files = []string{result.Actual, result.Diff}
	if err := errors.Join(files.Write(result.Actual, data), files.Write(result.Diff, picture.Encode(difference, 0))); err != nil {
		return nil, err
	}
	how := "in " + text.Count(len(regions), "place")
	if was, now := expected.Bounds().Size(), actual.Bounds().Size(); was != now {
		how = fmt.Sprintf("in size: it is %dx%d, not %dx%d", now.X, now.Y, was.X, was.Y)
	}
	return result, fault.New(fault.ImageDiffers, "the screenshot differs from %s %s", s.Baseline, how).WithDetails(describeRegions(ctx, c, regions, corner)...).
		WithHint("look at the diff; if the change is meant, add --update-baseline, or test --update-baselines")
}

// secretAreas are where the picture has covered fields. A baseline may show them uncovered, or with another secret.
func secretAreas(ctx context.Context, c *command.Call, corner page.Point) (areas []image.Rectangle, err error) {
	tab, err := c.Session().Current()
	if err != nil {
		return nil, err
	}
	documents, err := tab.Documents(ctx)
	if err != nil {
		return nil, err
	}
	boxes := make([][]page.Box, len(documents))
	err = session.Each(documents, func(i int, d *session.Document) error {
		ids, err := d.SecretFields(ctx)
		if len(ids) > 0 {
			boxes[i], err = state.BoxesInViewport(ctx, d, ids...)
		}
		return err
	})
	for _, box := range slices.Concat(boxes...) {
		// The cover also greys the field's focus ring.
		const ring = 5
		if box.Width > 0 {
			areas = append(areas, areaOf(box, corner).Inset(-ring))
		}
	}
	return areas, err
}

func describeRegions(ctx context.Context, c *command.Call, regions []picture.Region, corner page.Point) (lines []string) {
	listed := regions[:min(len(regions), mostRegionsListed)]
	var boxes []page.Box
	for _, region := range listed {
		at, size := region.Box.Min, region.Box.Size()
		boxes = append(boxes, page.Box{Point: page.Point{X: float64(at.X) + corner.X, Y: float64(at.Y) + corner.Y}, Width: float64(size.X), Height: float64(size.Y)})
	}
	var names []string
	if top, err := c.Session().Top(ctx); err == nil {
		names, _ = top.Around(ctx, boxes) // the places are told without them
	}
	hex := func(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }
	for i, region := range listed {
		name, box := "the page", region.Box
		if i < len(names) && names[i] != "" {
			name = names[i]
		}
		lines = append(lines, fmt.Sprintf("%s: %dx%dpx at %d,%d, mostly %s to %s", name, box.Dx(), box.Dy(), box.Min.X, box.Min.Y, hex(region.Was), hex(region.Now)))
	}
	if rest := len(regions) - len(listed); rest > 0 {
		lines = append(lines, fmt.Sprintf("… %d more", rest))
	}
	return lines
}
