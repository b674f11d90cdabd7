package page

import "context"

// Calls are the functions of the agent script that keep no state in Go. Declaring one here is all that Go needs:
// NewAgent fills in the field, and `go generate` writes the TypeScript signature that src/agent/main.ts must implement.
type Calls struct {
	// Query searches inside scopes, or the whole document when scopes is nil.
	Query func(ctx context.Context, selector Selector, scopes []int, includeHidden bool) (Found, error)
	// MatchAt returns what is at a point, or nil outside the viewport.
	MatchAt func(ctx context.Context, at Point) (*Match, error)
	// MatchByID describes an element.
	MatchByID func(ctx context.Context, id int) (Match, error)
	// IDsInside lists an element and all that is drawn under it.
	IDsInside func(ctx context.Context, id int) ([]int, error) `js:"idsInside"`
	// Address names an element by its markup.
	Address func(ctx context.Context, id int) (Address, error)
	// Anchor names an element for a saved flow.
	Anchor func(ctx context.Context, id int) (Anchor, error)
	// Text is the visible text of an element, or of the document when id is 0. Unless enough is empty, it may end after that.
	Text func(ctx context.Context, id int, includeHidden bool, enough string) (Text, error)

	// CatchUp begins a step that waits for what earlier ones left, with their timers of up to longestMS.
	CatchUp func(ctx context.Context, longestMS int64) error
	// NextFrame returns once the document has been drawn.
	NextFrame func(ctx context.Context) error
	// NextChange returns when the DOM changes, or after the limit.
	NextChange func(ctx context.Context, limitMS int64) error

	// DropPoint is where to release a drag that comes from a direction: just past the element's middle, whatever covers it.
	DropPoint func(ctx context.Context, id int, from Point) (Aim, error)
	// IsDraggable says whether an element is, or is inside, one that is marked for HTML drag and drop.
	IsDraggable func(ctx context.Context, id int) (bool, error)
	// ThroughFrame carries a point inside a frame element into this document.
	ThroughFrame func(ctx context.Context, id int, inside Point) (Aim, error)
	// Scroll scrolls the box around an element, or the page when id is 0; by most of the box when pixels is 0.
	// Where there is no such box, it returns the distance for the wheel.
	Scroll func(ctx context.Context, id int, direction string, pixels int) (*Point, error)
	// ScrollIntoView centres an element.
	ScrollIntoView func(ctx context.Context, id int) error

	// FocusedField reads the focused element, or returns nil when the focus is in another document.
	FocusedField func(ctx context.Context) (*Field, error)
	// Focus focuses an element, and says whether it took the focus.
	Focus func(ctx context.Context, id int, selectAll bool) (bool, error)
	// Blur takes the focus from an element.
	Blur func(ctx context.Context, id int) error
	// SetValue sets a date, range or colour, and says whether the field took the value.
	SetValue func(ctx context.Context, id int, value string) (bool, error)
	// ValuesFrom lists the values of a text input and of those that follow it.
	ValuesFrom func(ctx context.Context, id, most int) ([]string, error)
	// Paste offers text to an editor as a paste, and says whether the editor took it.
	Paste func(ctx context.Context, id int, text string) (bool, error)
	// Copy is an editor's selection as the editor would copy it, or nil if it leaves copying to the browser.
	Copy func(ctx context.Context, id int) (*string, error)

	// OfferPaste has the next paste take this content in place of the system's clipboard, while the offer stands.
	OfferPaste func(ctx context.Context, content []ClipboardFormat, stands bool) error

	// NativeOptions lists the options of a select element.
	NativeOptions func(ctx context.Context, id int) ([]Option, error)
	// SelectNative chooses options of a select element by position.
	SelectNative func(ctx context.Context, id int, indexes []int) error
	// NoteBeforeOpening remembers what is shown, so that OpenOptions can tell what a popup added.
	NoteBeforeOpening func(ctx context.Context) error
	// OpenOptions lists a custom dropdown's visible options: those tied to it, or else, once it has been opened, those that appeared.
	OpenOptions func(ctx context.Context, id int, opened bool) ([]Option, error)
	// ListPoint is the middle of the box that clips an option, or nil if its list shows all that it has.
	ListPoint func(ctx context.Context, option int) (*Point, error)
	// ShownChoice is the text that a custom dropdown shows, without its list.
	ShownChoice func(ctx context.Context, id int) (string, error)

	// Inspect looks at an element, and moves nothing.
	Inspect func(ctx context.Context, id int, asked Questions) (Inspection, error)
	// Defects checks the layout of the whole document, or of one element unless id is 0.
	Defects func(ctx context.Context, id int) ([]Defect, error)
	// Boxes measures elements.
	Boxes func(ctx context.Context, ids []int) ([]Box, error)
	// FrameOrigin is where a frame element's viewport begins.
	FrameOrigin func(ctx context.Context, id int) (Point, error)
	// PrepareForScreenshot hides the caret and the toolbars of dev servers.
	PrepareForScreenshot func(ctx context.Context) (Scene, error)
	// EndScreenshot shows them again, and scrolls a drawing back.
	EndScreenshot func(ctx context.Context) error
	// BeginUnfolding finds the page's main pane, and notes where both are scrolled to. ScrollBack returns there.
	BeginUnfolding func(ctx context.Context) (Extent, error)
	ScrollBack     func(ctx context.Context) error
	// Extent measures them again.
	Extent func(ctx context.Context) (Extent, error)
	// Sweep scrolls through the page, so that lazy content loads. It gives up after a number of screens.
	Sweep func(ctx context.Context, screens int) error
	// CoverSecrets greys out the secret fields that hold a value, or uncovers them. It says whether it covered any.
	CoverSecrets func(ctx context.Context, on bool) (bool, error)
	// SecretFields lists the fields that CoverSecrets would cover.
	SecretFields func(ctx context.Context) ([]int, error)
	// ShowMarker draws a circle over a point, and returns once it has gone again.
	ShowMarker func(ctx context.Context, at Point, ms int64) error
	// Around describes the smallest element that holds each box, or gives "" for the page itself.
	Around func(ctx context.Context, boxes []Box) ([]string, error)
	// AstroMakers reads where Astro says that an element was written.
	AstroMakers func(ctx context.Context, id int) ([]Maker, error)

	// ReadStorage lists a web storage.
	ReadStorage func(ctx context.Context, area StorageArea) ([]StorageItem, error)
	// WriteStorage sets a key. A nil value removes it, and a nil key everything.
	WriteStorage func(ctx context.Context, area StorageArea, key, value *string) error
}

// stepCalls are the functions that Agent wraps, because their answers carry what the next call would ask for.
type stepCalls struct {
	Approach func(ctx context.Context, id int, how Approach) (Aim, error)
	Begin    func(ctx context.Context, pointerTarget *int) error
	Settle   func(ctx context.Context, pace Pace, next readAhead) (settledWithPage, error)
	Field    func(ctx context.Context, id int) (Field, error)
	Snapshot func(ctx context.Context, have int, reading Reading) (snapshotPatch, error)
	End      func(ctx context.Context, step int) error
}
