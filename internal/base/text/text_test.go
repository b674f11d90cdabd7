package text

import (
	"strconv"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	_ "agent-browser/internal/dev/seeded"
)

func TestQuotedTextIsOneLineAndLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.String().Draw(t, "text")
		quoted := Quote(s)
		if back, err := strconv.Unquote(quoted); err != nil || back != s || strings.ContainsFunc(quoted, unicode.IsControl) || strings.ContainsAny(quoted, "\u2028\u202e") {
			t.Fatalf("got %s, which reads back as %q, %v", quoted, back, err)
		}
	})
}
