package observe

import (
	"image"
	"math"

	"agent-browser/internal/base/picture"
	"agent-browser/internal/page"
	"agent-browser/state"
)

// areaOf is a box of the viewport in a picture whose top left is at corner.
func areaOf(box page.Box, corner page.Point) image.Rectangle {
	pixel := func(x, y float64) image.Point {
		return image.Pt(int(math.Round(x-corner.X)), int(math.Round(y-corner.Y)))
	}
	return image.Rectangle{pixel(box.X, box.Y), pixel(box.X+box.Width, box.Y+box.Height)}
}

func annotate(data []byte, quality int, corner page.Point, labels []state.Label, click page.Point, clicked bool) ([]byte, error) {
	canvas, err := picture.Decode(data)
	if err != nil {
		return nil, err
	}
	for _, label := range labels {
		picture.Outline(canvas, areaOf(label.Box, corner))
	}
	for _, label := range labels {
		picture.Tag(canvas, areaOf(label.Box, corner), label.Ref)
	}
	if clicked {
		picture.Ring(canvas, areaOf(page.Box{Point: click}, corner).Min)
	}
	return picture.Encode(canvas, quality), nil
}
