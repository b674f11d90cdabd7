package outline

import (
	"slices"
	"strings"
)

// Statement is one statement, or one part of a list with commas, which is what a minifier makes of several.
type Statement struct {
	// Start and Text leave out its bodies.
	Start int
	Text  string
	// Bodies are those of its branches, cases or loop.
	Bodies [][]*Statement
	// Catch is set for a try statement that has a catch block. It is the offset of that block, which is its second body.
	Catch int
	// Counted means that V8 has a counter just before it: at the start of a body, and after a branch, a loop or an await.
	Counted bool
	Next    *Statement
	// BodyEnd is the end of the body that it is in.
	BodyEnd int
	// CaughtBy is the statement of the same function that catches what it throws.
	CaughtBy *Statement
}

// End is that of its Text.
func (s *Statement) End() int { return s.Start + len(s.Text) }

// Has says whether a word stands in its Text.
func (s *Statement) Has(word string) bool { return slices.Contains(s.Names(), word) }

// Names lists the words of its Text.
func (s *Statement) Names() []string {
	return strings.FieldsFunc(s.Text, func(r rune) bool { return r > '~' || !IsWordByte(byte(r)) })
}

// Suspends says whether its function can stop in it, and go on later.
func (s *Statement) Suspends() bool { return s.Has("await") || s.Has("yield") }

// Outline is the statements of a function or a script.
type Outline struct {
	// Header is what stands before a function's body, with its parameters.
	Header string
	// IsExpression is true for an arrow function without braces.
	IsExpression bool
	Body         []*Statement
	// All is in the order of the text, and includes those in bodies.
	All []*Statement
}

// At finds the last statement that starts at an offset or before it. There is none in the header.
func (o *Outline) At(offset int) *Statement {
	after, _ := slices.BinarySearchFunc(o.All, offset+1, func(s *Statement, offset int) int { return s.Start - offset })
	if after == 0 {
		return nil
	}
	return o.All[after-1]
}

// Parse takes code in which nested functions are written as Nested, and which starts at an offset in its script.
func Parse(code string, start int, isFunction bool) *Outline {
	p := &parser{code: Blank(code), start: start}
	for isFunction && p.peek() != "" && p.peek() != "{" && !strings.HasSuffix(strings.TrimSpace(p.code[:p.at]), "=>") {
		p.at = After(p.code, p.at)
	}
	o := &Outline{Header: p.code[:p.at]}
	o.IsExpression = isFunction && !p.accept("{")
	o.Body = slices.Concat(p.bodies(nil)...)
	o.All = p.all
	return o
}

type parser struct {
	code      string
	start, at int
	all       []*Statement
}

// peek goes to the next word or sign, and gives it.
func (p *parser) peek() string {
	for p.at < len(p.code) && p.code[p.at] <= ' ' {
		p.at++
	}
	return p.code[p.at:min(max(wordEnd(p.code, p.at), p.at+1), len(p.code))]
}

func (p *parser) accept(word string) bool {
	found := p.peek() == word
	if found {
		p.at += len(word)
	}
	return found
}

func (p *parser) skipParentheses() {
	if p.peek() == "(" {
		p.at = After(p.code, p.at)
	}
}

// bodies reads up to a closing brace. It finds one body, or one for each case of a switch.
func (p *parser) bodies(caughtBy *Statement) [][]*Statement {
	all := [][]*Statement{nil}
	for p.peek() != "" && !p.accept("}") {
		if end := p.at; p.accept("case") || p.accept("default") {
			p.endBody(all[len(all)-1], end)
			for p.peek() != "" && !p.accept(":") {
				p.at = After(p.code, p.at)
			}
			all = append(all, nil)
		} else {
			all[len(all)-1] = p.statement(all[len(all)-1], caughtBy)
		}
	}
	p.endBody(all[len(all)-1], p.at)
	return all
}

