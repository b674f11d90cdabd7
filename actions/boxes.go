package actions

import (
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
	"agent-browser/session"
)

// A one-time code or a card number may be split over boxes, each of which hands the focus to the next when it is full.
const (
	longestBox  = 6
	longestCode = 40
)

func overflowsBox(field page.Field, value string) bool {
	length := text.Length(value)
	return field.MaxLength > 0 && field.MaxLength <= longestBox && length > field.MaxLength && length <= longestCode
}

// typeBoxByBox lets the app move the focus after each box, which it may do late.
func (st *step) typeBoxByBox(found aimed, value string) error {
	for i, keys := range slices.Collect(slices.Chunk([]rune(value), found.field.MaxLength)) {
		err := st.input(nil, false, func(tab *session.Tab) error {
			if i == 0 {
				return st.enter(tab, found, found.field, string(keys))
			}
			return st.typeKeys(tab, keys)
		})
		if err != nil || st.settled.Frozen {
			return err
		}
	}
	return nil
}

// judgeBoxes passes a value of which the first box holds only the start, if the boxes after it hold all the rest.
func (st *step) judgeBoxes(found aimed, now page.Field, wanted, shown string) error {
	values, err := found.Document.ValuesFrom(st.ctx, now.ID, longestCode)
	if err != nil {
		return err
	}
	if strings.HasPrefix(essence(strings.Join(values, "")), essence(wanted)) {
		st.note("now " + shown + "; the rest went to the next fields")
		return nil
	}
	return fault.New(fault.ValueRefused, "%s holds only %s, and the fields after it do not hold the rest", found, shown).WithHint("type into each of them in turn")
}
