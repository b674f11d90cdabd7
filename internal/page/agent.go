package page

import (
	"context"
	"sync/atomic"
	"time"
)

// Agent is the script in one document.
type Agent struct {
	Calls

	transport Transport
	step      stepCalls
	version   int
	nodes     []Node
	// changed means that nodes differ from the last Snapshot's.
	changed bool
	// ahead came with the last Settle.
	ahead *snapshotAhead
	// approached is the field that the last Approach read, and fieldAhead is that field as the last call, a Settle, found it.
	approached int
	fieldAhead atomic.Pointer[Field]
	// endedStep is a step of whose end the page has yet to hear.
	endedStep atomic.Pointer[int]
}

// NewAgent wraps a document in which AgentScript has run.
func NewAgent(transport Transport) *Agent {
	a := &Agent{transport: transport}
	a.bind(&a.Calls)
	a.bind(&a.step)
	return a
}

// Approach scrolls an element clear if it must, and finds a point on it.
func (a *Agent) Approach(ctx context.Context, id int, how Approach) (Aim, error) {
	if how.IfUnchanged && a.changed {
		return Aim{}, PageChanged
	}
	a.ahead = nil
	aim, err := a.step.Approach(ctx, id, how)
	a.approached = aim.Field.ID
	return aim, err
}

// Begin starts a step. With a pointer target, a press that lands elsewhere is blocked; target 0
// blocks every press in this document.
func (a *Agent) Begin(ctx context.Context, pointerTarget *int) error {
	a.ahead, a.approached = nil, 0
	return a.step.Begin(ctx, pointerTarget)
}

// Settled is the state of a step's work in one document.
type Settled struct {
	Pending   []string `json:"pending"`
	TimedOut  bool     `json:"timedOut"`
	Abandoned []string `json:"abandoned"`
	// Busy means that work started or ended since the last call.
	Busy   bool `json:"busy"`
	Effect bool `json:"effect"`
	// Idle means that the step waits only for timers and animations, and that the caller may skip time.
	Idle  bool        `json:"idle"`
	Clock Clock       `json:"clock"`
	Later []LateTimer `json:"later"`
}

// readAhead names what the daemon will ask for once the step has settled.
type readAhead struct {
	Reading Reading `json:"reading,omitempty"`
	Have    int     `json:"have"`
	Field   int     `json:"field"`
}

type settledWithPage struct {
	Settled
	Step     int            `json:"step"`
	Snapshot *snapshotPatch `json:"snapshot,omitempty"`
	Field    *Field         `json:"field,omitempty"`
}

// Settle waits for the step's work. Unless next is empty,
// it may fetch that Snapshot ahead of time, and the approached Field.
func (a *Agent) Settle(ctx context.Context, pace Pace, next Reading) (Settled, error) {
	a.ahead = nil
	reply, err := a.step.Settle(ctx, pace, readAhead{next, a.version, a.approached})
	if a.fieldAhead.Store(reply.Field); reply.Snapshot != nil {
		a.ahead = &snapshotAhead{a.apply(*reply.Snapshot), next, reply.Step, time.Now()}
	}
	return reply.Settled, err
}

// Field reads the field that an element is, labels or wraps.
func (a *Agent) Field(ctx context.Context, id int) (Field, error) {
	if ahead := a.fieldAhead.Swap(nil); ahead != nil && ahead.ID == id {
		return *ahead, nil
	}
	return a.step.Field(ctx, id)
}
