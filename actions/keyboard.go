package actions

import (
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
	"agent-browser/session"
	"agent-browser/session/input"
)

// Each few keys get a deadline of their own, since a slow app is not a stuck one.
const (
	keysAtOnce      = 16
	longestKeyPress = 300 * time.Millisecond
)

var (
	modifiers = []string{"Shift", "Control", "Alt", "Meta", "ControlOrMeta"}
	namedKeys = append([]string{
		"Enter", "Tab", "Escape", "Space", "Backspace", "Delete", "Insert", "Home", "End", "PageUp", "PageDown", "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight",
		"CapsLock", "ContextMenu", "Minus", "Equal", "Comma", "Period", "Slash", "Backslash", "Semicolon", "Quote", "Backquote", "BracketLeft", "BracketRight", "NumpadEnter",
	}, modifiers...)
	keyAliases = map[string]string{
		"ctrl": "Control", "cmd": "Meta", "command": "Meta", "option": "Alt", "esc": "Escape", "return": "Enter", "del": "Delete",
		"up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight",
	}
	plainKey = lazy.Regexp(`^([ -~]|F([1-9]|1[0-2])|Key[A-Z]|(Digit|Numpad)\d)$`)
)

var keyboardActions = []Definition{
	{"press:KEY", "Press a key or a combination, as in Enter or Control+a.", func(args *arguments) func(*step) error {
		key := args.keyCombination(args.value("a key", false))
		args.action.Value = &key
		return func(st *step) error {
			isCharacter := plainKey().MatchString(strings.TrimPrefix(key, "Shift+")) || text.Length(key) == 1
			return st.strike(key, isCharacter, func(tab *session.Tab) error { return st.press(tab, key) })
		}
	}, exportPress},
	{"keys:TEXT", "Type key by key into the focused element.", func(args *arguments) func(*step) error {
		keys := args.text(false)
		args.action.extra = time.Duration(len(keys)) * longestKeyPress
		return func(st *step) error {
			return st.strike(keys, true, func(tab *session.Tab) error { return st.typeKeys(tab, []rune(keys)) })
		}
	}, exportAsCall},
}

func (a *arguments) keyName(written, what string, names []string) string {
	if alias, ok := keyAliases[strings.ToLower(written)]; ok {
		written = alias
	}
	if at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, written) }); at >= 0 {
		return names[at]
	}
	if a.err == nil {
		a.failWith(fault.New(fault.Usage, "%s is not %s", text.Quote(text.Clip(written, 20)), what).
			WithHint("%s", text.DidYouMean(written, names, "write it as "+a.usage+"; for text, use type: or keys:")))
	}
	return ""
}

func (a *arguments) modifier(written string) string {
	return a.keyName(written, "a modifier key", modifiers)
}

func (a *arguments) keyCombination(written string) string {
	if text.Length(written) == 1 && strings.ContainsFunc(written, input.IsBeyondASCII) {
		return written
	}
	// The last key may be the plus itself.
	at := strings.LastIndex(written[:max(len(written)-1, 0)], "+")
	var keys []string
	if at >= 0 {
		for word := range strings.SplitSeq(written[:at], "+") {
			keys = append(keys, a.modifier(word))
		}
	}
	last := written[at+1:]
	if !plainKey().MatchString(last) {
		last = a.keyName(last, "a key", namedKeys)
	}
	return strings.Join(append(keys, last), "+")
}

// press has a combination that pastes take the session's clipboard. The browser alone knows which ones do.
func (st *step) press(tab *session.Tab, key string) error {
	if !strings.Contains(key[:len(key)-1], "+") {
		return tab.Press(st.ctx, key)
	}
	documents, err := tab.Documents(st.ctx)
	if err != nil {
		return err
	}
	offer := func(content page.Clipboard, stands bool) error {
		return session.Each(documents, func(_ int, d *session.Document) error { return d.OfferPaste(st.ctx, content, stands) })
	}
	if err := offer(st.Session.Browser.Clipboard(), true); err != nil {
		return err
	}
	defer func() { _ = offer(nil, false) }() // the key may have left the page
	return tab.Press(st.ctx, key)
}

// focusedField reads the focused element of whichever frame has the focus, or returns nil.
func (st *step) focusedField() (*page.Field, error) {
	tab, err := st.Session.Current()
	if err != nil {
		return nil, err
	}
	documents, err := tab.Documents(st.ctx)
	if err != nil {
		return nil, err
	}
	fields := make([]*page.Field, len(documents))
	err = session.Each(documents, func(i int, d *session.Document) (err error) {
		fields[i], err = d.FocusedField(st.ctx)
		return err
	})
	return append(slices.DeleteFunc(fields, func(f *page.Field) bool { return f == nil }), nil)[0], err
}

// strike sends keys to whatever has the focus. Text is shown only where it surely is no password.
func (st *step) strike(value string, isText bool, send func(*session.Tab) error) error {
	var before *page.Field
	err := st.retry(func() (err error) {
		before, err = st.focusedField()
		return err
	})
	if err != nil {
		return err
	}
	secretName := ""
	if isText && before != nil {
		secretName = secretNameOf(*before)
	}
	if !isText || text.Length(value) == 1 || before != nil && before.Kind != page.OtherField {
		st.showValue(value, secretName)
	}
	if err := st.input(nil, false, send); err != nil || st.settled.Frozen {
		return err
	}
	// A key such as Tab does nothing but move the focus, which the page does not show.
	if after, err := st.focusedField(); err == nil && after != nil && (before == nil || after.ID != before.ID) && after.Role != "" {
		st.effect = true
		st.note("focus on " + describe(*after))
	} else if err == nil && after != nil && before != nil && after.Selection != before.Selection {
		st.effect = true
	}
	return nil
}

func (st *step) typeKeys(tab *session.Tab, keys []rune) error {
	for some := range slices.Chunk(keys, keysAtOnce) {
		st.nextPhase(st.limit())
		if err := tab.TypeKeys(st.ctx, string(some)); err != nil {
			return err
		}
	}
	return nil
}
