// Package secret masks passwords, tokens and cookies in whatever we print or store.
package secret

import (
	"cmp"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"agent-browser/internal/base/lazy"
)

// Mask stands in for a secret.
const Mask = "***"

const (
	maxKnown = 500
	// A shorter secret is masked only where it stands alone, or it would blot out ordinary words.
	shortestInsideWords = 6

	secretName = `[\w.\[\]%-]*(?:token|secret|passw(?:or)?d|passphrase|passcode|pwd|api[_-]?key|access[_-]?key|private[_-]?key|credentials?|authorization|signature|session[_-]?id|cookie|jwt|csrf|xsrf)(?:[_-]?(?:key|hash|value|confirm(?:ation)?|\d)|\]|%5D)?`
)

type pattern struct {
	find    *regexp.Regexp
	replace string
}

// These are compiled when first used, since every command's start would pay for them.
var (
	secretHeader = lazy.Regexp(`(?i)^(?:` + secretName + `|[\w-]*-(?:auth|key|session))$`)
	secretWord   = lazy.Regexp(`(?i)\b(` + secretName + `|pin|api key)\b`)
	patterns     = sync.OnceValue(func() []pattern {
		return []pattern{
			{regexp.MustCompile(`(://[^/\s:@]*:)[^/\s@]+@`), "${1}" + Mask + "@"},
			{regexp.MustCompile(`(?i)\b(Bearer) [\w.~+/=-]{8,}|\b(Basic) [A-Za-z0-9+/]*[0-9+/=][A-Za-z0-9+/=]{5,}`), "${1}${2} " + Mask},
			{regexp.MustCompile(`\beyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]*`), Mask},
			{regexp.MustCompile(`(?i)((?:^|[?&#;\s"'])` + secretName + `=|[?&#](?:key|code|sig|auth|sid|session|pass|otp)=)[^&#;\s"']+`), "${1}" + Mask},
			{regexp.MustCompile(`(?i)(\b` + secretName + `"?\s*:\s*")(?:[^"\\]|\\.)+`), "${1}" + Mask},
			{regexp.MustCompile(`(?i)(\b` + secretName + `\\"\s*:\s*\\")[^"\\]+`), "${1}" + Mask},
			{regexp.MustCompile(`(?i)(name="` + secretName + `"[^<>]* (?:value|content)=")[^"]+`), "${1}" + Mask},
			{regexp.MustCompile(`(?i)(name="` + secretName + `"\r?\n\r?\n)[^\r\n]+`), "${1}" + Mask},
		}
	})
)

// Masker hides what looks like a secret, and the secrets that it was told of. A nil Masker hides nothing.
type Masker struct {
	mu    sync.Mutex
	known []string
}

// Remember adds a secret, in each encoding in which a page may repeat it.
func (m *Masker) Remember(value string) {
	if strings.TrimSpace(value) == "" {
		return
	}
	quoted, _ := json.Marshal(value) // a string always encodes
	query := url.QueryEscape(value)
	component := strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*").Replace(query)
	forms := []string{
		value, string(quoted[1 : len(quoted)-1]), strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value),
		query, strings.ReplaceAll(query, "%2A", "*"), component, url.PathEscape(value),
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, form := range forms {
		if !slices.Contains(m.known, form) {
			m.known = append(m.known, form)
		}
	}
	m.known = m.known[max(0, len(m.known)-maxKnown):]
}

// Inherit adds what another Masker knows.
func (m *Masker) Inherit(other *Masker) {
	other.mu.Lock()
	known := slices.Clone(other.known)
	other.mu.Unlock()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.known = append(known, m.known...)
}

// Known masks only the secrets that were remembered.
func (m *Masker) Known(s string) string {
	if m == nil {
		return s
	}
	m.mu.Lock()
	var present []string
	for _, value := range m.known {
		if strings.Contains(s, value) {
			present = append(present, value)
		}
	}
	m.mu.Unlock()
	slices.SortFunc(present, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, value := range present {
		s = replace(s, value)
	}
	return s
}

func replace(s, value string) string {
	if len(value) >= shortestInsideWords {
		return strings.ReplaceAll(s, value, Mask)
	}
	var out strings.Builder
	done := 0
	for from := 0; ; {
		at := strings.Index(s[from:], value)
		if at < 0 {
			return out.String() + s[done:]
		}
		at += from
		from = at + len(value)
		before, _ := utf8.DecodeLastRuneInString(s[:at])
		after, _ := utf8.DecodeRuneInString(s[from:])
		if !isWordPart(before) && !isWordPart(after) {
			out.WriteString(s[done:at] + Mask)
			done = from
		}
	}
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }

// Text masks a URL, a body or a log line.
func (m *Masker) Text(s string) string {
	if m == nil {
		return s
	}
	s = m.Known(s)
	for _, pattern := range patterns() {
		s = pattern.find.ReplaceAllString(s, pattern.replace)
	}
	return s
}

// Piece is a stretch of text that is a secret, or is none.
type Piece struct {
	Text   string
	Secret bool
}

// Split parts text at the secrets that Text would mask.
func (m *Masker) Split(s string) (pieces []Piece) {
	plain := strings.Split(m.Text(s), Mask)
	source := "(?s)^"
	for i, part := range plain {
		if source += regexp.QuoteMeta(part); i < len(plain)-1 {
			source += "(.+?)"
		}
	}
	layout, err := regexp.Compile(source + "$")
	var secrets []string
	if err == nil {
		secrets = layout.FindStringSubmatch(s)
	}
	if secrets == nil {
		return []Piece{{s, len(plain) > 1}}
	}
	for i, part := range plain {
		if i > 0 {
			pieces = append(pieces, Piece{secrets[i], secrets[i] != Mask})
		}
		if part != "" {
			pieces = append(pieces, Piece{Text: part})
		}
	}
	return pieces
}

// Named masks the value of a header, a storage key or the like, wholly if its name says so.
func (m *Masker) Named(name, value string) string {
	if m != nil && secretHeader().MatchString(name) {
		return Mask
	}
	return m.Text(value)
}

// IsAskedFor says whether a prompt asks for a secret.
func IsAskedFor(prompt string) bool { return secretWord().MatchString(prompt) }
