// Package picture draws on, cuts and compares screenshots, so that the page itself is never touched.
package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// LargestSide is what models take without refusing or shrinking a picture.
const LargestSide = 2000

const mostPixels = 200_000_000

var (
	labelColor = color.RGBA{R: 0xd0, G: 0x10, B: 0x70, A: 0xff}
	clickColor = color.RGBA{R: 0xff, G: 0x8c, A: 0xff}
)

// Decode reads a PNG or a JPEG.
func Decode(data []byte) (*image.RGBA, error) {
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if size.Width*size.Height > mostPixels {
		return nil, fmt.Errorf("it has %dx%d pixels; the limit is %d in all", size.Width, size.Height, mostPixels)
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(decoded.Bounds())
	draw.Draw(canvas, canvas.Bounds(), decoded, decoded.Bounds().Min, draw.Src)
	return canvas, nil
}

// Encode writes a JPEG of that quality, or a PNG for 0.
func Encode(picture image.Image, quality int) []byte {
	var out bytes.Buffer
	// Only the writer could fail.
	if quality > 0 {
		_ = jpeg.Encode(&out, picture, &jpeg.Options{Quality: quality})
	} else {
		_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, picture)
	}
	return out.Bytes()
}

// Fit cuts a picture into at most limit tiles that a model takes whole, and says so if it had to.
func Fit(data []byte, quality, limit int) (tiles [][]byte, note string, err error) {
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || max(size.Width, size.Height) <= LargestSide {
		return [][]byte{data}, "", err
	}
	whole, err := Decode(data)
	if err != nil {
		return nil, "", err
	}
	count := 0
	for y := 0; y < size.Height; y += LargestSide {
		for x := 0; x < size.Width; x += LargestSide {
			if count++; count <= limit {
				tiles = append(tiles, Encode(whole.SubImage(image.Rect(x, y, x+LargestSide, y+LargestSide)), quality))
			}
		}
	}
	note = fmt.Sprintf("the screenshot is %dx%d, so it was cut into %d tiles of at most %d px, from the top", size.Width, size.Height, count, LargestSide)
	if count > limit {
		note += fmt.Sprintf("; these are the first %d, and --target takes any other part", limit)
	}
	return tiles, note, nil
}

func fill(canvas *image.RGBA, area image.Rectangle, with color.Color) {
	draw.Draw(canvas, area, image.NewUniform(with), image.Point{}, draw.Over)
}

// Outline draws a frame just inside a box.
func Outline(canvas *image.RGBA, box image.Rectangle) {
	inner := box.Inset(1)
	fill(canvas, image.Rect(box.Min.X, box.Min.Y, box.Max.X, inner.Min.Y), labelColor)
	fill(canvas, image.Rect(box.Min.X, inner.Max.Y, box.Max.X, box.Max.Y), labelColor)
	fill(canvas, image.Rect(box.Min.X, box.Min.Y, inner.Min.X, box.Max.Y), labelColor)
	fill(canvas, image.Rect(inner.Max.X, box.Min.Y, box.Max.X, box.Max.Y), labelColor)
}

// Tag writes a name on a box's top edge, within the picture.
func Tag(canvas *image.RGBA, box image.Rectangle, name string) {
	if !box.Overlaps(canvas.Bounds()) {
		return
	}
	face := basicfont.Face7x13
	size := image.Pt(len(name)*face.Advance+4, face.Height)
	at := image.Pt(max(0, min(box.Min.X, canvas.Bounds().Max.X-size.X)), max(0, box.Min.Y-size.Y+2))
	fill(canvas, image.Rectangle{at, at.Add(size)}, labelColor)
	(&font.Drawer{Dst: canvas, Src: image.White, Face: face, Dot: fixed.P(at.X+2, at.Y+face.Ascent-1)}).DrawString(name)
}

// Ring marks a click.
func Ring(canvas *image.RGBA, centre image.Point) {
	const outer, inner, dot = 13, 10, 2
	for y := -outer; y <= outer; y++ {
		for x := -outer; x <= outer; x++ {
			if squared := x*x + y*y; squared <= dot*dot || squared >= inner*inner && squared <= outer*outer {
				canvas.Set(centre.X+x, centre.Y+y, clickColor)
			}
		}
	}
}
