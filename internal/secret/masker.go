// Package secret masks passwords, tokens and cookies in whatever we print or store.
//
// Masking happens last, on a command's whole result. So it knows a secret in each form that the page or
// we may have given it by then: encoded, escaped, with its white space collapsed, or cut short.
package secret

import (
	"encoding/json"
	"html"
	"net/url"
	"slices"
	"strings"
	"sync"

	"agent-browser/internal/base/text"
)

// Mask stands in for a secret.
const Mask = "***"

// Each kind has its own room, so that a flood of cookies cannot push out a password.
const mostOfAKind = 1000

// A line of a key is a secret by itself if it is this long.
const shortestLineOfKey = 16

// Masker hides what looks like a secret, and the secrets that it was told of. A nil Masker hides nothing.
type Masker struct {
	mu             sync.Mutex
	given, cookies memory
	// typing is the value of the secret field that is being typed in.
	typing string
}

// memory holds the newest secrets, each in all its forms.
type memory struct {
	order []string
	forms map[string][]string
}

func (m *memory) add(value string) {
	if strings.TrimSpace(value) == "" || m.forms[value] != nil {
		return
	}
	if m.forms == nil {
		m.forms = map[string][]string{}
	}
	if len(m.order) == mostOfAKind {
		delete(m.forms, m.order[0])
		m.order = m.order[1:]
	}
	m.order, m.forms[value] = append(m.order, value), formsOf(value)
}

// literalOf writes a JSON string as a browser would.
func literalOf(value string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}

func formsOf(value string) []string {
	markup := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(value)
	escaped, _ := json.Marshal(value) // a string always encodes
	unquoted := func(s string) string { return s[1:strings.LastIndexByte(s, '"')] }
	query := url.QueryEscape(value)
	component := strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*").Replace(query)
	forms := []string{
		value, unquoted(literalOf(value)), unquoted(string(escaped)), unquoted(text.Quote(value)), text.OneLine(value), text.Collapse(value),
		html.EscapeString(value), markup, strings.ReplaceAll(markup, `"`, "&quot;"),
		query, strings.ReplaceAll(query, "%2A", "*"), component, url.PathEscape(value),
	}
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) >= shortestLineOfKey && !strings.HasPrefix(line, "-----") {
			forms = append(forms, line)
		}
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}

// Remember adds a secret that the user gave.
func (m *Masker) Remember(value string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.given.add(value)
}

// RememberTyping adds the value of a secret field after a key press. It replaces the value that it continues.
func (m *Masker) RememberTyping(value string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !strings.HasPrefix(value, m.typing) {
		m.given.add(m.typing)
	}
	m.typing = value
}

// RememberCookie adds a cookie's value, unless it is only a preference.
func (m *Masker) RememberCookie(name, value string, httpOnly bool) {
	value = strings.Trim(value, `"`)
	if !isSecretCookie(name, value, httpOnly) {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.cookies.add(value)
	if decoded, err := url.PathUnescape(value); err == nil {
		m.cookies.add(decoded)
	}
}

// RememberHeaders adds the cookies that a request or a response carries.
func (m *Masker) RememberHeaders(headers map[string]string) {
	for name, value := range headers {
		switch {
		case strings.EqualFold(name, "Cookie"):
			for pair := range strings.SplitSeq(value, "; ") {
				name, value, _ := strings.Cut(pair, "=")
				m.RememberCookie(name, value, false)
			}
		case strings.EqualFold(name, "Set-Cookie"):
			for line := range strings.Lines(value) {
				pair, attributes, _ := strings.Cut(strings.TrimSpace(line), ";")
				name, value, _ := strings.Cut(pair, "=")
				m.RememberCookie(name, value, strings.Contains(strings.ToLower(attributes), "httponly"))
			}
		}
	}
}

// Inherit adds what another Masker knows.
func (m *Masker) Inherit(other *Masker) {
	other.mu.Lock()
	given, cookies := append(slices.Clone(other.given.order), other.typing), slices.Clone(other.cookies.order)
	other.mu.Unlock()
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, value := range given {
		m.given.add(value)
	}
	for _, value := range cookies {
		m.cookies.add(value)
	}
}

// Finder finds the secrets that the Masker knows now.
func (m *Masker) Finder() *Finder {
	if m == nil {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	finder := &Finder{}
	if strings.TrimSpace(m.typing) != "" {
		finder.add(formsOf(m.typing))
	}
	for _, known := range []memory{m.given, m.cookies} {
		for _, forms := range known.forms {
			finder.add(forms)
		}
	}
	return finder
}

// Text masks a URL, a body or a log line.
func (m *Masker) Text(s string) string { return m.Finder().Text(s) }
