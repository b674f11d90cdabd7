package page

// Symptom is how a Defect shows.
type Symptom string

// The values of Symptom.
const (
	// ScrollsSideways has the element that is too wide as its subject, and as its other the box that scrolls, unless that is the page.
	ScrollsSideways Symptom = "scrollsSideways"
	// Clipped has the box that hides its overflow as its other.
	Clipped Symptom = "clipped"
	// OffScreen has the fixed box that holds the subject as its other, if there is one.
	OffScreen Symptom = "offScreen"
	// Spills has the box that the subject leaves as its other.
	Spills Symptom = "spills"
	// Overlaps means that both elements show in one place, and Obscured that only the other does.
	Overlaps Symptom = "overlaps"
	Obscured Symptom = "obscured"
	// UnderBar means that no scrolling brings the subject out from under a fixed box.
	UnderBar Symptom = "underBar"
	// LinesOverlap means that the lines of one text run into each other.
	LinesOverlap Symptom = "linesOverlap"
	BrokenImage  Symptom = "brokenImage"
	Stretched    Symptom = "stretched"
	Unreadable   Symptom = "unreadable"
)

// Named is an element, with what a finding needs to name it.
type Named struct {
	ID int `json:"id"`
	// Role is set for a control or an image.
	Role string `json:"role"`
	// Selector is the tag, with the id or the first class.
	Selector string `json:"selector"`
	Text     string `json:"text"`
	// Box is in the viewport of its document.
	Box Box `json:"box"`
}

// Defect is something that a person would see to be wrong with a layout.
type Defect struct {
	Symptom Symptom `json:"symptom"`
	Subject Named   `json:"subject"`
	Other   *Named  `json:"other,omitempty"`
	// Cause is the element to change. It is often the subject or the other.
	Cause Named `json:"cause"`
	// Pixels is the size of the defect, across unless Vertical is set.
	Pixels   int  `json:"pixels"`
	Vertical bool `json:"vertical"`
	// Fits means that what makes a page scroll sideways is not itself wider than that page.
	Fits bool `json:"fits,omitempty"`
	// Values are the two colours of unreadable text, the natural size of a stretched image, or the URL of a broken one.
	Values []string `json:"values,omitempty"`
	// Key is the same for defects of one kind that come from one piece of markup, also after it is redrawn.
	Key string `json:"key"`
	// Alike counts the further elements with the same markup and the same defect.
	Alike int `json:"alike"`
	// SizedByScript means that a script wrote a size in pixels on an element that has a part in it.
	SizedByScript bool `json:"sizedByScript"`
}
