package oracle

import (
	"image"
	"image/color"
	"slices"
)

// Colours closer than this, in any channel out of 255, look the same.
const faintestContrast = 12

func differ(a, b color.Color) bool {
	ar, ag, ab, _ := a.RGBA()
	br, bg, bb, _ := b.RGBA()
	gap := func(x, y uint32) uint32 { return (max(x, y) - min(x, y)) >> 8 }
	return max(gap(ar, br), gap(ag, bg), gap(ab, bb)) > faintestContrast
}

func pixelsOf(screenshot image.Image, box Rect) image.Rectangle {
	return image.Rect(int(box.X+0.5), int(box.Y+0.5), int(box.right()+0.5), int(box.bottom()+0.5)).Intersect(screenshot.Bounds())
}

// hasInk says whether a box is more than one flat colour.
func hasInk(screenshot image.Image, box Rect) bool {
	area := pixelsOf(screenshot, box)
	first := screenshot.At(area.Min.X, area.Min.Y)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if differ(first, screenshot.At(x, y)) {
				return true
			}
		}
	}
	return false
}

// changedPixels counts the pixels of a box that differ between two screenshots, but for those in the ignored boxes.
func changedPixels(before, after image.Image, box Rect, ignored ...Rect) (count int) {
	area := pixelsOf(after, box)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if differ(before.At(x, y), after.At(x, y)) && !slices.ContainsFunc(ignored, func(r Rect) bool { return r.holds(Point{float64(x), float64(y)}) }) {
				count++
			}
		}
	}
	return count
}
