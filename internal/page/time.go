package page

// The lengths of timers, in ms, that decide how a step treats them.
const (
	// LongestAwaitedTimer is the longest that a step waits for.
	LongestAwaitedTimer = 500
	// LongestLaterTimer is the longest that a report lists, and that a check for errors lets run.
	LongestLaterTimer = 2999
	// LongestFinalTimer is the longest that the end of a flow lets run.
	LongestFinalTimer = 10000
)

// ShortestSkip is the least time, in ms, that is quicker to skip than to wait for.
const ShortestSkip = 4

// Pace says how one call to Settle spends its time. Times are in ms.
type Pace struct {
	// Step is the daemon's number for the step under way.
	Step  int   `json:"step"`
	Limit int64 `json:"limit"`
	// AfterFrame first lets the page draw.
	AfterFrame bool `json:"afterFrame"`
	// MaySkip makes the call return as soon as the step is Idle.
	MaySkip bool `json:"maySkip"`
	// Skip first moves the document's clocks forward, unless something has happened since the last call.
	Skip int64 `json:"skip"`
	// Lead is the least by which the document's date is to be ahead, so that all frames agree.
	Lead int64 `json:"lead"`
}

// Clock is the state of a document's time, in ms.
type Clock struct {
	// IdleFor is how long nothing will happen. It is 0 while anything is under way that the clock does not drive.
	IdleFor int64 `json:"idleFor"`
	// Lead is how far the date is ahead of the real one.
	Lead int64 `json:"lead"`
	// Skipped is how much of Pace.Skip was skipped.
	Skipped int64 `json:"skipped"`
	// Stirred means that some script has run since the last call, and may have sent another frame a message.
	Stirred bool `json:"stirred"`
}

// LateTimer is a timer that a step left running.
type LateTimer struct {
	Step int `json:"step"`
	// Length and FiresIn are in ms.
	Length  int64 `json:"length"`
	FiresIn int64 `json:"firesIn"`
	// Stack is where it was set, as V8 writes it.
	Stack string `json:"stack"`
}
