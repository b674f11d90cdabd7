package report

import (
	"context"
	"fmt"
	"slices"

	"agent-browser/internal/base/styled"
	"agent-browser/internal/finding"
	"agent-browser/state"
)

const (
	mostNewFindings = 5
	mostFindings    = 50
)

// addLayout lists the layout findings that are new, or under AllErrors all of the page's.
func (r *Report) addLayout(ctx context.Context, v *state.View, t *state.Tree, options Options) {
	defects, most := v.NewDefects(t), mostNewFindings
	if options.AllErrors {
		// A page that goes away meanwhile leaves those that its tree has.
		all, err := state.AllDefects(ctx, t.Documents())
		if defects, most, r.AllLayout = t.Defects, mostFindings, true; err == nil {
			defects = all
		}
		v.MarkDefectsShown(t, defects)
	}
	findings := finding.OfDefects(defects)
	if options.IsFull() && r.AllLayout {
		most = len(findings)
	}
	for _, f := range findings {
		if len(r.Layout) < most || options.IgnoreFinding != nil {
			f.Trace(ctx)
		}
		switch {
		case options.IgnoreFinding.Drops(f):
		case len(r.Layout) == most:
			r.MoreLayout++
		default:
			if f.Widths = append(f.Widths, v.Session.Browser.Options().Width); options.WithElements {
				f.Address(ctx)
			}
			r.Layout = append(r.Layout, f)
		}
	}
	if !options.NoState {
		finding.GiveRefs(v, t, r.Layout)
	}
}

func (r *Report) layoutLines() []styled.Line {
	if len(r.Layout) == 0 {
		return nil
	}
	heading, advice := fmt.Sprint("Layout: ", len(r.Layout)+r.MoreLayout), "see `state --full`"
	if !r.AllLayout {
		heading, advice = heading+" new", "see `state`"
	}
	var lines []styled.Line
	for _, f := range r.Layout {
		lines = append(lines, styled.Line{Text: "  " + f.String(), Tone: styled.Plain})
	}
	rest := func(cut int) string { return fmt.Sprintf("  … %d more; %s", cut+r.MoreLayout, advice) }
	if size(lines) > r.Budget/4 {
		lines = fit(lines, r.Budget/4, nil, rest)
	} else if r.MoreLayout > 0 {
		lines = append(lines, styled.Line{Text: rest(0), Tone: styled.Plain})
	}
	return slices.Concat(styled.All(styled.Warning, heading), lines)
}
