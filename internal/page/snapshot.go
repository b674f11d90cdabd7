package page

import (
	"context"
	"time"
)

// Flags are facts about a Node.
type Flags int

// The values of Flags.
const (
	InView Flags = 1 << iota
	Row
	BehindModal
)

// State is a name and, unless it is a flag, a value.
type State []any

// Node is one line of a document's tree.
type Node struct {
	ID    int    `json:"id"`
	Depth int    `json:"depth"`
	Role  string `json:"role"`
	Name  string `json:"name"`
	// Kind is the first half of its ref, or empty where it gets none.
	Kind   string  `json:"kind,omitempty"`
	States []State `json:"states,omitempty"`
	Flags  Flags   `json:"flags"`
}

// BuildError is what a dev server says of a failed build. As it is first read, the message may hold the other two.
type BuildError struct {
	Message string `json:"message"`
	File    string `json:"file,omitempty"`
	Frame   string `json:"frame,omitempty"`
}

// Snapshot is a document as a person sees it.
type Snapshot struct {
	Nodes      []Node      `json:"-"`
	URL        string      `json:"url"`
	Title      string      `json:"title"`
	Above      int         `json:"above"`
	Below      int         `json:"below"`
	BuildError *BuildError `json:"buildError,omitempty"`
	// Defects are those that are known, from this and earlier looks at the viewport and at what changed.
	Defects []Defect `json:"defects,omitempty"`
	// Changed means that Nodes differ from those of the previous Snapshot.
	Changed bool `json:"-"`
}

// snapshotPatch builds a tree out of the one that the daemon has.
type snapshotPatch struct {
	Snapshot
	Version int     `json:"version"`
	Patch   []piece `json:"patch"`
}

// piece is either a run of the previous nodes, or new ones.
type piece struct {
	From  int    `json:"from"`
	Count int    `json:"count"`
	Nodes []Node `json:"nodes,omitempty"`
}

// Reading says how much of the page a Snapshot may take on trust.
type Reading string

// The values of Reading.
const (
	// Lazy trusts the last tree while the DOM is unchanged, and leaves the step open.
	// That is enough to check a ref, but not to report, since styles can change alone.
	Lazy Reading = "lazy"
	// Brief is Lazy, but ends the step. It is for a step that was sure to change nothing.
	Brief Reading = "brief"
	// ForReport ends the step, and walks all but the unchanged off-screen rows of long lists.
	ForReport Reading = "report"
	// Thorough walks those too.
	Thorough Reading = "thorough"
)

const (
	// A snapshot taken ahead serves only the command that asked for it.
	aheadLifetime = 20 * time.Millisecond
	// The end of a step goes with the next call, unless none comes this soon.
	endDelay = 4 * time.Millisecond
)

type snapshotAhead struct {
	Snapshot
	reading Reading
	step    int
	taken   time.Time
}

// Snapshot reads the tree. It must not overlap another call to Snapshot, Begin, Approach or Settle.
func (a *Agent) Snapshot(ctx context.Context, reading Reading) (snapshot Snapshot, err error) {
	ahead := a.ahead
	a.fieldAhead.Store(nil)
	if a.ahead = nil; ahead != nil && reading == ahead.reading && time.Since(ahead.taken) < aheadLifetime {
		snapshot = ahead.Snapshot
		a.endSoon(context.WithoutCancel(ctx), ahead.step)
	} else {
		reply, err := a.step.Snapshot(ctx, a.version, reading)
		if err != nil {
			return snapshot, err
		}
		snapshot = a.apply(reply)
	}
	snapshot.Changed, a.changed = a.changed, false
	return snapshot, nil
}

func (a *Agent) endSoon(ctx context.Context, step int) {
	a.endedStep.Store(&step)
	time.AfterFunc(endDelay, func() {
		if a.endedStep.CompareAndSwap(&step, nil) {
			_ = a.step.End(ctx, step) // a page that does not answer is found out by the next call
		}
	})
}

func (a *Agent) apply(reply snapshotPatch) Snapshot {
	size := 0
	for _, piece := range reply.Patch {
		size += piece.Count + len(piece.Nodes)
	}
	if size != len(a.nodes) || len(reply.Patch) > 1 || size > 0 && reply.Patch[0].Count != size {
		nodes := make([]Node, 0, size)
		for _, piece := range reply.Patch {
			nodes = append(append(nodes, a.nodes[piece.From:piece.From+piece.Count]...), piece.Nodes...)
		}
		a.nodes, a.changed = nodes, true
	}
	a.version, reply.Nodes = reply.Version, a.nodes
	return reply.Snapshot
}
