package main

import (
	"context"
	"fmt"
	"image"
	"image/color"

	"agent-browser/internal/base/picture"
)

// look is what screenshots say of an element's text and of the text around it.
type look struct {
	// ink counts the pixels of its letters, and legible those of them that stand out from their ground.
	ink, legible int
	// clashes counts the pixels of other text that it hides or touches.
	clashes int
	// grounds counts its ink by the colour behind it.
	grounds map[color.RGBA]int
}

func isMagenta(c color.RGBA) bool { return int(min(c.R, c.B))-int(c.G) > 110 }
func isGreen(c color.RGBA) bool   { return int(c.G)-int(max(c.R, c.B)) > 110 }

func difference(a, b color.RGBA) int {
	apart := func(x, y uint8) int { return int(max(x, y) - min(x, y)) }
	return max(apart(a.R, b.R), apart(a.G, b.G), apart(a.B, b.B))
}

func (v view) painted(ctx context.Context, own, others string, hide bool) (*image.RGBA, error) {
	var shot struct{ Data []byte }
	err := v.evaluate(ctx, nil, fmt.Sprintf("mutator.paint(%q, %q, %v)", own, others, hide))
	if err == nil {
		err = v.CDP(ctx, "Page.captureScreenshot", map[string]any{"optimizeForSpeed": true}, &shot)
	}
	if err != nil {
		return nil, err
	}
	return picture.Decode(shot.Data)
}

// look takes the screenshots that bear on a change of colour, or else on one of shape.
func (v view) look(ctx context.Context, ofColor bool) (look, error) {
	l := look{grounds: map[color.RGBA]int{}}
	ground, err := v.painted(ctx, "transparent", "transparent", false)
	if err != nil {
		return l, err
	}
	marked, err := v.painted(ctx, "#f0f", "#0f0", false)
	if err != nil {
		return l, err
	}
	// The third shows its text in its own colour, or else the other text without it.
	own, others := "own", "transparent"
	if !ofColor {
		own, others = "transparent", "#0f0"
	}
	third, err := v.painted(ctx, own, others, !ofColor)
	if err != nil {
		return l, err
	}
	for y := range ground.Bounds().Dy() {
		for x := range ground.Bounds().Dx() {
			behind, mark := ground.RGBAAt(x, y), marked.RGBAAt(x, y)
			if isMagenta(mark) && !isMagenta(behind) {
				l.ink++
				l.grounds[behind]++
				if difference(third.RGBAAt(x, y), behind) > 30 {
					l.legible++
				}
			}
			if !ofColor && isGreen(third.RGBAAt(x, y)) && !isGreen(behind) && (difference(mark, third.RGBAAt(x, y)) > 100 || touches(marked, x, y)) {
				l.clashes++
			}
		}
	}
	return l, v.evaluate(ctx, nil, "mutator.paint()")
}

func touches(marked *image.RGBA, x, y int) bool {
	return isMagenta(marked.RGBAAt(x-1, y)) || isMagenta(marked.RGBAAt(x+1, y)) || isMagenta(marked.RGBAAt(x, y-1)) || isMagenta(marked.RGBAAt(x, y+1))
}

// About a letter's worth of pixels.
const letter = 30

// damage says how a mutation broke an element for the eye, or returns "".
func damage(before, after look, ofColor bool) string {
	astray := 0
	for behind, count := range after.grounds {
		isNew := true
		for old := range before.grounds {
			isNew = isNew && difference(behind, old) > 12
		}
		if isNew {
			astray += count
		}
	}
	switch {
	case before.ink < 2*letter:
		return ""
	case ofColor && before.legible > before.ink/2 && after.legible < before.legible/2:
		return "its text fades into the ground"
	case ofColor:
		return ""
	case before.ink-after.ink > max(letter, before.ink/7):
		return "part of its text is gone"
	case after.clashes-before.clashes > letter:
		return "it hides or touches other text"
	case len(before.grounds) < 10 && astray > max(letter, after.ink/10) && astray < after.ink*9/10:
		return "part of its text is on another ground"
	}
	return ""
}
