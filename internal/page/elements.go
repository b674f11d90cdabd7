package page

// Engine is a kind of selector.
type Engine string

// The values of Engine.
const (
	ByRole        Engine = "role"
	ByText        Engine = "text"
	ByLabel       Engine = "label"
	ByPlaceholder Engine = "placeholder"
	ByTestID      Engine = "testid"
	ByCSS         Engine = "css"
	// Holding and ByPosition narrow the matches so far: to those that show a text, or to the nth.
	Holding    Engine = "hastext"
	ByPosition Engine = "nth"
)

// Selector is one link of a target's chain.
type Selector struct {
	Engine Engine `json:"engine"`
	Value  string `json:"value"`
	// Filters are a role's name, and states such as checked or level.
	Filters map[string]string `json:"filters,omitempty"`
}

// The ranks of a Match. An inexact one has the wanted text as only a part of its own.
const (
	InexactRank = iota + 1
	SameButCaseRank
	ExactRank
)

// Match is an element that a Selector found. Role and Name are those of the control around it, if any.
type Match struct {
	ID      int    `json:"id"`
	Rank    int    `json:"rank"`
	Control int    `json:"control,omitempty"`
	Role    string `json:"role,omitempty"`
	Name    string `json:"name,omitempty"`
}

// Found is what a Selector found in one document.
type Found struct {
	Matches []Match `json:"matches"`
	// Hidden counts the elements that would match if they were visible.
	Hidden int `json:"hidden"`
	// Frames are the frame elements that lie in the searched scopes.
	Frames []int `json:"frames"`
}

// Address names an element by its markup: a unique test id, or else CSS for each root on the way to it.
type Address struct {
	TestID string   `json:"testID,omitempty"`
	CSS    []string `json:"css,omitempty"`
}

// Anchor is a chain that finds one element of its document, and should find it again on another run.
type Anchor struct {
	Chain []Selector `json:"chain"`
	// ID is the element that the chain finds, which may stand for the one that was asked about.
	ID int `json:"id"`
	// AmongFrames means that other documents may have matches too.
	AmongFrames bool `json:"amongFrames"`
	// Hidden means that the chain finds it only where hidden elements count.
	Hidden bool `json:"hidden"`
}

// Text is a document's own text, and the frame elements that hold more.
type Text struct {
	Text string `json:"text"`
	// Recased is what CSS draws in another case, as it is drawn.
	Recased string `json:"recased"`
	Frames  []int  `json:"frames"`
}

// Questions are what an Inspection is to hold beyond the basics.
type Questions struct {
	Text bool     `json:"text"`
	HTML bool     `json:"html"`
	CSS  []string `json:"css,omitempty"`
}

// Attribute is one attribute of an element.
type Attribute struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Inspection is an element as a developer would look at it.
type Inspection struct {
	Role       string      `json:"role"`
	Name       string      `json:"name"`
	Tag        string      `json:"tag"`
	Box        Box         `json:"box"`
	Attributes []Attribute `json:"attributes"`
	Value      string      `json:"value"`
	Secret     bool        `json:"secret"`
	// Problems say why it cannot be seen or clicked.
	Problems []string `json:"problems"`
	Text     string   `json:"text"`
	HTML     string   `json:"html"`
	CSS      []string `json:"css"`
}
