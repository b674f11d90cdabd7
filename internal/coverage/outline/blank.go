// Package outline reads as much of JavaScript's syntax as coverage needs: its statements, and its default values.
// It takes any text, and gives a rough answer for one that is not valid.
package outline

import (
	"slices"
	"strings"
)

// Nested stands for each byte of a nested function in the text of the function around it.
const Nested = '@'

// A slash after one of these words starts a regular expression.
var beforeOperand = []string{"return", "typeof", "case", "in", "of", "void", "delete", "else", "await", "yield", "throw"}

// IsWordByte says whether a byte can be part of a name or a number.
func IsWordByte(b byte) bool {
	return b == '_' || b == '$' || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}

// Blank puts spaces in place of comments and of the text of strings and regular expressions, so that what is left is syntax at its own offsets.
// An expression in a template gets parentheses, and a key such as ["save"] keeps its name.
func Blank(code string) string {
	out := []byte(code)
	erase := func(from, to int) int {
		to = min(to, len(out))
		for ; from < to; from++ {
			out[from] = ' '
		}
		return to
	}
	// braces has an entry for each open brace, which is true for one in a template.
	var braces []bool
	for at := 0; at < len(code); at++ {
		switch c, rest := code[at], code[at:]; {
		case strings.HasPrefix(rest, "//"):
			at = erase(at, at+indexOrEnd(rest, "\n")) - 1
		case strings.HasPrefix(rest, "/*"):
			at = erase(at, at+indexOrEnd(rest[2:], "*/")+4) - 1
		case c == '"' || c == '\'' || c == '/' && startsOperand(out[:at]):
			if end := closingQuote(code, at); end > at {
				if at == 0 || code[at-1] != '[' || wordEnd(code, at+1) != end {
					erase(at+1, end)
				}
				out[at], out[end], at = '"', '"', end
			}
		case c == '{':
			braces = append(braces, false)
		case c == '`' || c == '}' && len(braces) > 0:
			if out[at] = '"'; c == '}' {
				resumes := braces[len(braces)-1]
				if braces, out[at] = braces[:len(braces)-1], ')'; !resumes {
					out[at] = '}'
					continue
				}
			}
			if at = erase(at+1, templateTextEnd(code, at+1)); at < len(code) && code[at] == '$' {
				out[at], out[at+1], braces, at = ' ', '(', append(braces, true), at+1
			} else if at < len(code) {
				out[at] = '"'
			}
		}
	}
	return string(out)
}

func indexOrEnd(text, part string) int {
	if at := strings.Index(text, part); at >= 0 {
		return at
	}
	return len(text)
}

func wordEnd(code string, at int) int {
	for at < len(code) && IsWordByte(code[at]) {
		at++
	}
	return at
}

// lastWord gives the name or the sign that a text ends with.
func lastWord[T string | []byte](before T) string {
	end := len(before)
	for end > 0 && before[end-1] <= ' ' {
		end--
	}
	start := max(end-1, 0)
	for start > 0 && IsWordByte(before[end-1]) && IsWordByte(before[start-1]) {
		start--
	}
	return string(before[start:end])
}

func endsOperand(word string) bool {
	return word != "" && (IsWordByte(word[0]) && !slices.Contains(beforeOperand, word) || strings.ContainsAny(word, `)]"@`))
}

func startsOperand(before []byte) bool { return !endsOperand(lastWord(before)) }

// closingQuote finds the end of the string or the regular expression that starts at an offset. It gives -1 if the line ends first.
func closingQuote(code string, start int) int {
	inClass := false
	for at := start + 1; at < len(code) && code[at] != '\n'; at++ {
		switch c := code[at]; {
		case c == '\\':
			at++
		case code[start] == '/' && (c == '[' || c == ']'):
			inClass = c == '['
		case c == code[start] && !inClass:
			return at
		}
	}
	return -1
}

func templateTextEnd(code string, at int) int {
	for ; at < len(code) && code[at] != '`' && !strings.HasPrefix(code[at:], "${"); at++ {
		if code[at] == '\\' {
			at++
		}
	}
	return at
}

// After gives the offset that follows a byte of blanked code, or the bracket that closes it.
func After(code string, at int) int {
	for depth := 0; at < len(code); {
		switch code[at] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		if at++; depth <= 0 {
			break
		}
	}
	return at
}
