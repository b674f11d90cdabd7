package page

import "context"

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
	Kind   string  `json:"kind"`
	States []State `json:"states"`
	Flags  Flags   `json:"flags"`
}

// BuildError is what a dev server's overlay says.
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
	BuildError *BuildError `json:"buildError"`
	// Changed means that Nodes differ from those of the previous Snapshot.
	Changed bool `json:"-"`
}

type snapshotPatch struct {
	Snapshot
	Version int `json:"version"`
	Patch   []struct {
		From  int    `json:"from"`
		Count int    `json:"count"`
		Nodes []Node `json:"nodes"`
	} `json:"patch"`
}

// Snapshot ends the step and reads the tree. A lazy one leaves the step open, and trusts the
// previous tree while the DOM is unchanged. Calls must not overlap.
func (a *Agent) Snapshot(ctx context.Context, lazy bool) (Snapshot, error) {
	reply, err := call[snapshotPatch](ctx, a, "snapshot", a.version, lazy)
	if err != nil {
		return Snapshot{}, err
	}
	size := 0
	for _, piece := range reply.Patch {
		size += piece.Count + len(piece.Nodes)
	}
	reply.Changed = size != len(a.nodes) || len(reply.Patch) > 1 || (size > 0 && reply.Patch[0].Count != size)
	if reply.Changed {
		nodes := make([]Node, 0, size)
		for _, piece := range reply.Patch {
			nodes = append(append(nodes, a.nodes[piece.From:piece.From+piece.Count]...), piece.Nodes...)
		}
		a.nodes = nodes
	}
	a.version, reply.Nodes = reply.Version, a.nodes
	return reply.Snapshot, nil
}

// IDsInside lists an element and all that is drawn under it.
func (a *Agent) IDsInside(ctx context.Context, id int) ([]int, error) {
	return call[[]int](ctx, a, "idsInside", id)
}
