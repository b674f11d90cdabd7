package observe

import (
	"context"

	"agent-browser/internal/finding"
	"agent-browser/state"
)

// layoutOf lists the layout defects that an element suffers or causes.
func layoutOf(ctx context.Context, match state.Match) ([]finding.Finding, error) {
	defects, err := match.Document.Defects(ctx, match.ID)
	findings := finding.OfDefects(state.DefectsIn(match.Document, defects))
	for i := range findings {
		findings[i].Address(ctx)
	}
	return findings, err
}
