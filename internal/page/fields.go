package page

// FieldKind says how a Field takes input.
type FieldKind string

// The values of FieldKind.
const (
	TextField    FieldKind = "text"
	Editor       FieldKind = "editor"
	CodeEditor   FieldKind = "codeEditor"
	Slider       FieldKind = "slider"
	ByValueField FieldKind = "byValue"
	SelectField  FieldKind = "select"
	FileField    FieldKind = "file"
	Toggle       FieldKind = "toggle"
	Radio        FieldKind = "radio"
	OtherField   FieldKind = "other"
)

// Field is what an element takes as input, and holds now.
type Field struct {
	ID   int       `json:"id"`
	Kind FieldKind `json:"kind"`
	Role string    `json:"role"`
	Type string    `json:"type"`
	Name string    `json:"name"`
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
	// MaxLength is 0 where there is no limit.
	MaxLength int `json:"maxLength"`
	// Selection differs whenever the caret or the selection does.
	Selection string `json:"selection"`
	// NeedsKeys means that the app could tell typing from pasting.
	NeedsKeys bool `json:"needsKeys"`
}

// Option is one choice in a dropdown. Those of a native select have no ID.
type Option struct {
	ID int `json:"id,omitempty"`
	// Label may go on, in further lines, with a description.
	Label    string `json:"label"`
	Value    string `json:"value"`
	Disabled bool   `json:"disabled"`
	Selected bool   `json:"selected,omitempty"`
	// Multiple means that its list takes several choices.
	Multiple bool `json:"multiple,omitempty"`
}
