package state

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser"
	"agent-browser/internal/page"
	"agent-browser/internal/target"
	"agent-browser/session"
)

const mostListed = 10

// Match is an element that a target means.
type Match struct {
	session.Element
	// Role and Name are those of the control that it is, or lies in.
	Role, Name string
	// Point is set for a target that is a point, and lies in the top document's viewport.
	Point *page.Point

	control int
	rank    int
}

// String is the element as a step's line names it.
func (m Match) String() string { return DescribeControl(m.Role, m.Name, "") }

// IsInexact says whether the target gave only a part of the element's text.
func (m Match) IsInexact() bool { return m.rank == page.InexactRank }

// Matches is all that a target matches now.
type Matches struct {
	All []Match
	// Hidden counts the elements that only their being hidden kept out.
	Hidden int

	// missed is the link that matched nothing, and within what it was looked for in.
	missed *page.Selector
	within []Match
}

// Match finds all that a target matches, in any frame or shadow root.
func (v *View) Match(ctx context.Context, wanted target.Target, includeHidden bool) (found Matches, err error) {
	top, err := v.Session.Top(ctx)
	if err != nil {
		return found, err
	}
	if wanted.Point != nil {
		return matchPoint(ctx, top, *wanted.Point)
	}
	var scopes []Match
	if wanted.Ref != "" {
		t, err := v.Read(ctx, page.Lazy)
		if err != nil {
			return found, err
		}
		match, err := v.resolve(t, wanted.Ref)
		if err != nil {
			return found, err
		}
		scopes = []Match{match}
	}
	for i, link := range wanted.Chain {
		within := scopes
		switch {
		case link.Engine == page.ByPosition:
			scopes = nth(scopes, link.Nth)
		case i == 0 && wanted.Ref == "":
			found, err = search(ctx, top, nil, link.Selector, includeHidden)
			scopes = best(found.All)
		default:
			found, err = searchWithin(ctx, scopes, link.Selector, includeHidden)
			scopes = best(found.All)
		}
		if err != nil {
			return found, explainSelector(err, link)
		}
		if len(scopes) == 0 {
			return Matches{Hidden: found.Hidden, missed: &link.Selector, within: within}, nil
		}
	}
	found.All = scopes
	return found, nil
}

func explainSelector(err error, link target.Link) error {
	if errors.Is(err, page.BadSelector) {
		return fault.New(fault.Usage, "%s is not valid CSS", text.Quote(link.Value)).WithHint("to match by text, write text=…; to narrow a match, chain with >>")
	}
	return err
}

func matchPoint(ctx context.Context, top *session.Document, point page.Point) (Matches, error) {
	hit, err := top.MatchAt(ctx, point)
	if err != nil {
		return Matches{}, err
	}
	if hit == nil {
		return Matches{}, fault.New(fault.NotVisible, "%v,%v is outside the viewport", point.X, point.Y).WithHint("coordinates count from the viewport's top left; scroll first")
	}
	match := matchIn(top, *hit)
	match.Point = &point
	return Matches{All: []Match{match}}, nil
}

func matchIn(document *session.Document, m page.Match) Match {
	return Match{Element: session.Element{Document: document, ID: m.ID}, Role: m.Role, Name: m.Name, control: m.Control, rank: m.Rank}
}

func nth(matches []Match, n int) []Match {
	if n < 0 {
		n += len(matches)
	}
	if n < 0 || n >= len(matches) {
		return nil
	}
	return matches[n : n+1]
}

// best keeps the exact matches where there are any.
func best(matches []Match) []Match {
	top := 0
	for _, m := range matches {
		top = max(top, m.rank)
	}
	return slices.DeleteFunc(matches, func(m Match) bool { return m.rank < top })
}

func searchWithin(ctx context.Context, scopes []Match, selector page.Selector, includeHidden bool) (all Matches, err error) {
	for len(scopes) > 0 {
		document := scopes[0].Document
		var ids []int
		for len(scopes) > 0 && scopes[0].Document == document {
			ids, scopes = append(ids, scopes[0].ID), scopes[1:]
		}
		found, err := search(ctx, document, ids, selector, includeHidden)
		if err != nil {
			return all, err
		}
		all.All, all.Hidden = append(all.All, found.All...), all.Hidden+found.Hidden
	}
	return all, nil
}

