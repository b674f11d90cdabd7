package page

import "context"

// The kinds of Field.
const (
	TextField    = "text"
	Editor       = "editor"
	ByValueField = "byValue"
	SelectField  = "select"
	FileField    = "file"
	Toggle       = "toggle"
	Radio        = "radio"
	OtherField   = "other"
)

// Field is what an element takes as input, and holds now.
type Field struct {
	ID   int    `json:"id"`
	Kind string `json:"kind"`
	Role string `json:"role"`
	Type string `json:"type"`
	Name string `json:"name"`
	// Description is set for an element that has no role.
	Description string `json:"description"`
	// Value is what a person sees; RawValue is what a form would send.
	Value    string `json:"value"`
	RawValue string `json:"rawValue"`
	// Checked is "true", "false" or "mixed".
	Checked  string `json:"checked"`
	Secret   bool   `json:"secret"`
	Disabled bool   `json:"disabled"`
	ReadOnly bool   `json:"readOnly"`
	Multiple bool   `json:"multiple"`
	Focused  bool   `json:"focused"`
	// Selection differs whenever the caret or the selection does.
	Selection string `json:"selection"`
	// NeedsKeys means that the app could tell typing from pasting.
	NeedsKeys bool `json:"needsKeys"`
}

// Field reads the field that an element is, labels or wraps.
func (a *Agent) Field(ctx context.Context, id int) (Field, error) {
	if ahead := a.fieldAhead.Swap(nil); ahead != nil && ahead.ID == id {
		return *ahead, nil
	}
	return call[Field](ctx, a, "field", id)
}

// FocusedField reads the focused element, or returns nil when the focus is in another document.
func (a *Agent) FocusedField(ctx context.Context) (*Field, error) {
	return call[*Field](ctx, a, "focusedField")
}

// SetValue sets a date, range or colour, and says whether the field took the value.
func (a *Agent) SetValue(ctx context.Context, id int, value string) (bool, error) {
	return call[bool](ctx, a, "setValue", id, value)
}

// Option is one choice in a dropdown. Those of a native select have no ID.
type Option struct {
	ID int `json:"id"`
	// Label may go on, in further lines, with a description.
	Label    string `json:"label"`
	Value    string `json:"value"`
	Disabled bool   `json:"disabled"`
	Selected bool   `json:"selected"`
	// Multiple means that its list takes several choices.
	Multiple bool `json:"multiple"`
}

// NativeOptions lists the options of a select element.
func (a *Agent) NativeOptions(ctx context.Context, id int) ([]Option, error) {
	return call[[]Option](ctx, a, "nativeOptions", id)
}

// SelectNative chooses options of a select element by position.
func (a *Agent) SelectNative(ctx context.Context, id int, indexes []int) error {
	return a.do(ctx, "selectNative", id, indexes)
}

// NoteBeforeOpening remembers what is shown, so that OpenOptions can tell what a popup added.
func (a *Agent) NoteBeforeOpening(ctx context.Context) error { return a.do(ctx, "noteBeforeOpening") }

// OpenOptions lists a custom dropdown's visible options: those tied to it, or else, once it has
// been opened, those that appeared.
func (a *Agent) OpenOptions(ctx context.Context, id int, opened bool) ([]Option, error) {
	return call[[]Option](ctx, a, "openOptions", id, opened)
}

// ListPoint is the middle of the box that clips an option, or nil if its list shows all that it has.
func (a *Agent) ListPoint(ctx context.Context, option int) (*Point, error) {
	return call[*Point](ctx, a, "listPoint", option)
}

// ShownChoice is the text that a custom dropdown shows, without its list.
func (a *Agent) ShownChoice(ctx context.Context, id int) (string, error) {
	return call[string](ctx, a, "shownChoice", id)
}
