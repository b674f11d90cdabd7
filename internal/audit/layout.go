package audit

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"agent-browser/internal/finding"
	"agent-browser/internal/page"
	"agent-browser/session"
	"agent-browser/state"
)

// UsualWidths are those of a phone, a tablet and a desktop.
var UsualWidths = []int{360, 768, 1280}

// Sweep says where the layout is checked.
type Sweep struct {
	Widths []int
	// AtBreakpoints adds the present width, and both sides of each breakpoint of the page's media and container queries.
	AtBreakpoints bool
	// BothSchemes checks light and dark, where the page follows them.
	BothSchemes bool
}

// viewport is a width in a colour scheme. The scheme is "" where none is emulated, which is light.
type viewport struct {
	width  int
	scheme string
}

func (a Auditor) viewport() viewport {
	b := a.View.Session.Browser
	return viewport{b.Options().Width, b.Emulation().ColorScheme}
}

func (v viewport) inOtherScheme() viewport {
	return viewport{v.width, map[bool]string{true: "light", false: "dark"}[v.scheme == "dark"]}
}

// moveTo gives the page a viewport, and lets it adapt.
func (a Auditor) moveTo(ctx context.Context, wanted viewport) error {
	now, s := a.viewport(), a.View.Session
	if now == wanted {
		return nil
	}
	return a.step(ctx, func(tab *session.Tab) (err error) {
		if emulation := s.Browser.Emulation(); now.scheme != wanted.scheme {
			emulation.ColorScheme = wanted.scheme
			err = s.Emulate(ctx, emulation)
		}
		if now.width != wanted.width && err == nil {
			err = tab.Resize(ctx, wanted.width, s.Browser.Options().Height)
		}
		return err
	})
}

// returnTo is moveTo for the end of a check, which may have been cut short.
func (a Auditor) returnTo(ctx context.Context, home viewport) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), restoreLimit)
	defer cancel()
	return a.moveTo(ctx, home)
}

// sweeper is one check of the layout under way.
type sweeper struct {
	Auditor
	home      viewport
	documents []*session.Document
	// hasSchemes means that the page is checked in both.
	hasSchemes bool
	// margins holds those of the containers, at each width that the page has had.
	margins map[int]map[string]float64
	checked map[int]bool
	found   []*sighting
	notes   []string
}

// sighting is a finding, and where it has been seen so far.
type sighting struct {
	finding.Finding
	schemes                 map[string]bool
	isWanted, sizedByScript bool
	// beforeResizing means that the page had it at the width that it came with.
	beforeResizing bool
}

// Layout checks the whole page at several widths. It puts back the viewport and the colour scheme, and leaves the page scrolled to its top.
func (a Auditor) Layout(ctx context.Context, sweep Sweep) (result Result, err error) {
	s := &sweeper{Auditor: a, home: a.viewport(), margins: map[int]map[string]float64{}, checked: map[int]bool{}}
	err = s.run(ctx, sweep)
	if err = cmp.Or(err, a.returnTo(ctx, s.home)); err != nil {
		return result, err
	}
	for _, seen := range s.found {
		if slices.Sort(seen.Widths); s.hasSchemes && len(seen.schemes) == 1 {
			seen.Scheme = slices.Collect(maps.Keys(seen.schemes))[0]
		}
		if seen.MayComeFromResizing = seen.sizedByScript && !seen.beforeResizing; seen.isWanted {
			result.Findings = append(result.Findings, seen.Finding)
		}
	}
	result.Widths, result.Notes = slices.Sorted(maps.Keys(s.checked)), s.notes
	return result, nil
}

