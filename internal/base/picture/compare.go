package picture

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"slices"

	"github.com/orisano/pixelmatch"
)

// Two renderings of one page differ by a level or two, and on the smoothed edges of shapes.
const (
	// NoiseLevel is how far, of 255, a colour channel may differ anywhere.
	NoiseLevel = 2
	// SmallestPatch is how many touching pixels must all be lighter, or all darker, for a faint difference to count.
	SmallestPatch = 24
	// plainDifference is pixelmatch's threshold for a pixel that counts by itself, unless it is on a smoothed edge.
	plainDifference = 0.1
	// Differences that are within a cell of each other are told as one.
	cellSize = 12
)

var differenceColor = color.RGBA{R: 0xff, A: 0xff}

// Region is a part of two pictures in which they differ.
type Region struct {
	Box    image.Rectangle
	Pixels int
	// Was and Now are its commonest change of colour.
	Was, Now color.RGBA
}

// Compare finds where two pictures differ by more than noise, largest region first, and draws that. Pictures of two sizes are laid on one ground.
func Compare(was, now *image.RGBA, ignored []image.Rectangle) (regions []Region, drawn image.Image, err error) {
	bounds := was.Bounds().Union(now.Bounds())
	padded := func(picture *image.RGBA) *image.RGBA {
		ground := image.NewRGBA(bounds)
		fill(ground, bounds, labelColor)
		draw.Draw(ground, picture.Bounds(), picture, picture.Bounds().Min, draw.Src)
		for _, area := range ignored {
			fill(ground, area, color.Gray{Y: 0x80})
		}
		return ground
	}
	was, now = padded(was), padded(now)
	if slices.Equal(was.Pix, now.Pix) {
		return nil, nil, nil
	}
	if _, err = pixelmatch.MatchPixel(was, now, pixelmatch.Threshold(plainDifference), pixelmatch.DiffColor(differenceColor), pixelmatch.WriteTo(&drawn)); err != nil {
		return nil, nil, err
	}
	marked := image.NewRGBA(bounds)
	draw.Draw(marked, bounds, drawn, bounds.Min, draw.Src)
	markPatches(was, now, marked)
	return regionsOf(was, now, marked), marked, nil
}

// direction is 1 for a pixel that has become lighter, -1 for darker, and 0 for noise.
func direction(was, now color.RGBA) int8 {
	largest := 0
	for _, change := range [...]int{int(now.R) - int(was.R), int(now.G) - int(was.G), int(now.B) - int(was.B)} {
		if change*change > max(largest*largest, NoiseLevel*NoiseLevel) {
			largest = change
		}
	}
	return int8(cmp.Compare(largest, 0))
}

// flood lists the points that touch start, directly or through each other. Claim must be true only once for a point.
func flood(start image.Point, claim func(image.Point) bool) []image.Point {
	if !claim(start) {
		return nil
	}
	points := []image.Point{start}
	for i := 0; i < len(points); i++ {
		for n := range 9 {
			if next := points[i].Add(image.Pt(n%3-1, n/3-1)); claim(next) {
				points = append(points, next)
			}
		}
	}
	return points
}

func markPatches(was, now, marked *image.RGBA) {
	bounds := was.Bounds()
	visited := make([]bool, len(was.Pix)/4)
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			way := direction(was.RGBAAt(x, y), now.RGBAAt(x, y))
			if way == 0 {
				continue
			}
			patch := flood(image.Pt(x, y), func(p image.Point) bool {
				at := was.PixOffset(p.X, p.Y) / 4
				if !p.In(bounds) || visited[at] || direction(was.RGBAAt(p.X, p.Y), now.RGBAAt(p.X, p.Y)) != way {
					return false
				}
				visited[at] = true
				return true
			})
			for i := 0; len(patch) >= SmallestPatch && i < len(patch); i++ {
				marked.SetRGBA(patch[i].X, patch[i].Y, differenceColor)
			}
		}
	}
}

func regionsOf(was, now, marked *image.RGBA) (regions []Region) {
	bounds := marked.Bounds()
	cells := map[image.Point][]image.Point{}
	var order []image.Point
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			if cell := image.Pt(x, y).Div(cellSize); marked.RGBAAt(x, y) == differenceColor {
				if cells[cell] == nil {
					order = append(order, cell)
				}
				cells[cell] = append(cells[cell], image.Pt(x, y))
			}
		}
	}
	for _, start := range order {
		var region Region
		changes := map[[2]color.RGBA]int{}
		flood(start, func(cell image.Point) bool {
			points, found := cells[cell]
			delete(cells, cell)
			for _, p := range points {
				region.Box, region.Pixels = region.Box.Union(image.Rectangle{p, p.Add(image.Pt(1, 1))}), region.Pixels+1
				change := [2]color.RGBA{was.RGBAAt(p.X, p.Y), now.RGBAAt(p.X, p.Y)}
				if changes[change]++; changes[change] > changes[[2]color.RGBA{region.Was, region.Now}] {
					region.Was, region.Now = change[0], change[1]
				}
			}
			return found
		})
		if region.Pixels > 0 {
			regions = append(regions, region)
		}
	}
	slices.SortStableFunc(regions, func(a, b Region) int { return cmp.Compare(b.Pixels, a.Pixels) })
	return regions
}
