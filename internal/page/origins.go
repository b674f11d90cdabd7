package page

import _ "embed"

//go:generate go run agent-browser/internal/dev/bundle library src/origins/main.ts generated/origins.js

//go:embed generated/origins.js
var originsBundle string

// OriginsFunction calls an export of src/origins with its receiver, which must be the app's own view of an element, and its arguments.
func OriginsFunction(export string) string {
	return functionWith(originsBundle, "", "library."+export+"(this, ...arguments)")
}

// Maker is a component that had a part in making an element, and where it did.
type Maker struct {
	Component string `json:"component"`
	File      string `json:"file"`
	// Line is 0 where only the file is known.
	Line int `json:"line"`
	// IsComponentLine means that the line is where the component is declared.
	IsComponentLine bool `json:"isComponentLine,omitempty"`
	// Stack stands in for the file and the line in React 19.
	Stack string `json:"stack,omitempty"`
	// CreationStack is that of the call that made the element, where no framework did.
	CreationStack string `json:"creationStack,omitempty"`
	// MayBeOld means that the place was noted at the first render, and so perhaps before a hot update.
	MayBeOld bool `json:"mayBeOld,omitempty"`
}

// ComponentData is what a component was given, and what it holds.
type ComponentData struct {
	Props []Datum `json:"props"`
	State []Datum `json:"state"`
}

// Datum is a prop or a piece of state, written as one line.
type Datum struct {
	Name  string `json:"name"`
	Value string `json:"value" mask:"by=Name"`
}

// Listener is one that the browser knows on an element, or that many steps above it.
type Listener struct {
	Type  string `json:"type"`
	Depth int    `json:"depth"`
}

// Handler gets an element's events of one type.
type Handler struct {
	Type string `json:"type"`
	// On describes the ancestor that has it, and is empty for the element itself.
	On string `json:"on"`
	// OfAClick means that a click on the element would run it.
	OfAClick bool `json:"ofAClick"`
	// Names has its function's name, and then those of the functions that a library may call from it.
	Names []string `json:"names"`
}

// StyleFacts tell of one CSS property on one element.
type StyleFacts struct {
	Element   string     `json:"element"`
	Value     string     `json:"value"`
	Longhands []Longhand `json:"longhands"`
}

// Longhand is a CSS property that has no parts, by its physical name.
type Longhand struct {
	Name       string `json:"name"`
	Value      string `json:"value"`
	IsAnimated bool   `json:"isAnimated"`
	// SetBy lists the declared properties that set it: itself, its shorthands and its logical twin.
	SetBy []string `json:"setBy"`
}
