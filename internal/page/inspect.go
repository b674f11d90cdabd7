package page

import "context"

// Box is a rectangle in a viewport, in CSS pixels.
type Box struct {
	Point
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Questions are what an Inspection is to hold beyond the basics.
type Questions struct {
	Text bool     `json:"text"`
	HTML bool     `json:"html"`
	CSS  []string `json:"css"`
}

// Inspection is an element as a developer would look at it.
type Inspection struct {
	Role       string      `json:"role"`
	Name       string      `json:"name"`
	Tag        string      `json:"tag"`
	Box        Box         `json:"box"`
	Attributes [][2]string `json:"attributes"`
	Value      string      `json:"value"`
	Secret     bool        `json:"secret"`
	// Problems say why it cannot be seen or clicked.
	Problems []string `json:"problems"`
	Text     string   `json:"text"`
	HTML     string   `json:"html"`
	CSS      []string `json:"css"`
}

// Inspect looks at an element, and moves nothing.
func (a *Agent) Inspect(ctx context.Context, id int, asked Questions) (Inspection, error) {
	return call[Inspection](ctx, a, "inspect", id, asked)
}

// Boxes measures elements.
func (a *Agent) Boxes(ctx context.Context, ids []int) ([]Box, error) {
	return call[[]Box](ctx, a, "boxesOf", ids)
}

// FrameOrigin is where a frame element's viewport begins.
func (a *Agent) FrameOrigin(ctx context.Context, id int) (Point, error) {
	return call[Point](ctx, a, "frameOrigin", id)
}

// PrepareForPicture hides the caret for a moment, and returns how far the page is scrolled.
func (a *Agent) PrepareForPicture(ctx context.Context) (Point, error) {
	return call[Point](ctx, a, "prepareForPicture")
}

// Address names an element by its markup: a unique test id, or else CSS for each root on the way to it.
type Address struct {
	TestID string   `json:"testID"`
	CSS    []string `json:"css"`
}

// Address names an element by its markup.
func (a *Agent) Address(ctx context.Context, id int) (Address, error) {
	return call[Address](ctx, a, "addressOf", id)
}

// StorageItem is one entry of localStorage or sessionStorage.
type StorageItem struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// ReadStorage lists "localStorage" or "sessionStorage".
func (a *Agent) ReadStorage(ctx context.Context, area string) ([]StorageItem, error) {
	return call[[]StorageItem](ctx, a, "readStorage", area)
}

// WriteStorage sets a key. A nil value removes it, and a nil key everything.
func (a *Agent) WriteStorage(ctx context.Context, area string, key, value *string) error {
	return a.do(ctx, "writeStorage", area, key, value)
}
