package observe

import (
	"image"
	"math"

	"agent-browser/internal/base/picture"
	"agent-browser/internal/page"
	"agent-browser/state"
)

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
