package oracle

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// pageText is the text of one node, and how well it is seen.
type pageText struct {
	appearance
	node *Node
	// text is cut down to the painted lines, if there are any.
	text, letters string
}

func (t pageText) String() string { return fmt.Sprintf("%s (%s)", excerpt(t.text), t.node) }

var (
	// An icon font draws a picture in place of a word.
	iconFont      = regexp.MustCompile(`(?i)^[^,]*(icon|symbols|awesome)`)
	typesWithText = []string{"", "text", "search", "email", "url", "tel", "number", "button", "submit", "reset"}
)

// texts lists every text that has a letter or a digit, and what fields show.
func (p *Page) texts() (texts []pageText) {
	for _, n := range p.Nodes {
		found := pageText{node: n, text: n.Text}
		switch {
		case n.Tag == "::marker" || iconFont.MatchString(n.Style["font-family"]):
			continue
		case n.Tag == "textarea" || n.Tag == "input" && slices.Contains(typesWithText, n.Attrs["type"]):
			found.text = cmp.Or(n.Value, n.Attrs["placeholder"])
			found.appearance = p.lineAppearance(n, n.Box.grown(-3))
		case letters(n.Text) != "":
			p.readLines(&found)
		}
		if found.letters = letters(found.text); found.letters != "" {
			texts = append(texts, found)
		}
	}
	return texts
}

func (p *Page) readLines(t *pageText) {
	t.appearance = hidden("not rendered")
	var all []string
	first, last := -1, -1
	for i, line := range t.node.Lines {
		all = append(all, line.Text)
		if letters(line.Text) == "" {
			continue
		}
		seen := p.lineAppearance(t.node, line.Box)
		if seen.Visibility > t.Visibility || t.Visibility == Hidden {
			t.appearance = seen
		}
		if seen.Visibility == Painted {
			if last = i; first < 0 {
				first = i
			}
		}
	}
	if first >= 0 {
		t.text = strings.Join(all[first:last+1], " ")
	}
}

func onlyPainted(texts []pageText) []pageText {
	return slices.DeleteFunc(slices.Clone(texts), func(t pageText) bool { return t.Visibility != Painted })
}

// unsaid returns the texts that the tree lacks. Exact matches and long texts choose first, so that a short text cannot take their place.
func unsaid(texts []pageText, tree Tree) []pageText {
	said := newTreeText(tree)
	left := slices.Clone(texts)
	slices.SortStableFunc(left, func(a, b pageText) int { return len(b.letters) - len(a.letters) })
	for _, least := range []fit{wholeQuote, wholeWords, anywhere} {
		left = slices.DeleteFunc(left, func(t pageText) bool {
			return (least != anywhere || len(t.letters) > 3 || t.isPartOfWord()) && said.claim(t.letters, least)
		})
	}
	return left
}

// isPartOfWord allows for a word that markup splits, as in a highlighted match.
func (t pageText) isPartOfWord() bool {
	block := t.node.Closest(func(at *Node) bool {
		return at.Tag != "#text" && at.Rendered && !strings.HasPrefix(at.Style["display"], "inline")
	})
	return block != nil && block.holds(func(other *Node) bool {
		return other != t.node && slices.ContainsFunc(other.Lines, func(line TextLine) bool { return line.Box.grown(2).intersect(t.box).area() > 0 })
	})
}

// CheckText checks that painted text is in the tree, in the order drawn, and that the tree's text is not invisible.
func CheckText(p *Page, tree Tree) Result {
	texts := p.texts()
	painted := onlyPainted(texts)
	result := Result{Checked: len(painted)}
	for _, missing := range unsaid(painted, tree) {
		detail := missing.String()
		if slices.ContainsFunc(painted, func(t pageText) bool { return t.letters == missing.letters && t.node != missing.node }) {
			detail += ", or another place where it is painted"
		}
		result.disagree("text missing", detail)
	}
	for _, pair := range outOfOrder(painted, tree) {
		result.disagree("text out of order", fmt.Sprintf("%s is listed before %s", pair[0], pair[1]))
	}
	for _, invisible := range p.invisibleInTree(texts, tree) {
		result.Checked++
		result.disagree("text invisible", fmt.Sprintf("%s: %s", invisible, invisible.reason))
	}
	return result
}

// invisibleInTree finds hidden texts that the tree prints as text, and that nothing else on the page accounts for.
func (p *Page) invisibleInTree(texts []pageText, tree Tree) (found []pageText) {
	var accounted strings.Builder
	for _, t := range texts {
		if t.Visibility != Hidden {
			accounted.WriteString(letters(cmp.Or(t.node.Text, t.text)))
		}
	}
	for _, n := range p.Nodes {
		accounted.WriteString(letters(n.Attrs["aria-label"] + n.Attrs["title"] + n.Attrs["alt"]))
		if n.Has("aria-labelledby") || n.Tag == "svg" {
			accounted.WriteString(letters(n.Name))
		}
	}
	for _, t := range texts {
		if t.Visibility == Hidden && len(t.letters) > 2 && !strings.Contains(accounted.String(), t.letters) && tree.printsAsText(t.letters) && !p.standsForPicture(t.node) {
			found = append(found, t)
			accounted.WriteString(t.letters) // a second hidden copy is not a second fault
		}
	}
	return found
}

// standsForPicture recognizes a canvas's fallback, and the hidden caption of an icon.
func (p *Page) standsForPicture(text *Node) bool {
	holder := text.Closest(func(at *Node) bool { return at.Tag != "#text" && at.inView(at.Box).Visibility != Hidden })
	if holder == nil {
		return false
	}
	isIcon := holder.Box.Width <= 64 && holder.Box.Height <= 64
	return holder.Tag == "canvas" || holder.Tag == "svg" || holder.Tag == "select" || holder.Tag == "textarea" || isIcon
}
