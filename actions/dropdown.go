package actions

import (
	"errors"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser/driver"
	"agent-browser/internal/page"
	"agent-browser/internal/target"
	"agent-browser/session"
	"agent-browser/state"
	"agent-browser/wait"
)

const (
	mostOptionsListed = 20
	// A virtual list shows its options a screen at a time.
	mostScreensSearched = 200
	screenOfOptions     = 200
)

// A list in a dialog may keep the choice to itself until OK is pressed.
const notConfirmed = "not confirmed yet: marked in the list, which is still open"

func titleOf(option page.Option) string {
	title, _, _ := strings.Cut(option.Label, "\n")
	return title
}

// pick returns the index of the option with that label or value, or -1. A part of a label is never enough.
func pick(options []page.Option, wanted string) int {
	wanted = text.Collapse(wanted)
	tests := []func(page.Option) bool{
		func(o page.Option) bool { return text.Collapse(o.Label) == wanted },
		func(o page.Option) bool { return o.Value == wanted && (wanted != "" || o.ID == 0) },
		func(o page.Option) bool { return strings.EqualFold(text.Collapse(o.Label), wanted) },
		func(o page.Option) bool { return strings.EqualFold(titleOf(o), wanted) },
	}
	for _, test := range tests {
		if at := slices.IndexFunc(options, test); at >= 0 {
			return at
		}
	}
	return -1
}

func noSuchOption(dropdown aimed, wanted string, options []page.Option) error {
	var titles, listed []string
	for _, option := range options {
		if title := titleOf(option); !slices.Contains(titles, title) {
			if titles = append(titles, title); len(listed) < mostOptionsListed {
				listed = append(listed, text.Quote(text.Clip(title, 60)))
			}
		}
	}
	if len(titles) > len(listed) {
		listed = append(listed, "and "+text.Count(len(titles)-len(listed), "other"))
	}
	failure := fault.New(fault.NotFound, "%s has no option %s", dropdown, text.Quote(text.Clip(wanted, 100)))
	if len(listed) == 0 {
		return failure.WithHint("it showed no options; if it is not a dropdown, use click: or type:")
	}
	return failure.WithDetails("it has "+strings.Join(listed, ", ")).WithHint("%s", text.DidYouMean(wanted, titles, "name one of those in full"))
}

func optionDisabled(option page.Option) error {
	return fault.New(fault.Disabled, "the option %s is disabled", text.Quote(titleOf(option))).WithHint("choose another")
}

func (st *step) choose(target target.Target, wanted string) error {
	found, err := st.aim(target, page.Approach{Enabled: true, AsField: true})
	if err != nil {
		return err
	}
	field := found.field
	if field.Kind != page.SelectField && field.Kind != page.TextField && field.Kind != page.OtherField || field.Secret {
		return wrongElement(field, "a dropdown")
	}
	st.showValue(wanted, "")
	if field.Kind == page.SelectField {
		return st.chooseNative(target, found, field, wanted)
	}
	return st.chooseCustom(target, found, field, wanted)
}

