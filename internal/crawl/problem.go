package crawl

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"agent-browser/internal/audit"
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/finding"
	"agent-browser/internal/report"
	"agent-browser/session"
	"agent-browser/session/journal"
)

// The kinds of a Problem, beside those of audit's findings.
const (
	Build  = "build_error"
	Failed = "failed"
	Status = "status"
	Login  = "login"
	Error  = "error"
	Dead   = "dead_control"
	Change = "change"
)

const (
	longestMessage = 200
	mostPagesNamed = 3
)

// Problem is one thing that is wrong, on one page or on many.
type Problem struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	// Pages are paths.
	Pages []string `json:"pages"`
	// Widths are those at which the layout has it.
	Widths []int  `json:"widths,omitempty"`
	Source string `json:"source,omitempty"`
	// LinkedFrom is set for a page that could not be reached.
	LinkedFrom []string `json:"linkedFrom,omitempty"`
	// Repeat holds the commands that bring about what a press did.
	Repeat []string `json:"repeat,omitempty"`

	// key is the same for one problem on every page, and from one crawl to the next.
	key string
}

func (p Problem) String() string {
	line := text.List(p.Pages, mostPagesNamed)
	if len(p.Widths) > 0 && len(p.Widths) < len(audit.UsualWidths) {
		var widths []string
		for _, width := range p.Widths {
			widths = append(widths, strconv.Itoa(width))
		}
		line += " at " + strings.Join(widths, " and ") + "px"
	}
	if line += ": " + p.Message; p.Kind == Change && len(p.Pages) > 1 {
		line = fmt.Sprintf("%s on %d pages (%s)", p.Message, len(p.Pages), text.List(p.Pages, mostPagesNamed))
	}
	if p.Source != "" {
		line += " (" + p.Source + ")"
	}
	if len(p.LinkedFrom) > 0 {
		line += ", linked from " + text.List(p.LinkedFrom, mostPagesNamed)
	}
	if len(p.Repeat) > 0 {
		line += "; repeat with `" + strings.Join(p.Repeat, "`, `") + "`"
	}
	return text.OneLine(line)
}

func problemsIn(done *report.Report, base string) (problems []Problem) {
	if broken := done.BuildError; broken != nil {
		message, _, _ := strings.Cut(broken.Message, "\n")
		// Whatever else has failed on the page follows from it.
		return []Problem{{Kind: Build, Message: "Build error: " + text.Clip(message, longestMessage), Source: broken.File, key: "build " + journal.WithoutNumbers(message)}}
	}
	for _, entry := range slices.Concat(done.Errors.Console, done.Errors.Network, done.Errors.Exceptions) {
		if entry.New {
			problems = append(problems, problemOfError(entry, base))
		}
	}
	return problems
}

// causesIn lists the errors that explain a document's bad status.
func causesIn(done *report.Report, at session.Location) []Problem {
	explained := *done
	explained.Errors.Network = nil
	if at.Status < 500 {
		return nil
	}
	return problemsIn(&explained, at.URL)
}

func problemOfError(entry report.Entry, base string) Problem {
	p := Problem{Kind: Error, Message: text.Clip(strings.Replace(entry.Headline(base), "[error] ", "", 1), longestMessage)}
	if p.key = journal.WithoutNumbers(p.Message); entry.Method != "" {
		path, _, _ := strings.Cut(urls.Relative(entry.URL, base), "?")
		p.key = fmt.Sprint(entry.Status, " ", entry.Method, " ", journal.WithoutNumbers(path))
	}
	if len(entry.Stack) > 0 {
		frame := entry.Stack[0]
		if p.Source = frame.File; frame.Line > 0 {
			p.Source += ":" + strconv.Itoa(frame.Line)
		}
	}
	return p
}

func problemOfFinding(f finding.Finding) Problem {
	p := Problem{Kind: string(f.Kind), Source: f.Source, key: string(f.Kind) + " " + f.Key}
	if f.IsOfLayout() {
		p.Widths = f.Widths
	}
	f.Source, f.IsRef = "", false
	p.Message = f.String()
	return p
}
