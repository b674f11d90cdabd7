package page

import (
	"context"
	"fmt"
)

// AuditCalls are the functions of the audit script, which joins the agent of a document when it is first needed.
type AuditCalls struct {
	// RememberPlace notes the focus, the selection, the scroll positions and the values of fields.
	RememberPlace func(ctx context.Context) error
	// RestorePlace puts back what RememberPlace noted.
	RestorePlace func(ctx context.Context) error

	// ForeignSheets lists the URLs of the style sheets that their origin keeps a script from reading.
	ForeignSheets func(ctx context.Context) ([]string, error)
	// ReadQueries finds the media and container queries that bear on the document. It is given the text of its foreign sheets.
	ReadQueries func(ctx context.Context, foreignSheets []string) (Queries, error)
	// ComeToRest scrolls to the top, ends the transitions that are under way, and says what the document then responds to.
	ComeToRest func(ctx context.Context) (Resting, error)

	// RunAxe runs axe-core, which must have been loaded.
	RunAxe func(ctx context.Context) ([]Violation, error)

	// BeginTabbing starts a record of where the focus goes.
	BeginTabbing func(ctx context.Context) error
	// TabStop records the focused element. It returns nil when the focus is on none.
	TabStop func(ctx context.Context) (*TabStop, error)
	// EndTabbing judges the record. Of the controls, it says which were not reached; with stoppedEarly, only of those that take no focus.
	EndTabbing func(ctx context.Context, controls []int, stoppedEarly bool) ([]KeyboardFault, error)
}

// Queries is what a document's style sheets respond to.
type Queries struct {
	// Breakpoints are the viewport's widths whose styles differ from those of one pixel less.
	Breakpoints []int `json:"breakpoints"`
	// HasDarkScheme means that some rule depends on the colour scheme.
	HasDarkScheme bool `json:"hasDarkScheme"`
}

// Resting is a document that has adapted to its viewport.
type Resting struct {
	// Margins say how much wider each container is than each of its breakpoints. A frame is the container of its media queries.
	Margins map[string]float64 `json:"margins"`
	// Colors differs between two colour schemes, if the document follows them.
	Colors string `json:"colors"`
}

// Group is an element, and the number of others with the same markup that it stands for.
type Group struct {
	Element Named  `json:"element"`
	Markup  string `json:"markup"`
	Alike   int    `json:"alike"`
}

// Violation is a rule of axe-core that a group of elements breaks.
type Violation struct {
	Group
	Rule string `json:"rule"`
	Help string `json:"help"`
	// Detail is what was measured, for the rules that measure.
	Detail string `json:"detail"`
}

// TabStop is an element that the Tab key has reached.
type TabStop struct {
	Element Named `json:"element"`
	IsFrame bool  `json:"isFrame"`
	// HasParts means that the browser moves the focus inside it, as through the parts of a date.
	HasParts bool `json:"hasParts"`
	// InPopup means that it is in a dialog or a menu, which may keep the focus.
	InPopup bool `json:"inPopup"`
}

// KeyboardProblem is what a KeyboardFault is.
type KeyboardProblem string

// The values of KeyboardProblem.
const (
	// TakesNoFocus and Skipped are controls that the Tab key does not reach.
	TakesNoFocus KeyboardProblem = "takesNoFocus"
	Skipped      KeyboardProblem = "skipped"
	// FocusUnmarked looks the same with the focus as without, and FocusHidden cannot be seen at all.
	FocusUnmarked KeyboardProblem = "focusUnmarked"
	FocusHidden   KeyboardProblem = "focusHidden"
)

// KeyboardFault is a group of elements that a person with only a keyboard cannot use.
type KeyboardFault struct {
	Group
	Problem KeyboardProblem `json:"problem"`
}

// AuditScript adds the AuditCalls to the agent of the world in which it runs.
func AuditScript() string { return auditBundle + SourceURL }

// AuditCalls work once AuditScript has run in the document.
func (a *Agent) AuditCalls() *AuditCalls {
	calls := &AuditCalls{}
	a.bind(calls)
	return calls
}

// The hook sends SocketSendEvent before each message to a WebSocket. The agent cancels it while its world has the flag BlocksSockets.
const (
	SocketSendEvent = "agent-browser:send"
	BlocksSockets   = "agentBrowserBlocksSockets"
)

// BlockSocketsScript runs in World, and starts or ends the blocking of messages to WebSockets.
func BlockSocketsScript(blocks bool) string {
	return fmt.Sprintf("globalThis.%s = %v", BlocksSockets, blocks)
}

// BlockWorkerSocketsScript does the same in a worker, which must have the Binding.
func BlockWorkerSocketsScript(blocks bool) string {
	return fmt.Sprintf("(%s)(%v)%s", functionWith(workerBundle, "blocks", "library.blockSockets(blocks)"), blocks, SourceURL)
}
