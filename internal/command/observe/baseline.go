package observe

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"path/filepath"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/picture"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
)

const largestBaseline = 200 << 20

func (s *Screenshot) compare(c *command.Call, data []byte) (*Picture, error) {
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
	pixels, difference, err := picture.Compare(expected, actual)
	if err != nil || pixels == 0 {
		result.Note = "matches " + s.Baseline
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
