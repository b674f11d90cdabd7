package oracle

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Tree is the page as a report prints it.
type Tree []TreeLine

// TreeLine is one line of a report's page.
type TreeLine struct {
	Depth           int
	Ref, Role, Name string
	// Values are the quoted states that stand for text on the page, such as a value or a placeholder.
	Values []string

	letters string
}

const quoted = `"(?:[^"\\]|\\.)*"`

var (
	statesWithoutText = []string{"type", "href", "hint", "scroll"}
	// Letters and digits are words apart, since a margin may be all that divides them.
	wordPattern  = regexp.MustCompile(`\pL+|\p{Nd}+`)
	linePattern  = regexp.MustCompile(`^([ +~]*)(?:ref=(\S+) )?([\w-]+)(?: (` + quoted + `))?(.*)$`)
	statePattern = regexp.MustCompile(`([\w-]+)=(` + quoted + `)`)
)

// ParseTree reads the lines of a report's page.
func ParseTree(lines []string) (tree Tree) {
	for _, line := range lines {
		parts := linePattern.FindStringSubmatch(line)
		if parts == nil {
			continue
		}
		parsed := TreeLine{Depth: len(parts[1]), Ref: parts[2], Role: parts[3], Name: unquote(parts[4])}
		for _, state := range statePattern.FindAllStringSubmatch(parts[5], -1) {
			if !slices.Contains(statesWithoutText, state[1]) {
				parsed.Values = append(parsed.Values, unquote(state[2]))
			}
		}
		parsed.letters = letters(parsed.text())
		tree = append(tree, parsed)
	}
	return tree
}

func unquote(text string) string {
	if plain, err := strconv.Unquote(text); err == nil {
		return plain
	}
	return strings.Trim(text, `"`)
}

func (l TreeLine) text() string { return l.Name + " " + strings.Join(l.Values, " ") }

// subtreeText is all that a line and those under it say.
func (t Tree) subtreeText(i int) string {
	parts := []string{t[i].text()}
	for j := i + 1; j < len(t) && t[j].Depth > t[i].Depth; j++ {
		parts = append(parts, t[j].text())
	}
	return strings.Join(parts, " ")
}

// printsAsText looks for whole words within one line. It leaves out the names of controls, which stand for the controls.
func (t Tree) printsAsText(wanted string) bool {
	return slices.ContainsFunc(t, func(line TreeLine) bool {
		return line.Ref == "" && strings.Contains(line.letters, wanted) && newTreeText(Tree{line}).claim(wanted, wholeWords)
	})
}

func words(text string) []string { return wordPattern.FindAllString(strings.ToLower(text), -1) }

// letters keeps only letters and digits, since case, spacing and punctuation depend on how a text was read.
func letters(text string) string { return strings.Join(words(text), "") }

// fit says how exactly a text must match the tree.
type fit int

const (
	anywhere fit = iota
	wholeWords
	// wholeQuote is all of a name or a value.
	wholeQuote
)

// treeText is the letters of a whole tree. Each of them can stand for one painted text only.
type treeText struct {
	letters string
	// edges holds the offsets at which words and quotes begin and end.
	edges   map[int]fit
	claimed []bool
}

func newTreeText(tree Tree) *treeText {
	var all strings.Builder
	edges := map[int]fit{0: wholeQuote}
	for _, line := range tree {
		for _, quote := range slices.Concat([]string{line.Name}, line.Values) {
			for _, word := range words(quote) {
				all.WriteString(word)
				edges[all.Len()] = wholeWords
			}
			edges[all.Len()] = wholeQuote
		}
	}
	return &treeText{all.String(), edges, make([]bool, all.Len())}
}

// claim takes the first free occurrence of some letters, and says whether there was one.
func (t *treeText) claim(wanted string, least fit) bool {
	for from := 0; ; from++ {
		offset := strings.Index(t.letters[from:], wanted)
		if offset < 0 {
			return false
		}
		from += offset
		end := from + len(wanted)
		if t.claimed[from] || t.claimed[end-1] || min(t.edges[from], t.edges[end]) < least || t.straddlesQuotes(from, end) {
			continue
		}
		for i := from; i < end; i++ {
			t.claimed[i] = true
		}
		return true
	}
}

// straddlesQuotes keeps "10" from matching a "1" and the "0" on the next line. A long text may well be split over lines.
func (t *treeText) straddlesQuotes(from, end int) bool {
	for i := from + 1; i < end && end-from < 8; i++ {
		if t.edges[i] == wholeQuote {
			return true
		}
	}
	return false
}

func excerpt(text string) string {
	short := []rune(strings.Join(strings.Fields(text), " "))
	if len(short) > 60 {
		short = append(short[:60], '…')
	}
	return strconv.Quote(string(short))
}
