package page

// Point is a place in a viewport, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Box is a rectangle in a viewport, in CSS pixels.
type Box struct {
	Point
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Obstacle is why the pointer cannot reach an element.
type Obstacle string

// The values of Obstacle.
const (
	Hidden    Obstacle = "hidden"
	Offscreen Obstacle = "offscreen"
	CutOff    Obstacle = "cutOff"
	Inert     Obstacle = "inert"
	Disabled  Obstacle = "disabled"
	Moving    Obstacle = "moving"
	Covered   Obstacle = "covered"
)

// Aim is the point at which the pointer reaches an element, or the obstacle.
type Aim struct {
	Point    `json:",omitzero"`
	Obstacle Obstacle `json:"obstacle,omitempty"`
	Detail   string   `json:"detail,omitempty"`
	Scrolled bool     `json:"scrolled,omitempty"`
	Begun    bool     `json:"begun,omitempty"`
	Field    Field    `json:"field,omitzero"`
	Anchor   Anchor   `json:"anchor,omitzero"`
}

// Guard says where a step's presses may land.
type Guard string

// The values of Guard: only on the step's element, or anywhere.
const (
	Guarded   Guard = "guarded"
	Unguarded Guard = "unguarded"
)

// Approach says what to do on the way to an element, all in one call.
type Approach struct {
	Enabled bool `json:"enabled"`
	// AsField aims at the field that the element is, labels or wraps, and reads it.
	AsField bool `json:"asField"`
	// IfUnchanged fails with PageChanged, and does nothing, if the DOM has changed since the last Snapshot.
	IfUnchanged bool `json:"ifUnchanged"`
	WithAnchor  bool `json:"withAnchor"`
	// Begin, unless it is empty, begins the step if the element can be reached where it is.
	Begin Guard `json:"begin,omitempty"`
}

// Extent says how much there is to scroll through.
type Extent struct {
	Page Scroller `json:"page"`
	// Pane is the box that scrolls in the middle of the page, as in an app shell. It is zero if there is none.
	Pane     Scroller `json:"pane"`
	PaneName string   `json:"paneName"`
	// DropsContent means that something which the sweep saw is no longer drawn.
	DropsContent bool `json:"dropsContent"`
}

// Scroller holds the height that a box shows at once, and the rest.
type Scroller struct {
	Shown  int `json:"shown"`
	Unseen int `json:"unseen"`
}

// Scene is a page that is ready for a screenshot.
type Scene struct {
	Scroll Point `json:"scroll"`
	// Drawing is the whole of a document that has no body, such as an SVG file.
	Drawing *Box `json:"drawing,omitempty"`
}
