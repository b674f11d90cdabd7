package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"
)

// ErrElementGone means that an id's element has left the document.
var ErrElementGone = errors.New("element is gone")

// Transport runs CallFunction in one document.
type Transport func(ctx context.Context, request string) (string, error)

// Agent is the script in one document. Its methods mirror src/agent/main.ts.
type Agent struct {
	transport Transport
	version   int
	nodes     []Node
	// changed means that nodes differ from the last Snapshot's.
	changed bool
	// ahead came with the last Settle.
	ahead *lookAhead
	// approached is the field that the last Approach read, and fieldAhead is that field as the last call, a Settle, found it.
	approached int
	fieldAhead atomic.Pointer[Field]
	// endedStep is a step of whose end the page has yet to hear.
	endedStep atomic.Pointer[int]
}

// NewAgent wraps a document in which AgentScript has run.
func NewAgent(transport Transport) *Agent { return &Agent{transport: transport} }

func call[T any](ctx context.Context, a *Agent, name string, args ...any) (result T, err error) {
	encoded, err := json.Marshal([]any{name, append([]any{}, args...), a.endedStep.Swap(nil)})
	if err != nil {
		return result, err
	}
	a.fieldAhead.Store(nil)
	reply, err := a.transport(ctx, string(encoded))
	if err != nil {
		if strings.Contains(err.Error(), ErrElementGone.Error()) {
			return result, ErrElementGone
		}
		return result, err
	}
	if err := json.Unmarshal([]byte(reply), &result); err != nil {
		return result, fmt.Errorf("reading the page's answer to %s: %w", name, err)
	}
	return result, nil
}

func (a *Agent) do(ctx context.Context, name string, args ...any) error {
	_, err := call[any](ctx, a, name, args...)
	return err
}

// Begin starts a step. With a pointer target, a press that lands elsewhere is blocked; target 0
// blocks every press in this document.
func (a *Agent) Begin(ctx context.Context, pointerTarget *int) error {
	a.ahead, a.approached = nil, 0
	return a.do(ctx, "begin", pointerTarget)
}

// Settled is the state of a step's work in one document.
type Settled struct {
	Pending   []string `json:"pending"`
	TimedOut  bool     `json:"timedOut"`
	Abandoned []string `json:"abandoned"`
	// Busy means that work started or ended since the last call.
	Busy   bool `json:"busy"`
	Effect bool `json:"effect"`
}

type look struct {
	Reading Reading `json:"reading"`
	Have    int     `json:"have"`
	Field   int     `json:"field"`
}

// Settle waits for the step's work, after the next frame if afterFrame is set. Unless next is empty,
// it may fetch that Snapshot ahead of time, and the approached Field.
func (a *Agent) Settle(ctx context.Context, limit time.Duration, afterFrame bool, next Reading) (Settled, error) {
	a.ahead = nil
	reply, err := call[struct {
		Settled
		Step     int            `json:"step"`
		Snapshot *snapshotPatch `json:"snapshot"`
		Field    *Field         `json:"field"`
	}](ctx, a, "settleAndLook", limit.Milliseconds(), afterFrame, look{next, a.version, a.approached})
	if a.fieldAhead.Store(reply.Field); reply.Snapshot != nil {
		a.ahead = &lookAhead{a.apply(*reply.Snapshot), next, reply.Step, time.Now()}
	}
	return reply.Settled, err
}

// NextFrame returns once the document has been drawn.
func (a *Agent) NextFrame(ctx context.Context) error { return a.do(ctx, "nextFrame") }

// NextChange returns when the DOM changes, or after limit.
func (a *Agent) NextChange(ctx context.Context, limit time.Duration) error {
	return a.do(ctx, "nextChange", limit.Milliseconds())
}

// Text is a document's own text, and the frame elements that hold more.
type Text struct {
	Text string `json:"text"`
	// Recased is what CSS draws in another case, as it is drawn.
	Recased string `json:"recased"`
	Frames  []int  `json:"frames"`
}

// Text is the visible text of an element, or of the document when id is 0. Unless enough is empty, it may end after that.
func (a *Agent) Text(ctx context.Context, id int, includeHidden bool, enough string) (Text, error) {
	return call[Text](ctx, a, "text", id, includeHidden, enough)
}

// Scroll scrolls the box around an element, or the page when id is 0; by most of the box when pixels is 0.
// Where there is no such box, it returns the distance for the wheel.
func (a *Agent) Scroll(ctx context.Context, id int, direction string, pixels int) (*Point, error) {
	return call[*Point](ctx, a, "scroll", id, direction, pixels)
}

// ScrollIntoView centres an element.
func (a *Agent) ScrollIntoView(ctx context.Context, id int) error {
	return a.do(ctx, "scrollIntoView", id)
}
