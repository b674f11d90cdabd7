// Package format reads and writes .flow files: commands as a shell would take them, though no shell ever runs one.
package format

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"agent-browser/internal/base/lazy"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Extension ends the name of a flow.
const Extension = ".flow"

// Unique names the variable whose value is new in each run of a flow.
const Unique = "UNIQUE"

// An exported flow keeps its variables as names. These private-use characters bracket one while its line is parsed.
const (
	VariableStart = "\ue000"
	VariableEnd   = "\ue001"
)

var (
	plainWord = lazy.Regexp(`^[\w@%+=:,./-][\w@%+=:,./#-]*$`)
	// A space after a backslash cannot be seen, and a shell would not continue the line.
	looseContinuation = lazy.Regexp(`(?m)([ \t])\\[ \t]+$`)
	origin            = lazy.Regexp(`^(navigate:)?(https?://[^/?#]+)([/?#].*|)$`)
	notInName         = lazy.Regexp(`[^A-Z0-9]+`)
)

// Part is text, or a variable.
type Part struct {
	Text, Variable string
}

// Word is one argument.
type Word []Part

// Expand joins a word's parts.
func (w Word) Expand(variable func(name string) string) string {
	var out strings.Builder
	for _, part := range w {
		if out.WriteString(part.Text); part.Variable != "" {
			out.WriteString(variable(part.Variable))
		}
	}
	return out.String()
}

// HasVariable says whether any part is a variable.
func (w Word) HasVariable() bool {
	return slices.ContainsFunc(w, func(part Part) bool { return part.Variable != "" })
}

// Quote writes text as one word.
func Quote(s string) string { return Word{{Text: s}}.String() }

func (w Word) String() string {
	if len(w) == 0 {
		return "''"
	}
	var out strings.Builder
	for i, part := range w {
		switch {
		case part.Variable != "" && i == len(w)-1:
			out.WriteString("$" + part.Variable)
		case part.Variable != "":
			out.WriteString("${" + part.Variable + "}")
		case plainWord().MatchString(part.Text) || part.Text == "" && len(w) > 1:
			out.WriteString(part.Text)
		default:
			// A carriage return would not survive the reading of line ends.
			out.WriteString("'" + strings.NewReplacer("'", `'\''`, "\r", `'$'\r''`, "\\ ", `\'' `, "\\\t", "\\''\t").Replace(part.Text) + "'")
		}
	}
	return out.String()
}

// Line is one command.
type Line struct {
	Number int
	Words  []Word
}

func (l Line) String() string {
	var words []string
	for _, word := range l.Words {
		words = append(words, word.String())
	}
	return strings.Join(words, " ")
}

// Error is a mistake on a line.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%d: %s", e.Line, e.Message) }

