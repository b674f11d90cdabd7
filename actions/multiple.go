package actions

import (
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
	"agent-browser/internal/target"
)

// partsOf splits a,b. It returns nil for what cannot be a list of choices.
func partsOf(wanted string) []string {
	parts := strings.Split(wanted, ",")
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	if len(parts) < 2 || slices.Contains(parts, "") {
		return nil
	}
	return parts
}

// showsParts says whether what is wanted is no one option, but several of those that are visible.
func (l *optionList) showsParts() bool {
	parts := partsOf(l.wanted)
	return parts != nil && l.found == nil && !slices.ContainsFunc(parts, func(part string) bool { return pick(l.visible, part) < 0 })
}

// takeEach chooses several options of a custom dropdown, few of which say beforehand that they take several.
// whole is why the text was not one option, or nil.
func (l *optionList) takeEach(target target.Target, field page.Field, whole error) error {
	st, shownBefore := l.st, l.shownBefore
	var titles []string
	isMultiple := false
	for i, part := range partsOf(l.wanted) {
		// Each chip moves the dropdown's input.
		if again, err := aimAt(st.ctx, l.dropdown.Match, page.Approach{}); err == nil {
			l.dropdown.at = again.at
		}
		*l = optionList{st: st, dropdown: l.dropdown, wanted: part, opened: l.opened}
		if err := l.search(field); i == 0 && whole != nil && fault.Is(err, fault.NotFound) {
			return whole
		} else if err != nil {
			return err
		}
		titles, isMultiple = append(titles, titleOf(*l.found)), isMultiple || l.found.Multiple
		if err := l.take(target); err != nil || st.settled.Frozen {
			return err
		}
	}
	shown, err := l.dropdown.Document.ShownChoice(st.ctx, l.dropdown.ID)
	isKept := func(title string) bool {
		at := pick(l.visible, title)
		return strings.Contains(essence(shown), essence(title)) || at >= 0 && l.visible[at].Selected
	}
	if err != nil || isMultiple || !slices.ContainsFunc(titles, func(title string) bool { return !isKept(title) }) {
		return err
	}
	return fault.New(fault.ValueRefused, "%s did not keep every choice: it showed %s, and now shows %s", l.dropdown, text.Quote(text.Clip(shownBefore, 60)), text.Quote(text.Clip(shown, 120))).
		WithHint("it may take only one")
}