func (st *step) chooseNative(target target.Target, found aimed, field page.Field, wanted string) error {
	var indexes []int
	var labels []string
	// Options are often fetched.
	err := st.retry(func() error {
		options, err := found.Document.NativeOptions(st.ctx, field.ID)
		if errors.Is(err, page.ElementGone) {
			if found.Match, err = st.View.Locate(st.ctx, target, false); err == nil {
				field.ID, err = found.ID, page.ElementGone
			}
		}
		if err != nil {
			return err
		}
		names := []string{wanted}
		if field.Multiple && pick(options, wanted) < 0 {
			names = strings.Split(wanted, ",")
		}
		indexes, labels = nil, nil
		for _, name := range names {
			at := pick(options, name)
			if at < 0 {
				return noSuchOption(found, name, options)
			} else if options[at].Disabled {
				return optionDisabled(options[at])
			}
			indexes = append(indexes, at)
		}
		slices.Sort(indexes)
		for _, at := range slices.Compact(indexes) {
			labels = append(labels, options[at].Label)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := st.input(nil, false, func(*session.Tab) error { return found.Document.SelectNative(st.ctx, field.ID, indexes) }); err != nil {
		return err
	}
	now, err := st.readBack(target, found)
	switch {
	case now == nil:
		return err
	case now.Value != strings.Join(labels, ", "):
		return choiceRefused(found, now.Value)
	case now.Value != wanted:
		st.note("now " + text.Quote(now.Value))
	}
	return nil
}

func choiceRefused(dropdown aimed, shows string) error {
	return fault.New(fault.ValueRefused, "%s did not keep the choice: it shows %s", dropdown, text.Quote(text.Clip(shows, 120))).WithHint("the app refused it; see the errors and the page for why")
}

func (st *step) chooseCustom(target target.Target, found aimed, field page.Field, wanted string) error {
	list := &optionList{st: st, dropdown: found, wanted: wanted}
	err := list.search(field)
	if list.found != nil && err == nil {
		err = list.take(target)
	} else if partsOf(wanted) != nil && (err == nil || fault.Is(err, fault.NotFound)) {
		err = list.takeEach(target, field, err)
	}
	if err != nil {
		return err
	}
	// The list of a multiple choice stays open, over the fields that follow.
	if st.settled.Frozen || list.look() != nil || len(list.visible) == 0 || field.Kind != page.TextField {
		return nil
	}
	return st.input(nil, false, func(*session.Tab) error { return found.Document.Blur(st.ctx, found.ID) })
}

// take clicks the option that was found, and reads the choice back.
func (l *optionList) take(target target.Target) error {
	st, document, option := l.st, l.dropdown.Document, *l.found
	if option.Disabled {
		return optionDisabled(option)
	}
	// Clicking a chosen option of a multiple choice would take it back.
	if option.Selected && option.Multiple && (strings.Contains(l.shownBefore, titleOf(option)) || l.dropdown.field.Role != "combobox") {
		st.note("already chosen")
		return nil
	}
	var choice aimed
	err := st.retry(func() (err error) {
		match := state.Match{Element: session.Element{Document: document, ID: l.found.ID}, Role: "option", Name: titleOf(option)}
		if choice, err = aimAt(st.ctx, match, page.Approach{Enabled: true}); err == nil && !choice.scrolled {
			return nil
		}
		// It may have been redrawn, or its node reused.
		if l.look() == nil && err == nil && l.found.ID != match.ID {
			return page.ElementGone
		}
		return err
	})
	if err == nil {
		err = st.click(choice, driver.Click{})
	}
	if err != nil {
		return err
	}
	now, err := st.readBack(target, l.dropdown)
	if now == nil {
		return err
	}
	shown, err := document.ShownChoice(st.ctx, now.ID)
	if err != nil {
		return err
	}
	l.dropdown.ID, l.found = now.ID, nil
	stillOpen := l.look() == nil && l.found != nil
	onlyWhatWasTyped := l.typed && now.Value == l.wanted && stillOpen
	switch {
	case strings.Contains(essence(shown), essence(titleOf(option))) && !onlyWhatWasTyped:
		return nil
	case stillOpen && l.found.Selected:
		if l.opened && shown == l.shownBefore && !slices.Contains(st.details, notConfirmed) {
			st.note(notConfirmed)
		}
		return nil
	case shown != l.shownBefore && shown != "" && !stillOpen:
		// A dropdown may show a code or a count for its choice.
		st.note("now " + text.Quote(text.Clip(shown, longestShownValue)))
		return nil
	}
	return choiceRefused(l.dropdown, shown)
}

// optionList looks for an option of a custom dropdown as a person would: open it, type, scroll.
type optionList struct {
	st          *step
	dropdown    aimed
	wanted      string
	shownBefore string
	opened      bool
	typed       bool
	visible     []page.Option
	// seen is every option so far, for the error.
	seen  []page.Option
	found *page.Option
}

func (l *optionList) look() (err error) {
	if l.visible, err = l.dropdown.Document.OpenOptions(l.st.ctx, l.dropdown.ID, l.opened); err != nil {
		return err
	}
	l.seen = append(l.seen, l.visible[:min(len(l.visible), max(0, 1000-len(l.seen)))]...)
	if at := pick(l.visible, l.wanted); at >= 0 {
		l.found = &l.visible[at]
	}
	return nil
}

func (l *optionList) search(field page.Field) (err error) {
	st, document := l.st, l.dropdown.Document
	if l.shownBefore, err = document.ShownChoice(st.ctx, l.dropdown.ID); err != nil {
		return err
	}
	tries := []func() error{
		func() error { return nil },
		l.open,
		func() error { return l.typeAhead(field) },
		l.scrollThrough,
	}
	for _, try := range tries {
		if err = try(); err == nil {
			err = l.look()
		}
		if err != nil || l.found != nil || l.showsParts() {
			return err
		}
	}
	if len(l.visible) > 0 && !l.typed {
		return noSuchOption(l.dropdown, l.wanted, l.seen)
	}
	// Suggestions may come after a longer pause than settling waits for.
	return wait.Retry(st.ctx, st.View, st.limit()/2, func() error {
		if err := l.look(); err != nil || l.found != nil {
			return err
		}
		return noSuchOption(l.dropdown, l.wanted, l.seen)
	})
}

func (l *optionList) open() error {
	if len(l.visible) > 0 {
		return nil
	}
	if err := l.dropdown.Document.NoteBeforeOpening(l.st.ctx); err != nil {
		return err
	}
	l.opened = true
	return l.st.click(l.dropdown, driver.Click{})
}

// typeAhead types into the dropdown, or into the search box that opening it focused.
func (l *optionList) typeAhead(field page.Field) error {
	st, document := l.st, l.dropdown.Document
	box, err := document.FocusedField(st.ctx)
	if err != nil {
		return err
	}
	if box == nil || box.Kind != page.TextField || !l.opened {
		box = &field
	}
	if box.Kind != page.TextField || box.ReadOnly || box.Secret {
		return nil
	}
	l.typed = true
	return st.input(nil, false, func(tab *session.Tab) error {
		if _, err := document.Focus(st.ctx, box.ID, true); err != nil {
			return err
		}
		return st.typeOver(tab, *box, l.wanted)
	})
}

func (l *optionList) scrollThrough() error {
	st := l.st
	for _, by := range []float64{screenOfOptions, -screenOfOptions} {
		for screens := 0; screens < mostScreensSearched && l.found == nil && len(l.visible) > 0; screens++ {
			before := l.visible
			over, err := l.dropdown.Document.ListPoint(st.ctx, before[len(before)/2].ID)
			if err != nil || over == nil {
				return err
			}
			at, err := throughFrames(st.ctx, l.dropdown.Match, page.Aim{Point: *over})
			if err == nil {
				err = st.input(nil, true, func(tab *session.Tab) error {
					return errors.Join(tab.MovePointer(st.ctx, at.at), tab.Wheel(st.ctx, page.Point{Y: by}), l.dropdown.Document.NextFrame(st.ctx))
				})
			}
			if err == nil {
				err = l.look()
			}
			if err != nil {
				return err
			}
			if slices.EqualFunc(before, l.visible, func(a, b page.Option) bool { return a.Label == b.Label }) {
				break
			}
		}
	}
	return nil
}