func search(ctx context.Context, document *session.Document, scopes []int, selector page.Selector, includeHidden bool) (all Matches, err error) {
	found, err := document.Query(ctx, selector, scopes, includeHidden)
	if err != nil {
		return all, err
	}
	all.Hidden = found.Hidden
	for _, m := range found.Matches {
		all.All = append(all.All, matchIn(document, m))
	}
	for _, frame := range found.Frames {
		var inner Matches
		child, err := document.Child(ctx, frame)
		if err == nil {
			inner, err = search(ctx, child, nil, selector, includeHidden)
		}
		if err != nil && !errors.Is(err, browser.ErrDocumentGone) {
			return all, err
		}
		all.All, all.Hidden = append(all.All, inner.All...), all.Hidden+inner.Hidden
	}
	return all, nil
}

// Locate finds the one element that a target means now. Where a modal is open, a match in it wins.
func (v *View) Locate(ctx context.Context, wanted target.Target, includeHidden bool) (Match, error) {
	found, err := v.Match(ctx, wanted, includeHidden)
	if err != nil {
		return Match{}, err
	}
	if len(found.All) == 0 {
		if found.Hidden > 0 {
			return Match{}, fault.New(fault.NotVisible, "%s matches only what is hidden (%s)", wanted, text.Count(found.Hidden, "element")).
				WithHint("do what reveals it first; `agent-browser inspect` says why it is hidden")
		}
		failure := fault.New(fault.NotFound, "nothing matches %s", wanted).WithHint("take a ref from the page, or look with `agent-browser find TEXT`")
		if nearest := v.Nearest(found); nearest != "" {
			failure.Details = []string{nearest}
		}
		return Match{}, failure
	}
	match := found.All[0]
	if len(found.All) > 1 {
		if match, err = v.choose(ctx, wanted, found.All); err != nil {
			return Match{}, err
		}
	}
	if match.Role == "" {
		described, err := match.Document.MatchByID(ctx, match.ID)
		described.Rank = match.rank
		return matchIn(match.Document, described), err
	}
	return match, nil
}

func (v *View) choose(ctx context.Context, wanted target.Target, matches []Match) (Match, error) {
	t, err := v.Read(ctx, page.Lazy)
	if err != nil {
		return Match{}, err
	}
	lines := make([]int, min(len(matches), mostListed))
	var inFront []Match
	for i := range lines {
		lines[i] = t.lineOf(matches[i])
		if lines[i] < 0 || !t.Nodes[lines[i]].Has(page.BehindModal) {
			inFront = append(inFront, matches[i])
		}
	}
	if len(inFront) == 1 && len(matches) <= mostListed {
		return inFront[0], nil
	}
	shown := v.number(t)
	failure := fault.New(fault.Ambiguous, "%s matches %d elements", wanted, len(matches)).
		WithHint(`use one of these refs, or narrow the target with >>, as in role=row[name="Ada"] >> text=Delete or … >> nth=0`)
	for i, at := range lines {
		if at >= 0 && t.Nodes[at].Kind != "" {
			shown.refs.show(t, at)
			failure.Details = append(failure.Details, t.Listed(at))
		} else {
			failure.Details = append(failure.Details, fmt.Sprintf("nth=%d %s", i, matches[i]))
		}
	}
	if len(matches) > mostListed {
		failure.Details = append(failure.Details, fmt.Sprintf("… %d more", len(matches)-mostListed))
	}
	return Match{}, failure
}

// lineOf is the index of the line that shows a match, or -1.
func (t *Tree) lineOf(m Match) int {
	for _, id := range []int{m.ID, m.control} {
		if at := t.find(elementKey{m.Document.Serial, id}); at >= 0 {
			return at
		}
	}
	for i := range t.Nodes {
		if t.Nodes[i].ID == m.ID && t.Nodes[i].document == m.Document {
			return i
		}
	}
	return -1
}
