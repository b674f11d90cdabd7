package actions

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser"
	"agent-browser/internal/page"
	"agent-browser/internal/target"
	"agent-browser/session"
	"agent-browser/state"
)

// Longer text is pasted but for its last key.
const mostKeysTyped = 120

var fieldActions = []Definition{
	{"type:TARGET:TEXT", "Replace the value of a field or editor, and read it back. Dates as 2027-03-04.", func(args *arguments) func(*step) error {
		target, value := args.target(), args.text(true)
		return func(st *step) error { return st.fill(target, value, true) }
	}, exportAsCall},
	{"clear:TARGET", "Empty a field.", func(args *arguments) func(*step) error {
		target := args.target()
		return func(st *step) error { return st.fill(target, "", false) }
	}, exportAsCall},
	{"focus:TARGET", "Give it the focus.", func(args *arguments) func(*step) error {
		target := args.target()
		return func(st *step) error { return st.moveFocus(target, true) }
	}, exportAsCall},
	{"blur:TARGET", "Take the focus from it.", func(args *arguments) func(*step) error {
		target := args.target()
		return func(st *step) error { return st.moveFocus(target, false) }
	}, exportAsCall},
}

// readBack reads a field again after the step, finding it anew if it was redrawn. It returns nil if it cannot be read.
func (st *step) readBack(target target.Target, was aimed) (*page.Field, error) {
	if st.settled.Frozen {
		st.note("not read back")
		return nil, nil
	}
	field, err := was.Document.Field(st.ctx, was.ID)
	if errors.Is(err, page.ElementGone) {
		var match state.Match
		if match, err = st.View.Locate(st.ctx, target, false); err == nil {
			field, err = match.Document.Field(st.ctx, match.ID)
		}
	}
	if err == nil {
		return &field, nil
	}
	if errors.Is(err, browser.ErrNoAnswer) || st.Session.Lost() != nil || st.parent.Err() != nil {
		return nil, err
	}
	st.note("then removed, so not read back")
	return nil, nil
}

func describe(field page.Field) string {
	return cmp.Or(field.Description, state.Match{Role: field.Role, Name: field.Name}.String())
}

func wrongElement(field page.Field, what string) error {
	hints := map[page.FieldKind]string{
		page.SelectField: "use select:TARGET:OPTION", page.FileField: "use upload:TARGET:PATH", page.Toggle: "use check: or uncheck:", page.Radio: "use check:",
		page.TextField: "use type:TARGET:TEXT",
	}
	hint, known := hints[field.Kind]
	if !known {
		hint = "name the field itself, or use click:, press: and keys:"
	}
	return fault.New(fault.WrongElement, "%s is not %s", describe(field), what).WithHint("%s", hint)
}

func (st *step) fill(target target.Target, value string, hasValue bool) error {
	found, err := st.aim(target, toFill)
	if err != nil {
		return err
	}
	field := found.field
	if !slices.Contains([]page.FieldKind{page.TextField, page.Editor, page.CodeEditor, page.ByValueField, page.Slider}, field.Kind) {
		return wrongElement(field, "a field that takes text")
	}
	if hasValue {
		st.showValue(value, secretNameOf(field))
	}
	switch {
	case field.Kind == page.Slider:
		return st.slideTo(target, found, value)
	case overflowsBox(field, value):
		err = st.typeBoxByBox(found, value)
	default:
		err = st.input(nil, false, func(tab *session.Tab) error { return st.enter(tab, found, field, value) })
	}
	if err != nil {
		return err
	}
	now, err := st.readBack(target, found)
	if now == nil {
		return err
	}
	if err := st.readWholeEditor(found.Document, now, value); err != nil {
		return err
	}
	if now.Value != "" {
		st.View.NoteTyping(found.Match)
	}
	return st.judge(found, field, *now, value)
}

var valueFormats = map[string]string{
	"date": "2027-03-04", "time": "13:45", "datetime-local": "2027-03-04T13:45", "month": "2027-03", "week": "2027-W09",
	"color": "#336699", "range": "a number on one of its steps, between its min and max",
}

func (st *step) enter(tab *session.Tab, found aimed, field page.Field, value string) error {
	document := found.Document
	readOnly := fault.New(fault.Disabled, "%s is read-only", found).WithHint("if it opens a picker, use click: or select:")
	if field.Kind == page.ByValueField {
		if field.ReadOnly {
			return readOnly
		}
		taken, err := document.SetValue(st.ctx, field.ID, value)
		if err == nil && !taken {
			return fault.New(fault.ValueRefused, "%s does not take %s", found, text.Quote(text.Clip(*cmp.Or(st.shownValue, &value), 60))).WithHint("write it as %s", valueFormats[field.Type])
		}
		return err
	}
	if err := st.focus(found.Match, true); err != nil {
		return err
	}
	// Some fields are read-only only until they are focused, to keep autofill out.
	if field.ReadOnly {
		if now, err := document.Field(st.ctx, field.ID); err != nil {
			return err
		} else if now.ReadOnly {
			return readOnly
		}
	}
	if field.Kind == page.Editor || field.Kind == page.CodeEditor {
		return st.replaceInEditor(tab, document, field, value)
	}
	return st.typeOver(tab, field, value)
}

