package page

import "context"

// TimingCalls belong to the audit script. They read what the browser notes of a document's speed.
type TimingCalls struct {
	// BeginTiming leaves out all that went before. Without it, the timing starts with the document's load.
	BeginTiming func(ctx context.Context) error
	// EndTiming waits for the next paint, and stops.
	EndTiming func(ctx context.Context) (Timing, error)
}

// Timing is in ms since the document's navigation began.
type Timing struct {
	// IsLoad means that the document came after BeginTiming.
	IsLoad bool `json:"isLoad"`
	// FirstPaint and LargestPaint are 0 where nothing was painted. Largest is nil if that element has gone.
	FirstPaint   float64 `json:"firstPaint"`
	LargestPaint float64 `json:"largestPaint"`
	Largest      *Named  `json:"largest,omitempty"`
	// HadInput means that there was some. SlowestInput is the event that waited longest for a paint, if that took ShortestInput or more.
	HadInput     bool    `json:"hadInput"`
	SlowestInput string  `json:"slowestInput"`
	NextPaint    float64 `json:"nextPaint"`
	LongTasks    []Span  `json:"longTasks"`
	// ShiftScore sums the layout shifts that no input explains.
	ShiftScore float64 `json:"shiftScore"`
	Shifts     []Shift `json:"shifts"`
}

// ShortestInput is the least time from an input to a paint that a browser tells, in ms.
const ShortestInput = 16

// Span is a stretch of time.
type Span struct {
	Start float64 `json:"start"`
	End   float64 `json:"end"`
}

// Shift is how far an element jumped.
type Shift struct {
	Element Named `json:"element"`
	By      Point `json:"by"`
}

// TimingCalls work once AuditScript has run in the document.
func (a *Agent) TimingCalls() *TimingCalls {
	calls := &TimingCalls{}
	a.bind(calls)
	return calls
}

// Renders is what RendersScript has counted.
type Renders struct {
	IsDevelopment bool `json:"isDevelopment"`
	// Components has those that rendered most, in that order.
	Components []Rendered `json:"components"`
}

// Rendered is a component. File or Stack says where it was written or used, if its framework tells.
type Rendered struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
	File  string `json:"file"`
	Stack string `json:"stack"`
}

// StopRenders is the key, for Symbol.for, of the function on the window that ends RendersScript and returns Renders.
const StopRenders = "agent-browser:renders"

// RendersScript runs in the app's own world, and counts the renders of React and Vue components until StopRendersScript.
func RendersScript() string { return rendersBundle + SourceURL }

// StopRendersScript evaluates to Renders, and undoes RendersScript.
const StopRendersScript = `window[Symbol.for("` + StopRenders + `")]?.()`