// Parse reads a flow.
func Parse(content []byte) ([]Line, error) {
	content = bytes.ReplaceAll(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	file, err := parseShell(looseContinuation().ReplaceAll(content, []byte(`$1\`)))
	if mistake, ok := errors.AsType[syntax.ParseError](err); ok {
		return nil, &Error{int(mistake.Pos.Line()), mistake.Text + "; quote the argument"}
	} else if err != nil {
		return nil, &Error{1, err.Error()}
	}
	var lines []Line
	for _, statement := range file.Stmts {
		line := Line{Number: int(statement.Pos().Line())}
		call, isCall := statement.Cmd.(*syntax.CallExpr)
		if !isCall || len(call.Assigns)+len(statement.Redirs) > 0 || statement.Background || statement.Negated || statement.Semicolon.IsValid() {
			return nil, &Error{line.Number, "a flow is not a shell script: quote an argument that holds >>, |, & or ;"}
		}
		for _, written := range call.Args {
			word, err := readParts(written.Parts, false)
			if err != nil {
				return nil, &Error{int(written.Pos().Line()), err.Error()}
			}
			line.Words = append(line.Words, word)
		}
		if line.Words[0].String() == "agent-browser" && len(line.Words) > 1 {
			line.Words = line.Words[1:]
		}
		lines = append(lines, line)
	}
	return lines, nil
}

// parseShell ends a comment with its line, as a shell does. The parser alone lets a backslash there join the next command on.
func parseShell(content []byte) (*syntax.File, error) {
	parser := syntax.NewParser(syntax.KeepComments(true))
	file, err := parser.Parse(bytes.NewReader(content), "")
	if err != nil {
		return nil, err
	}
	lines, changed := bytes.SplitAfter(content, []byte("\n")), false
	syntax.Walk(file, func(node syntax.Node) bool {
		if comment, ok := node.(*syntax.Comment); ok && strings.HasSuffix(comment.Text, "\\\n") && comment.Hash.Line() > 0 {
			at := comment.Hash.Line() - 1
			lines[at], changed = append(bytes.TrimRight(lines[at], "\\\n"), '\n'), true
		}
		return true
	})
	if !changed {
		return file, nil
	}
	return parser.Parse(bytes.NewReader(bytes.Join(lines, nil)), "")
}

var (
	escaped       = lazy.Regexp(`(?s)\\(.)`)
	quotedEscaped = lazy.Regexp("\\\\([$`\"\\\\])")
)

func readParts(parts []syntax.WordPart, quoted bool) (word Word, err error) {
	add := func(part Part) {
		if last := len(word) - 1; last >= 0 && word[last].Variable == "" && part.Variable == "" {
			word[last].Text += part.Text
		} else {
			word = append(word, part)
		}
	}
	for _, part := range parts {
		switch typed := part.(type) {
		case *syntax.Lit:
			add(Part{Text: map[bool]*regexp.Regexp{true: quotedEscaped(), false: escaped()}[quoted].ReplaceAllString(typed.Value, "$1")})
		case *syntax.SglQuoted:
			literal, err := expand.Literal(&expand.Config{}, &syntax.Word{Parts: []syntax.WordPart{typed}})
			if err != nil {
				return nil, err
			}
			add(Part{Text: literal})
		case *syntax.DblQuoted:
			inner, err := readParts(typed.Parts, true)
			if err != nil {
				return nil, err
			}
			for _, each := range append(Word{{}}, inner...) {
				add(each)
			}
		case *syntax.ParamExp:
			name := ""
			if typed.Param != nil {
				name = typed.Param.Value
			}
			if length := int(typed.End().Offset() - typed.Pos().Offset()); !syntax.ValidName(name) || !typed.Short && length != len("${"+name+"}") {
				return nil, errors.New("only $NAME and ${NAME} are expanded; put a plain $ in single quotes")
			}
			add(Part{Variable: name})
		default:
			return nil, errors.New("a flow runs no shell: only $NAME is expanded; put the rest in single quotes")
		}
	}
	return word, nil
}

// Writer builds a flow, with the first origin that it meets factored out.
type Writer struct {
	BaseURL   string
	Variables []string

	values []string
	lines  []string
}

// Variable names a secret. The same secret always gets the same name.
func (w *Writer) Variable(kind, value string) string {
	if at := slices.Index(w.values, value); at >= 0 {
		return w.Variables[at]
	}
	stem := notInName().ReplaceAllString(strings.ToUpper(kind), "_")
	if !syntax.ValidName(stem) {
		stem = "SECRET_" + stem
	}
	name := stem
	for n := 2; slices.Contains(w.Variables, name); n++ {
		name = fmt.Sprintf("%s_%d", stem, n)
	}
	w.Variables, w.values = append(w.Variables, name), append(w.values, value)
	return name
}

// Add adds a command.
func (w *Writer) Add(command string, words []Word) {
	for i, word := range words {
		if len(word) == 0 {
			continue
		}
		found := origin().FindStringSubmatch(word[0].Text)
		isAddress := found != nil && (found[1] != "" || command == "tab new" || i == 0 && (command == "open" || command == "fetch") || i > 0 && words[i-1].String() == "--url")
		if isAddress && (w.BaseURL == "" || w.BaseURL == found[2]) {
			w.BaseURL, word[0].Text = found[2], found[1]+"/"+strings.TrimPrefix(found[3], "/")
		}
	}
	w.lines = append(w.lines, strings.TrimSpace(command+" "+Line{Words: words}.String()))
}

// Bytes is the file.
func (w *Writer) Bytes() []byte {
	header := ""
	if len(w.Variables) > 0 {
		header = "# Needs these variables: " + strings.Join(w.Variables, ", ") + "\n"
	}
	return []byte(header + strings.Join(w.lines, "\n") + "\n")
}
