package audit

import (
	"context"
	"errors"
	"slices"
	"strings"

	"agent-browser/internal/browser/install"
	"agent-browser/internal/finding"
	"agent-browser/internal/page"
)

// Accessibility runs axe-core's WCAG A and AA rules in the page and its frames. It changes nothing.
// The elements of one component that break one rule are one finding.
func (a Auditor) Accessibility(ctx context.Context) (result Result, err error) {
	axe, err := install.EnsureAxe(ctx)
	if err != nil {
		return result, err
	}
	tree, err := a.View.Read(ctx, page.Lazy)
	if err != nil {
		return result, err
	}
	documents := tree.Documents()
	violations, notes := make([][]page.Violation, len(documents)), make([][]string, len(documents))
	err = inEach(ctx, documents, func(i int, d document) error {
		err := d.Load(ctx, "axe-core", axe+page.SourceURL)
		if err == nil {
			violations[i], err = d.RunAxe(ctx)
		}
		if i > 0 && errors.Is(err, page.Thrown) {
			notes[i], err = []string{"axe-core did not check a frame: " + err.Error()}, nil
		}
		return err
	})
	for i, d := range documents {
		for _, violation := range violations[i] {
			a.add(ctx, &result, finding.OfViolation(d, violation))
		}
	}
	slices.SortStableFunc(result.Findings, func(a, b finding.Finding) int { return strings.Compare(a.Rule, b.Rule) })
	result.Notes = slices.Compact(slices.Concat(notes...))
	return result, err
}

// add keeps a finding at the present width, or counts it with an earlier one from the same line of source.
func (a Auditor) add(ctx context.Context, result *Result, f finding.Finding) {
	if f.Widths = []int{a.viewport().width}; !a.complete(ctx, &f) {
		return
	}
	at := slices.IndexFunc(result.Findings, func(other finding.Finding) bool {
		return other.Key == f.Key || f.Source != "" && other.Source == f.Source && other.Problem == f.Problem && other.Detail == f.Detail
	})
	if at < 0 {
		result.Findings = append(result.Findings, f)
	} else {
		result.Findings[at].Alike += f.Alike + 1
	}
}
