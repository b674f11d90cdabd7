// Package styled carries what a line of output means beside its text, so that a terminal or an HTML page
// can colour it without reading it.
package styled

import "strings"

// Tone is a line's meaning. A terminal colours the line's first word by it.
type Tone byte

// The values of Tone, which travel as these letters.
const (
	Plain   Tone = '.'
	Good    Tone = 'g'
	Bad     Tone = 'b'
	Warning Tone = 'w'
	Heading Tone = 'h'
	Added   Tone = '+'
	Altered Tone = '~'
	Gone    Tone = '-'
	// Context is a line that tells of no event or change, which a summary leaves out.
	Context Tone = 'c'
)

// Line is a line of output, with any further lines that belong to it. In JSON it is its text.
type Line struct {
	Text string
	Tone Tone
}

// MarshalText implements encoding.TextMarshaler.
func (l Line) MarshalText() ([]byte, error) { return []byte(l.Text), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (l *Line) UnmarshalText(text []byte) error {
	*l = Line{string(text), Plain}
	return nil
}

// All gives each text the same tone.
func All(tone Tone, texts ...string) []Line {
	lines := make([]Line, len(texts))
	for i, text := range texts {
		lines[i] = Line{text, tone}
	}
	return lines
}

// Join returns the lines as one text, and a tone for each line of that text.
func Join(lines []Line) (text, tones string) {
	var joined, letters strings.Builder
	for i, line := range lines {
		if i > 0 {
			joined.WriteByte('\n')
		}
		joined.WriteString(line.Text)
		letters.WriteByte(byte(line.Tone))
		letters.WriteString(strings.Repeat(string(Plain), strings.Count(line.Text, "\n")))
	}
	return joined.String(), letters.String()
}

// Split is the reverse of Join. Lines that have no tone are Plain.
func Split(text, tones string) []Line {
	if text == "" {
		return nil
	}
	lines := All(Plain, strings.Split(text, "\n")...)
	for i := range min(len(lines), len(tones)) {
		lines[i].Tone = Tone(tones[i])
	}
	return lines
}
