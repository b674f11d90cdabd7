package input

import (
	"context"
	"strings"
	"unicode"
)

// The keys of a US keyboard, without Shift and with it.
const (
	unshifted = "`1234567890-=[]\\;',./abcdefghijklmnopqrstuvwxyz"
	shifted   = "~!@#$%^&*()_+{}|:\"<>?ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// Shifted puts the character that Shift gives in place of a combination's last key. Playwright takes that key literally.
func Shifted(combination string) string {
	last := len(combination) - 1
	if at := strings.IndexByte(unshifted, combination[last]); at >= 0 && strings.Contains(combination, "Shift+") && combination[last-1] == '+' {
		return combination[:last] + shifted[at:at+1]
	}
	return combination
}

// IsBeyondASCII says whether a character is one for which Playwright has no key.
func IsBeyondASCII(character rune) bool { return character > unicode.MaxASCII }

// Press presses a key or a combination.
func (d *Devices) Press(ctx context.Context, key string) error {
	if strings.ContainsFunc(key, IsBeyondASCII) {
		return d.TypeKeys(ctx, key)
	}
	return d.send(ctx, func(context.Context) error { return d.page.Press(Shifted(key)) })
}

// PressTab is Press for a caller that presses it hundreds of times.
func (d *Devices) PressTab(ctx context.Context, backwards bool) error {
	return d.send(ctx, func(ctx context.Context) error { return d.target.PressTab(ctx, backwards) })
}

// TypeKeys types text key by key. Playwright cannot be stopped part way, so keep it short.
func (d *Devices) TypeKeys(ctx context.Context, keys string) error {
	return d.send(ctx, func(ctx context.Context) (err error) {
		for rest := []rune(keys); len(rest) > 0 && err == nil; {
			plain := 0
			for plain < len(rest) && !IsBeyondASCII(rest[plain]) {
				plain++
			}
			if plain > 0 {
				err, rest = d.page.TypeKeys(string(rest[:plain])), rest[plain:]
			} else {
				err, rest = d.target.TypeCharacter(ctx, rest[0]), rest[1:]
			}
		}
		return err
	})
}

// InsertText enters text at once, as pasting would.
func (d *Devices) InsertText(ctx context.Context, content string) error {
	return d.send(ctx, func(ctx context.Context) error {
		if d.context.IsTracing() {
			return d.page.InsertText(content)
		}
		return d.target.InsertText(ctx, content)
	})
}