func (p *parser) endBody(body []*Statement, end int) {
	for _, s := range body {
		s.BodyEnd = p.start + end
	}
}

// addBody reads one with or without braces.
func (p *parser) addBody(s, caughtBy *Statement) {
	if p.accept("{") {
		s.Bodies = append(s.Bodies, p.bodies(caughtBy)...)
		return
	}
	body := p.statement(nil, caughtBy)
	for p.accept(",") {
		body = p.statement(body, caughtBy)
	}
	p.endBody(body, p.at)
	p.accept(";")
	s.Bodies = append(s.Bodies, body)
}

// statement adds the next one to a body, if there is one.
func (p *parser) statement(body []*Statement, caughtBy *Statement) []*Statement {
	word := p.peek()
	from := p.at
	if word == "" || word == "}" {
		return body
	}
	if p.at += len(word); word == string(Nested) {
		p.at = len(p.code) - len(strings.TrimLeft(p.code[p.at:], word))
	}
	if isLabel := IsWordByte(word[0]) && p.accept(":"); isLabel || strings.ContainsAny(word, ";,)]@") {
		return body
	}
	s := &Statement{Start: p.start + from, Text: word, Counted: true, CaughtBy: caughtBy}
	if p.all = append(p.all, s); len(body) > 0 {
		before := body[len(body)-1]
		before.Next, s.Counted = s, before.Bodies != nil || before.Suspends()
	}
	switch word {
	case "if", "for", "while", "switch", "do":
		p.accept("await")
		p.skipParentheses()
		s.Text = strings.TrimRight(p.code[from:p.at], " \n")
		if p.addBody(s, caughtBy); word == "if" && p.accept("else") {
			p.addBody(s, caughtBy)
		}
	case "try":
		p.try(s)
	case "{":
		s.Bodies = p.bodies(caughtBy)
	default:
		p.at = expressionEnd(p.code, from)
		s.Text = p.code[from:p.at]
	}
	// V8 does not count the way into a block that always runs.
	if (word == "try" || word == "{") && len(s.Bodies[0]) > 0 {
		s.Bodies[0][0].Counted = false
	}
	return append(body, s)
}

func (p *parser) try(s *Statement) {
	caughtBy := s.CaughtBy
	if p.peek() == "{" && strings.HasPrefix(strings.TrimSpace(p.code[After(p.code, p.at):]), "catch") {
		caughtBy = s
	}
	if p.addBody(s, caughtBy); p.accept("catch") {
		p.skipParentheses()
		p.peek()
		s.Catch = p.start + p.at
		p.addBody(s, s.CaughtBy)
	}
	if p.accept("finally") {
		p.addBody(s, s.CaughtBy)
	}
}

// expressionEnd finds the comma, semicolon or bracket that ends an expression, or the line break that stands for a semicolon.
func expressionEnd(code string, start int) int {
	at := After(code, start)
	for ; at < len(code) && !strings.ContainsAny(code[at:at+1], ";,)]}"); at = After(code, at) {
		if code[at] != '\n' {
			continue
		}
		last, next := lastWord(code[start:at]), strings.TrimSpace(code[at:])
		isWhole := endsOperand(last) || last == "}" || last == "return" || last == code[at-1:at] && strings.ContainsAny(last, "+-")
		if next == "" || isWhole && !strings.ContainsAny(next[:1], ".?:+-*/%&|^<>=([") {
			break
		}
	}
	return at
}

// ChainLength measures the members and calls that some code begins with, as in .a(b)[c].
func ChainLength(code string) (length int) {
	for code = Blank(code); ; {
		rest := strings.TrimLeft(code[length:], " \t\r\n")
		switch start := len(code) - len(rest); {
		case strings.HasPrefix(rest, "."):
			length = wordEnd(code, start+1)
		case strings.HasPrefix(rest, "("), strings.HasPrefix(rest, "["):
			length = After(code, start)
		default:
			return length
		}
	}
}
