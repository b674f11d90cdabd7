package oracle

import (
	"fmt"
	"math"
)

// Rect is a box in CSS pixels.
type Rect struct{ X, Y, Width, Height float64 }

// Point is a place in the top viewport.
type Point struct{ X, Y float64 }

func (r Rect) right() float64  { return r.X + r.Width }
func (r Rect) bottom() float64 { return r.Y + r.Height }
func (r Rect) area() float64   { return r.Width * r.Height }
func (r Rect) centre() Point   { return r.at(0.5, 0.5) }

// at returns the point that is a share of the way across and down.
func (r Rect) at(across, down float64) Point { return Point{r.X + r.Width*across, r.Y + r.Height*down} }

// isSliver means that nothing legible fits, as in the 1 px box of text that is meant for screen readers.
func (r Rect) isSliver() bool { return r.Width < 2 || r.Height < 2 }

func (r Rect) holds(p Point) bool {
	return p.X >= r.X && p.X < r.right() && p.Y >= r.Y && p.Y < r.bottom()
}

func (r Rect) grown(by float64) Rect {
	return Rect{r.X - by, r.Y - by, r.Width + 2*by, r.Height + 2*by}
}

func (r Rect) intersect(other Rect) Rect {
	x, y := max(r.X, other.X), max(r.Y, other.Y)
	return Rect{x, y, max(0, min(r.right(), other.right())-x), max(0, min(r.bottom(), other.bottom())-y)}
}

func (r Rect) near(other Rect) bool {
	return max(math.Abs(r.X-other.X), math.Abs(r.Y-other.Y), math.Abs(r.Width-other.Width), math.Abs(r.Height-other.Height)) <= 1.5
}

func (r Rect) String() string { return fmt.Sprintf("%.0f,%.0f %.0fx%.0f", r.X, r.Y, r.Width, r.Height) }
