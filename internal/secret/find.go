package secret

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// cutMark follows text that was cut short.
	cutMark = "…"
	// Fewer characters than this before a cut say nothing of a secret.
	shortestPrefix = 4
	// introductionLength is how far before a short value its name may begin.
	introductionLength = 40
)

// Finder finds secrets in text. It is one moment of a Masker, so it needs no lock. A nil Finder finds none.
type Finder struct {
	// A distinctive value is a secret wherever it stands, and a common one only behind a name such as "password".
	distinctive, common []string
}

func (f *Finder) add(forms []string) {
	for _, form := range forms {
		if isDistinctive(form) {
			f.distinctive = append(f.distinctive, form)
		} else if form != "" {
			f.common = append(f.common, form)
		}
	}
}

type span struct{ from, to int }

// occurrences lists the places of a value that pass a test.
func occurrences(s, value string, accept func(span) bool) (found []span) {
	for from := 0; ; from++ {
		at := strings.Index(s[from:], value)
		if at < 0 {
			return found
		}
		if from += at; accept(span{from, from + len(value)}) {
			found = append(found, span{from, from + len(value)})
		}
	}
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }

func standsAlone(s string, at span) bool {
	before, _ := utf8.DecodeLastRuneInString(s[:at.from])
	after, _ := utf8.DecodeRuneInString(s[at.to:])
	return !isWordPart(before) && !isWordPart(after)
}

func (f *Finder) known(s string) (found []span) {
	isCut := strings.Contains(s, cutMark)
	for _, value := range f.distinctive {
		found = append(found, occurrences(s, value, func(at span) bool {
			// A plain word may also be part of a longer one, or name the app in its URLs.
			switch {
			case len(value) > shortestLineOfKey:
			case !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLower(r) }):
				return standsAlone(s, at) && !strings.HasSuffix(s[:at.from], "/")
			case !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsDigit(r) }):
				return standsAlone(s, at)
			}
			return true
		})...)
		if isCut {
			found = append(found, cutPrefixes(s, value)...)
		}
	}
	for _, value := range f.common {
		found = append(found, occurrences(s, value, func(at span) bool {
			return standsAlone(s, at) && introducesSecret().MatchString(s[max(0, at.from-introductionLength):at.from])
		})...)
	}
	return found
}

// cutPrefixes finds the start of a value where the rest was cut off.
func cutPrefixes(s, value string) []span {
	found := occurrences(s, value[:shortestPrefix], func(span) bool { return true })
	for i, at := range found {
		kept, _, isCut := strings.Cut(s[at.from:min(len(s), at.from+len(value)+len(cutMark))], cutMark)
		if found[i].to = at.from; isCut && strings.HasPrefix(value, kept) {
			found[i].to += len(kept)
		}
	}
	return slices.DeleteFunc(found, func(at span) bool { return at.from == at.to })
}

func byPattern(s string) (found []span) {
	for _, p := range patterns() {
		if !strings.Contains(s, p.hint) {
			continue
		}
		for _, groups := range p.find.FindAllStringSubmatchIndex(s, -1) {
			for groups[len(groups)-1] < 0 {
				groups = groups[:len(groups)-2]
			}
			at := span{groups[len(groups)-2], groups[len(groups)-1]}
			if value := s[at.from:at.to]; value != Mask && (p.holds == nil || p.holds(value)) {
				found = append(found, at)
			}
		}
	}
	return found
}

// Piece is a stretch of text that is a secret, or is none.
type Piece struct {
	Text   string
	Secret bool
}

func split(s string, secrets []span) (pieces []Piece) {
	slices.SortFunc(secrets, func(a, b span) int { return a.from - b.from })
	done := 0
	for _, at := range secrets {
		switch {
		case at.from >= done:
			if at.from > done {
				pieces = append(pieces, Piece{Text: s[done:at.from]})
			}
			pieces = append(pieces, Piece{s[at.from:at.to], true})
		case at.to > done:
			pieces[len(pieces)-1].Text += s[done:at.to]
		}
		done = max(done, at.to)
	}
	if done < len(s) || len(pieces) == 0 {
		pieces = append(pieces, Piece{Text: s[done:]})
	}
	return pieces
}

func masked(s string, secrets []span) string {
	if len(secrets) == 0 {
		return s
	}
	var out strings.Builder
	for _, piece := range split(s, secrets) {
		if piece.Secret {
			piece.Text = Mask
		}
		out.WriteString(piece.Text)
	}
	return out.String()
}

// Split parts text at the secrets that Text would mask.
func (f *Finder) Split(s string) []Piece { return split(s, append(f.known(s), byPattern(s)...)) }

// Text masks a URL, a body or a log line.
func (f *Finder) Text(s string) string {
	if f == nil || s == "" {
		return s
	}
	return masked(s, append(f.known(s), byPattern(s)...))
}

// Known masks only the secrets that were remembered.
func (f *Finder) Known(s string) string {
	if f == nil {
		return s
	}
	return masked(s, f.known(s))
}

// Named masks the value of a header, a storage key or the like, wholly if its name says so.
func (f *Finder) Named(name, value string) string {
	if f != nil && value != "" && IsNamed(name) {
		return Mask
	}
	return f.Text(value)
}
