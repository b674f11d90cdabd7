// Package verdict says which changed lines of a project have run in a browser.
package verdict

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/git"
	"agent-browser/internal/base/text"
	"agent-browser/internal/coverage"
)

const (
	mostFiles   = 5000
	longestText = 100
)

// Verdict is what has become of a change.
type Verdict struct {
	// Since is HEAD, or the ref whose merge base was compared with.
	Since string `json:"since"`
	// Files and Lines count the changed source, in the browser and outside it.
	Files int `json:"files"`
	Lines int `json:"lines"`
	// Ran counts the changed lines of browser code that have run.
	Ran       int        `json:"ran"`
	NeverRan  []Stretch  `json:"neverRan"`
	NotJudged []Unjudged `json:"notJudged"`
	// Judged are the changed files of browser code.
	Judged []string `json:"judged"`
}

// Stretch is changed lines that follow one another. Text is the first.
type Stretch struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	EndLine int    `json:"endLine"`
	Text    string `json:"text"`
	// InDoubt means that its block ran, and that an exception which the app caught may have come before it or after it.
	InDoubt bool `json:"inDoubt,omitempty"`
}

func (s Stretch) String() string {
	place := fmt.Sprint(s.File, ":", s.Line)
	if s.EndLine > s.Line {
		place += fmt.Sprint("-", s.EndLine)
	}
	if s.InDoubt {
		s.Text += "  (not certain: a caught exception may have skipped it)"
	}
	return text.OneLine(place + "  " + s.Text)
}

// Unjudged is a file of whose changes, or of some of them, the browser can say nothing.
type Unjudged struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

// Judge compares the project with HEAD, or with its merge base with a ref. Files for which skip is true are left out.
func Judge(ctx context.Context, store coverage.Store, ref string, skip func(path string) bool) (*Verdict, error) {
	folder := git.Folder(store.Project.Root)
	commit, err := folder.Base(ctx, ref)
	if err != nil {
		return nil, err
	}
	changes, err := folder.Changes(ctx, commit)
	if err != nil {
		return nil, fault.File(err, "list the changed files")
	}
	changes = slices.DeleteFunc(changes, func(change git.Change) bool { return !isSource(change.Path) || skip(change.Path) })
	if len(changes) > mostFiles {
		return nil, fault.New(fault.LimitExceeded, "%d source files have changed, and the limit is %d", len(changes), mostFiles).
			WithHint("add built or installed files to .gitignore, or commit what is not part of the change")
	}
	before, err := folder.Contents(ctx, commit, changes)
	if err != nil {
		return nil, fault.File(err, "read the files as they were")
	}
	v := &Verdict{Since: cmp.Or(ref, "HEAD"), NeverRan: []Stretch{}, NotJudged: []Unjudged{}, Judged: []string{}}
	for i, change := range changes {
		v.add(store, change, before[i])
	}
	return v, ctx.Err()
}

func (v *Verdict) add(store coverage.Store, change git.Change, before string) {
	content, err := store.Source(change.Path)
	if err != nil {
		reason := "cannot be read, or is too large"
		if errors.Is(err, fs.ErrNotExist) {
			reason = "deleted"
		}
		v.Files, v.NotJudged = v.Files+1, append(v.NotJudged, Unjudged{change.Path, reason})
		return
	}
	lines, changed := changedWords(before, content)
	if lines == 0 && change.Was == change.Path {
		return
	}
	v.Files, v.Lines = v.Files+1, v.Lines+lines
	reason := whyNotInBrowser(store, change.Path, content)
	if reason == "" {
		v.Judged = append(v.Judged, change.Path)
		reason = v.judge(parse(change.Path, content), store.Record(change.Path, content), changed)
	}
	// What imported it under its old name may now be broken.
	if change.Was != "" && change.Was != change.Path {
		v.NotJudged = append(v.NotJudged, Unjudged{change.Was, "renamed"})
	}
	if reason != "" {
		v.NotJudged = append(v.NotJudged, Unjudged{change.Path, reason})
	}
}

// judge returns why some of the file's changes cannot be judged, or "".
func (v *Verdict) judge(f *file, record coverage.Record, changed [][]coverage.Word) (reason string) {
	extends := false
	for line, words := range changed {
		switch outcome := f.judgeLine(record, line, words); outcome {
		case notCode:
			extends = extends && (len(words) > 0 || onlyCloses().MatchString(f.lines[line]))
		case ran:
			v.Ran, extends = v.Ran+1, false
		case neverRan, inDoubt:
			if !extends || v.NeverRan[len(v.NeverRan)-1].InDoubt != (outcome == inDoubt) {
				v.NeverRan = append(v.NeverRan, Stretch{File: f.path, Line: line + 1, Text: text.Clip(strings.TrimSpace(f.written[line]), longestText), InDoubt: outcome == inDoubt})
			}
			v.NeverRan[len(v.NeverRan)-1].EndLine, extends = line+1, true
		default:
			reason = cmp.Or(reason, string(outcome))
		}
	}
	return reason
}

// ConcernsEveryPage says that no page can be shown to be free of the change.
func (v *Verdict) ConcernsEveryPage() bool { return v.Files == 0 || len(v.NotJudged) > 0 }

// Changed is the line that says how large the change is.
func (v *Verdict) Changed() string {
	if v.Files == 0 {
		return text.OneLine("Changed: no source file since " + v.Since)
	}
	return text.OneLine(fmt.Sprintf("Changed: %s, %s since %s", text.Count(v.Files, "file"), text.Count(v.Lines, "line"), v.Since))
}

// NeverRanLines has a line for each stretch.
func (v *Verdict) NeverRanLines() (lines []string) {
	for _, stretch := range v.NeverRan {
		lines = append(lines, "Never ran: "+stretch.String())
	}
	return lines
}

// NotJudgedLines has a line for each reason, which names at most that many files.
func (v *Verdict) NotJudgedLines(most int) (lines []string) {
	var reasons []string
	files := map[string][]string{}
	for _, one := range v.NotJudged {
		if files[one.Reason] == nil {
			reasons = append(reasons, one.Reason)
		}
		files[one.Reason] = append(files[one.Reason], one.File)
	}
	for _, reason := range reasons {
		lines = append(lines, text.OneLine("Not judged: "+text.List(files[reason], most)+" ("+reason+")"))
	}
	return lines
}
