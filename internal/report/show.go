package report

import (
	"context"
	"strings"

	"agent-browser/internal/base/styled"
	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
	"agent-browser/state"
)

// show writes the page within a budget, and records what the caller has now seen.
func (p *Page) show(ctx context.Context, v *state.View, t *state.Tree, options Options, budget int) error {
	if options.Text {
		return p.showText(ctx, v, options.Scope, budget)
	}
	previous := v.Number(t)
	var found state.Changes
	if previous != nil {
		found = v.Changes(previous, t)
	}
	s := newSelection(t, found, budget)
	behind := 0
	for i, eligible := range s.eligible {
		if !eligible {
			behind++
			s.eligible[i] = found.Marks[i] != "" && t.Nodes[i].Name != "" || options.IsFull()
		}
	}
	var footer []styled.Line
	isDiff := options.Diff && previous != nil
	if isDiff {
		p.Heading = "Changes:"
		s.onlyChanges()
	} else if behind > 0 && !options.IsFull() && options.Scope == nil {
		footer = styled.All(styled.Context, "  … the page behind the dialog ("+text.Count(behind, "line")+")")
	}
	if options.Scope != nil {
		if err := s.within(ctx, *options.Scope, isDiff); err != nil {
			return err
		}
	} else if len(found.Gone) > 0 && !options.Interactive {
		footer = append(footer, goneLine(found.Gone))
	}
	if options.Interactive {
		p.Heading, s.flat, s.changes = "Interactive Elements:", true, state.Changes{}
		for i := range t.Nodes {
			s.eligible[i] = s.eligible[i] && t.Nodes[i].Kind != ""
		}
	}
	s.left -= size(footer)
	lines, printed, cut := s.lines()
	p.Lines, p.Truncated = append(append(p.Lines, lines...), footer...), cut
	if len(p.Lines) == 0 && isDiff {
		p.Heading += " none"
	} else if len(p.Lines) == 0 {
		p.Heading += " empty"
	}
	if options.WithElements {
		p.Elements = s.elements(printed)
	}
	if options.Scope != nil || options.Interactive {
		v.MarkShown(t, printed)
		return nil
	}
	// A caller who has read every change knows the whole page.
	if isDiff && !cut {
		printed = indexesOf(0, len(t.Nodes))
	}
	v.MarkBaseline(t, printed)
	return nil
}

// within narrows the selection to one element, whether or not it has a line of its own.
func (s *selection) within(ctx context.Context, scope state.Match, keepEligible bool) error {
	inside, err := s.tree.Inside(ctx, scope)
	for i := range inside {
		s.eligible[i] = inside[i] && (s.eligible[i] || !keepEligible && s.tree.Nodes[i].Has(page.BehindModal))
	}
	return err
}

func (p *Page) showText(ctx context.Context, v *state.View, scope *state.Match, budget int) error {
	p.Heading = "Text:"
	content, err := v.Text(ctx, scope, false)
	if err != nil {
		return err
	}
	var lines []styled.Line
	for line := range strings.Lines(content.Text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, styled.Line{Text: "  " + text.Quote(line), Tone: styled.Plain})
		}
	}
	p.Truncated = size(lines) > budget
	p.Lines = append(p.Lines, fit(lines, budget, nil, func(cut int) string {
		return "  … " + text.Count(cut, "line") + "; see state --text --full, or narrow it with --scope TARGET"
	})...)
	return nil
}