// typeOver replaces the selection with the text.
func (st *step) typeOver(tab *session.Tab, field page.Field, value string) error {
	keys := []rune(value)
	if len(keys) == 0 {
		return tab.Press(st.ctx, "Backspace")
	}
	// Enter would submit a form, and an editor completes brackets and indents as one types.
	typed := len(keys)
	if !field.NeedsKeys {
		typed = 0
	} else if field.Kind == page.Editor || typed > mostKeysTyped || strings.ContainsFunc(value, unicode.IsControl) {
		typed = 0
		if last := keys[len(keys)-1]; unicode.IsLetter(last) || unicode.IsDigit(last) {
			typed = 1
		}
	}
	if pasted := string(keys[:len(keys)-typed]); pasted != "" {
		if err := tab.InsertText(st.ctx, pasted); err != nil {
			return err
		}
	}
	return st.typeKeys(tab, keys[len(keys)-typed:])
}

// judge passes a value that is as asked or merely reformatted, and fails any other.
func (st *step) judge(found aimed, before, now page.Field, wanted string) error {
	shown := text.Quote(text.Clip(now.Value, longestShownValue))
	if now.Secret {
		shown = text.Count(text.Length(now.Value), "character")
	}
	switch {
	case now.Value == wanted || now.Kind == page.Editor && text.Collapse(now.Value) == text.Collapse(wanted):
		return nil
	case now.Kind == page.CodeEditor && strings.TrimRight(now.Value, "\n") == strings.TrimRight(wanted, "\n"):
		return nil
	case now.Kind == page.CodeEditor && text.Collapse(now.Value) != text.Collapse(wanted):
		// In code, a bracket more is no reformatting.
	case !now.Secret && isReformatted(before.Value, wanted, now.Value):
		st.note("now " + shown)
		return nil
	case !now.Focused && now.Value != "" && strings.HasPrefix(wanted, now.Value):
		return st.judgeBoxes(found, now, wanted, shown)
	}
	return fault.New(fault.ValueRefused, "%s did not keep the value: it holds %s", found, shown).WithHint("the app or the field's own limits refused it; see the errors and the page for why")
}

func isReformatted(old, wanted, got string) bool {
	number := func(s string) (float64, bool) {
		n, err := strconv.ParseFloat(strings.TrimFunc(strings.ReplaceAll(s, ",", ""), func(r rune) bool { return !unicode.IsDigit(r) && r != '-' && r != '.' }), 64)
		return n, err == nil
	}
	if asked, err := strconv.ParseFloat(wanted, 64); err == nil {
		held, isNumber := number(got)
		// Dropping a sign or a decimal point makes another number.
		if isNumber && (held == asked || asked < 0 || strings.Contains(wanted, ".") && !strings.ContainsAny(got, ".,")) {
			return held == asked
		}
	}
	old, wanted, got = essence(old), essence(wanted), essence(got)
	if wanted == "" || got == wanted {
		return got == wanted
	}
	// A mask may add a prefix or a unit, but the old value must not have stayed.
	extra := strings.Replace(got, wanted, "", 1)
	return extra != got && (old == "" || extra != old) && len(extra) <= max(3, len(wanted)/3)
}

func essence(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}

func (st *step) focus(match state.Match, selectAll bool) error {
	took, err := match.Document.Focus(st.ctx, match.ID, selectAll)
	if err == nil && !took {
		// The boxes of a code send the focus to the first that is empty.
		if other, _ := match.Document.FocusedField(st.ctx); other != nil && other.Kind == page.TextField && selectAll {
			return fault.New(fault.WrongElement, "%s does not take the focus, which is on %s", match, describe(*other)).WithHint("fill that first; or click it, then use keys:")
		}
		return fault.New(fault.WrongElement, "%s does not take the focus", match).WithHint("it may be inert or behind a dialog; or click it, then use keys:")
	}
	return err
}

func (st *step) moveFocus(target target.Target, give bool) error {
	match, err := st.locate(target, false)
	if err != nil {
		return err
	}
	st.note(match.String())
	before, err := match.Document.Field(st.ctx, match.ID)
	if err != nil {
		return err
	}
	st.effect = before.Focused != give
	return st.input(nil, false, func(*session.Tab) error {
		if give {
			return st.focus(match, false)
		}
		return match.Document.Blur(st.ctx, match.ID)
	})
}
