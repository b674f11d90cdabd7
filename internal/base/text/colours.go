package text

import "agent-browser/internal/base/lazy"

var colourCodes = lazy.Regexp(`\x1b\[[\d;?]*[A-Za-z]`)

// WithoutColours takes out a terminal's escape codes.
func WithoutColours(s string) string { return colourCodes().ReplaceAllString(s, "") }