func (s *sweeper) run(ctx context.Context, sweep Sweep) error {
	tree, err := s.View.Read(ctx, page.Lazy)
	if err != nil {
		return err
	}
	s.documents = tree.Documents()
	var queries page.Queries
	if sweep.AtBreakpoints || sweep.BothSchemes {
		if queries, err = s.readQueries(ctx); err != nil {
			return err
		}
	}
	if s.hasSchemes = sweep.BothSchemes && queries.HasDarkScheme; sweep.BothSchemes && !s.hasSchemes {
		if s.hasSchemes, err = s.followsScheme(ctx); err != nil {
			return err
		}
	}
	widths := slices.Clone(sweep.Widths)
	if sweep.AtBreakpoints {
		widths = slices.Concat(widths, []int{s.home.width}, s.sidesOf(queries.Breakpoints))
	}
	// The present width comes first, while no resizing can have marked the page. Then the page narrows, and then widens.
	slices.SortFunc(widths, func(a, b int) int { return cmp.Compare(s.distance(a), s.distance(b)) })
	for _, width := range widths {
		if err := s.checkAt(ctx, width); err != nil {
			return err
		}
	}
	if sweep.AtBreakpoints {
		return s.checkContainers(ctx)
	}
	return nil
}

func (s *sweeper) distance(width int) int {
	if width <= s.home.width {
		return s.home.width - width
	}
	return width
}

// followsScheme finds a dark theme that a script applies, or that the browser's own colours make.
func (s *sweeper) followsScheme(ctx context.Context) (bool, error) {
	before, err := s.rest(ctx, s.home)
	if err != nil {
		return false, err
	}
	after, err := s.rest(ctx, s.home.inOtherScheme())
	return before != after, err
}

// rest brings the page to rest in a viewport, notes its containers' margins, and returns its colours.
func (s *sweeper) rest(ctx context.Context, in viewport) (colors string, err error) {
	if err := s.moveTo(ctx, in); err != nil {
		return "", err
	}
	resting := make([]page.Resting, len(s.documents))
	err = inEach(ctx, s.documents, func(i int, d document) (err error) {
		resting[i], err = d.ComeToRest(ctx)
		return err
	})
	s.margins[in.width] = map[string]float64{}
	for i, each := range resting {
		colors += each.Colors
		for container, margin := range each.Margins {
			s.margins[in.width][fmt.Sprint(i, " ", container)] = margin
		}
	}
	return colors, err
}

func (s *sweeper) checkAt(ctx context.Context, width int) error {
	if s.checked[width] {
		return nil
	}
	viewports := []viewport{{width, s.home.scheme}}
	if s.hasSchemes {
		// Beginning with the scheme in force saves a change.
		viewports = []viewport{{width, s.viewport().scheme}}
		viewports = append(viewports, viewports[0].inOtherScheme())
	}
	for _, in := range viewports {
		if _, err := s.rest(ctx, in); err != nil {
			return err
		}
		defects, err := state.AllDefects(ctx, s.documents)
		if err != nil {
			return err
		}
		for i, f := range finding.OfDefects(defects) {
			s.note(ctx, f, in, defects[i].SizedByScript)
		}
	}
	s.checked[width] = true
	return nil
}

func (s *sweeper) note(ctx context.Context, f finding.Finding, in viewport, sizedByScript bool) {
	at := slices.IndexFunc(s.found, func(seen *sighting) bool { return seen.IsSameCause(f) })
	if at < 0 {
		isWanted := s.complete(ctx, &f)
		at, s.found = len(s.found), append(s.found, &sighting{
			Finding: f, schemes: map[string]bool{}, isWanted: isWanted, beforeResizing: in.width == s.home.width && len(s.checked) == 0,
		})
	}
	seen := s.found[at]
	if !slices.Contains(seen.Widths, in.width) {
		seen.Widths = append(seen.Widths, in.width)
	}
	seen.schemes[cmp.Or(in.scheme, "light")], seen.sizedByScript = true, seen.sizedByScript || sizedByScript
	// The message gives sizes, which are those of the narrowest viewport.
	if in.width == slices.Min(seen.Widths) && f.Subject() == seen.Subject() {
		seen.Message, seen.Kind = f.Message, f.Kind
		seen.isWanted = seen.isWanted && !s.Ignore.Drops(seen.Finding)
	}
	seen.Alike = max(seen.Alike, f.Alike)
}
