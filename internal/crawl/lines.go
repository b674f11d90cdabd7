package crawl

import (
	"fmt"
	"slices"
	"strings"

	"agent-browser/internal/base/text"
	"agent-browser/internal/crawl/frontier"
)

// Visited begins the line about the pages.
func (r *Result) Visited() string {
	line := fmt.Sprintf("Pages: %d visited", len(r.Pages))
	if r.Pressed > 0 {
		line += ", " + text.Count(r.Pressed, "control") + " pressed"
	}
	return line
}

// Text implements command.Result.
func (r *Result) Text() string {
	headline := r.Visited() + "; no problems"
	if count := PagesOf(r.Problems); count == 1 {
		headline = r.Visited() + "; 1 has problems"
	} else if count > 1 {
		headline = fmt.Sprintf("%s; %d have problems", r.Visited(), count)
	}
	if r.Accepted > 0 {
		headline += fmt.Sprintf(", besides %d in the baseline", r.Accepted)
	}
	lines := []string{headline}
	for _, p := range r.Problems {
		lines = append(lines, "  "+p.String())
	}
	for _, skip := range r.Skipped {
		lines = append(lines, skip.String())
	}
	return strings.Join(slices.Concat(lines, r.NotJudgedLines(), r.NoteLines()), "\n")
}

func (s Skip) String() string {
	line := "Skipped: " + text.Count(s.Count, "link") + " " + s.Reason
	if s.Reason != frontier.OtherOrigin {
		line += ", as " + strings.Join(s.Examples, ", ")
	}
	return text.OneLine(line)
}

// NotJudgedLines has a line for each reason why a control was not judged.
func (r *Result) NotJudgedLines() (lines []string) {
	for _, reason := range []string{blocked, signsOut, outOfReach, tooMany} {
		var names []string
		for _, c := range r.NotJudged {
			if c.Reason == reason {
				names = append(names, strings.TrimSuffix(c.Name+" on "+c.Page+" ("+c.Write+")", " ()"))
			}
		}
		if len(names) > 0 {
			lines = append(lines, text.OneLine("Not judged: "+text.Count(len(names), "control")+" "+reason+": "+text.List(names, mostExamples)))
		}
	}
	return lines
}

// NoteLines has a line for each note.
func (r *Result) NoteLines() (lines []string) {
	for _, note := range r.Notes {
		lines = append(lines, text.OneLine("Note: "+note))
	}
	return lines
}
