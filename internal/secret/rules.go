package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"agent-browser/internal/base/lazy"
)

const (
	shortestDistinctive = 6
	shortestCookie      = 8
	// A cookie with an ordinary name needs a longer value to count as a secret.
	shortestUnnamedCookie = 16

	secretName = `[\w.\[\]%-]*(?:token|secret|passw(?:or)?d|passphrase|passcode|pwd|api[_-]?key|access[_-]?key|private[_-]?key|credentials?|authorization|signature|session[_-]?id|cookie|jwt|csrf|xsrf|card[_-]?number|cv[cv])(?:[_-]?(?:key|hash|value|confirm(?:ation)?|\d)|\]|%5D)?`
)

// Development passwords that are also words of URLs and messages.
var commonWords = strings.Fields(`account administrator changeme default developer development example localhost manager operator
	password postgres private public secret service session staging student superuser support system teacher tester testing undefined username welcome`)

// pattern finds a secret by what surrounds it. The last group that took part in a match is the secret.
type pattern struct {
	// hint is a character without which the pattern cannot match, which spares most text the search.
	hint string
	find *regexp.Regexp
	// holds, if set, must accept the secret.
	holds func(string) bool
}

// These are compiled when first used, since every command's start would pay for them.
var (
	secretHeader = lazy.Regexp(`(?i)^(?:` + secretName + `|[\w-]*-(?:auth|key|session))$`)
	secretCookie = lazy.Regexp(`(?i)` + secretName + `|sess|sid$|auth|login|remember|key$`)
	secretWord   = lazy.Regexp(`(?i)\b(` + secretName + `|pin|api key)\b`)
	// introducesSecret matches the end of text after which a short value stands as a secret.
	introducesSecret = lazy.Regexp(`(?i)(?:(?:` + secretName + `|\b(?:pw|pass|pin|otp))(?: is)?[\s"'\\\]:=]{1,5}|\b(?:code|key|card)["'\\\]]*(?:=|: ?["'\\]+))$`)
	patterns         = sync.OnceValue(func() []pattern {
		return []pattern{
			{"@", regexp.MustCompile(`://[^/\s:@]*:([^/\s@]+)@`), nil},
			{"Bearer ", regexp.MustCompile(`\bBearer ([\w.~+/=-]{8,})`), LooksGenerated},
			{"bearer ", regexp.MustCompile(`\bbearer ([\w.~+/=-]{8,})`), LooksGenerated},
			{"Basic ", regexp.MustCompile(`\bBasic ([A-Za-z0-9+/]{6,}={0,2})`), LooksGenerated},
			{"eyJ", regexp.MustCompile(`\b(eyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]*)|\b(eyJ[\w.-]{6,})…`), nil},
			{"=", regexp.MustCompile(`(?i)(?:(?:^|[?&#;\s"'])` + secretName + `|[?&#](?:pass|otp))=([^&#;\s"'…]+)`), nil},
			{"=", regexp.MustCompile(`(?i)[?&#](?:key|code|sig|auth|sid|session)=([^&#;\s"'…]+)`), LooksGenerated},
			// In [name="Password:"], the quote after the colon ends a label, and begins no value.
			{`"`, regexp.MustCompile(`(?i)\b` + secretName + `(?:(?:"\s*:\s*|\s*:\s+)"((?:[^"\\…]|\\.)+)|\s*:"((?:[^"\\…\]: ]|\\.)(?:[^"\\…]|\\.)*))`), nil},
			{`\"`, regexp.MustCompile(`(?i)\b` + secretName + `\\"\s*:\s*\\"([^"\\…]+)`), nil},
			{`name="`, regexp.MustCompile(`(?i)name="` + secretName + `"(?:[^<>]* (?:value|content)="([^"]+)|\r?\n\r?\n([^\r\n]+))`), nil},
		}
	})
)

// LooksGenerated tells a token or a one-time code from a word, such as a country or a column's name.
func LooksGenerated(value string) bool {
	digits, capitals := 0, 0
	for _, r := range value {
		if unicode.IsDigit(r) {
			digits++
		} else if unicode.IsUpper(r) {
			capitals++
		}
	}
	mixesCases := capitals >= 3 && strings.ContainsFunc(value, unicode.IsLower)
	return len(value) >= shortestDistinctive && (digits >= 2 || digits == 1 && len(value) >= shortestCookie || mixesCases) || len(value) >= 24
}

// isDistinctive says whether a value can be masked wherever it stands, with no risk to other text.
func isDistinctive(value string) bool {
	return len(value) >= shortestDistinctive && !slices.Contains(commonWords, strings.ToLower(value))
}

func isSecretCookie(name, value string, httpOnly bool) bool {
	isAddress := strings.HasPrefix(value, "http") || strings.HasPrefix(value, "/") || strings.HasPrefix(value, "%2F")
	if len(value) < shortestCookie || isAddress {
		return false
	}
	isIdentifier := strings.HasSuffix(strings.ToLower(name), "id")
	return httpOnly || secretCookie().MatchString(name) || len(value) >= shortestUnnamedCookie && LooksGenerated(value) && !isIdentifier
}

// IsNamed says whether the name of a header, a storage key or the like marks its value as a secret.
func IsNamed(name string) bool { return secretHeader().MatchString(name) }

// IsAskedFor says whether a prompt asks for a secret.
func IsAskedFor(prompt string) bool { return secretWord().MatchString(prompt) }

// IsCredential says whether the name of a cookie or a storage key suggests that it holds a login.
func IsCredential(name string) bool {
	lower := strings.ToLower(name)
	return secretCookie().MatchString(name) && !strings.Contains(lower, "csrf") && !strings.Contains(lower, "xsrf")
}
