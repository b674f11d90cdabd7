package state

import (
	"context"
	"slices"
	"strings"

	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
)

// show writes the page within a budget, and records what the caller has now seen.
func (v *View) show(ctx context.Context, t *Tree, out *Page, options Options, budget int) error {
	if options.Text {
		return v.showText(ctx, out, options, budget)
	}
	shown := v.number(t)
	var found changes
	if shown.tree != nil {
		found = compare(shown.tree, t)
	}
	s := newSelection(t, found, budget)
	behind := 0
	for i, eligible := range s.eligible {
		if !eligible {
			behind++
			s.eligible[i] = found.marks[i] != "" && t.Nodes[i].Name != "" || options.Full
		}
	}
	var footer []string
	out.heading = "Page:"
	isDiff := options.Diff && shown.tree != nil
	if isDiff {
		out.heading = "Changes:"
		s.onlyChanges()
	} else if behind > 0 && !options.Full && options.Scope == nil {
		footer = append(footer, "  … the page behind the dialog ("+text.Count(behind, "line")+")")
	}
	if options.Scope != nil {
		if err := s.within(ctx, *options.Scope, isDiff); err != nil {
			return err
		}
	} else if len(found.gone) > 0 && !options.Interactive {
		footer = append(footer, goneLine(found.gone))
	}
	if options.Interactive {
		out.heading, s.flat, s.changes = "Interactive Elements:", true, changes{}
		for i := range t.Nodes {
			s.eligible[i] = s.eligible[i] && t.Nodes[i].Kind != ""
		}
	}
	s.left -= size(footer)
	lines, printed, cut := s.lines()
	out.Lines, out.Truncated = append(append([]string{}, lines...), footer...), cut
	if len(out.Lines) == 0 && isDiff {
		out.heading += " none"
	} else if len(out.Lines) == 0 {
		out.heading += " empty"
	}
	out.Elements = s.elements(printed)
	shown.record(t, printed, isDiff && !cut, options.Scope == nil && !options.Interactive)
	return nil
}

func (s *selection) elements(printed []int) elementList {
	return func() (elements []Element) {
		for _, i := range printed {
			if s.tree.Nodes[i].Kind != "" {
				elements = append(elements, s.tree.element(i, len(elements), s.longest, s.changes.marks[i]))
			}
		}
		return elements
	}
}

// record notes what was printed. A caller who has read every change knows the whole page.
func (p *shownPage) record(t *Tree, printed []int, knowsAll, isBaseline bool) {
	if knowsAll && isBaseline {
		printed = indexesOf(0, len(t.Nodes))
	}
	for _, i := range printed {
		p.refs.show(t, i)
	}
	if isBaseline {
		p.tree = t
	}
}

// within narrows the selection to one element, whether or not it has a line of its own.
func (s *selection) within(ctx context.Context, scope Match, keepEligible bool) error {
	ids, err := scope.Document.IDsInside(ctx, scope.ID)
	if err != nil {
		return err
	}
	slices.Sort(ids)
	until := 0
	for i := range s.tree.Nodes {
		n := &s.tree.Nodes[i]
		if _, inside := slices.BinarySearch(ids, n.ID); inside && n.document == scope.Document {
			until = max(until, n.end)
		}
		s.eligible[i] = i < until && (s.eligible[i] || !keepEligible && n.has(page.BehindModal))
	}
	return nil
}

func (v *View) showText(ctx context.Context, out *Page, options Options, budget int) error {
	out.heading = "Text:"
	content, err := v.Text(ctx, options.Scope, false)
	if err != nil {
		return err
	}
	var lines []string
	for line := range strings.Lines(content.Text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, "  "+text.Quote(line))
		}
	}
	out.Truncated = size(lines) > budget
	out.Lines = append(out.Lines, fit(lines, budget, nil, func(cut int) string {
		return "  … " + text.Count(cut, "line") + "; see state --text --full, or narrow it with --scope TARGET"
	})...)
	return nil
}
