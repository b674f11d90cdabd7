package report

import (
	"context"
	"fmt"
	"html"
	"slices"
	"strings"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/base/styled"
	"agent-browser/internal/base/text"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/source"
	"agent-browser/session"
	"agent-browser/session/journal"
)

const (
	longestMessage = 600
	longestExcerpt = 300
	// Only this many errors get their stacks mapped: a report has no room for more.
	mostMapped = 30
)

var reactComponent = lazy.Regexp(`^\s*<[A-Z]`)

var htmlMarkup = lazy.Regexp(`(?is)<(script|style|svg)\b.*?(</(script|style|svg)>|$)|<[^>]*(>|$)`)

// Errors is the last part of a report.
type Errors struct {
	Console []Entry `json:"console"`
	Network []Entry `json:"network"`
	// Exceptions are those that the dev server logged with no 5xx to show for them.
	Exceptions []Entry `json:"serverExceptions,omitempty"`
	// Server is what the dev server logged meanwhile.
	Server []string `json:"server,omitempty"`
	// Earlier counts this document's errors that were reported before and are left out.
	Earlier int `json:"earlier,omitempty"`
	// Dropped counts those that came faster than they could be kept.
	Dropped int `json:"dropped,omitempty"`

	fresh int
}

// Entry is one error with its repeats.
type Entry struct {
	// Text is a console message, or the start of a response's body.
	Text    string `json:"text,omitempty"`
	Status  int    `json:"status,omitempty"`
	Method  string `json:"method,omitempty"`
	URL     string `json:"url,omitempty"`
	Failure string `json:"failure,omitempty"`
	Mocked  bool   `json:"mocked,omitempty"`

	Stack []source.Frame `json:"stack,omitempty"`
	Count int            `json:"count"`
	// Variants are repeats that differ in a number or in their body.
	Variants []string `json:"variants,omitempty"`
	journal.Stamp
	New bool `json:"new"`
	// OfServer marks an exception in the dev server's log.
	OfServer bool `json:"-"`
}

// NewCount counts the errors that no earlier report had.
func (e Errors) NewCount() int { return e.fresh + e.Dropped }

// HasServerError says whether a new error is a 5xx.
func (e Errors) HasServerError() bool {
	return slices.ContainsFunc(e.Network, func(entry Entry) bool { return entry.New && entry.Status >= 500 && !entry.Mocked })
}

// Headline is the error on one line. A URL on base's origin is shown as a path.
func (e Entry) Headline(base string) string {
	if e.OfServer {
		return "Server: " + text.OneLine(e.Text)
	} else if e.Method == "" {
		return "Console: [error] " + text.OneLine(e.Text)
	}
	outcome := "failed"
	if e.Status != 0 && e.Failure == "" {
		outcome = fmt.Sprint(e.Status)
	}
	parts := []string{"Network:", outcome, e.Method, text.Clip(urls.Relative(e.URL, base), 200), e.Failure, e.Text}
	if e.Mocked {
		parts = append(parts, "(mocked)")
	}
	return text.OneLine(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " "))
}

// withoutAdvice cuts React's general advice from a hydration error, and keeps the components around what differs.
func withoutAdvice(message string) string {
	advice, diff, isHydration := strings.Cut(message, "https://react.dev/link/hydration-mismatch")
	lines := strings.Split(diff, "\n")
	first := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "+ ") || strings.HasPrefix(line, "- ") })
	if !isHydration || first < 0 {
		return message
	}
	from := first
	for from > 0 && !reactComponent().MatchString(lines[from]) {
		from--
	}
	summary, _, _ := strings.Cut(advice, ". ")
	kept := slices.Concat(lines[from:from+1], lines[max(from+1, first-1):])
	return text.Collapse(summary + " (+ client, - server): " + strings.Join(kept, " "))
}

func excerpt(request journal.Request) string {
	body := request.ResponseBody
	switch {
	case strings.Contains(request.MIMEType, "html"):
		body = html.UnescapeString(htmlMarkup().ReplaceAllString(body, " "))
	case strings.ContainsRune(body, 0):
		return ""
	}
	return text.Clip(text.Collapse(body), longestExcerpt)
}

// RequestEntry is a request as an error.
func RequestEntry(r journal.Request) Entry {
	return Entry{Text: excerpt(r), Status: r.Status, Method: r.Method, URL: r.URL, Failure: r.Failure, Mocked: r.Mocked, Stack: r.Frames}
}

// Ignores says whether the settings or the flow let an error through.
func (o Options) Ignores(entry Entry) bool {
	return o.Ignore != nil && (o.Ignore(entry.Headline("")) || o.Ignore(entry.Headline(entry.URL)))
}

func entryOf(problem journal.Problem, longest int) Entry {
	var samples []Entry
	for _, m := range problem.Messages {
		samples = append(samples, Entry{Text: text.Clip(withoutAdvice(m.Text), longest), Stack: m.Frames, OfServer: m.OfServer})
	}
	for _, r := range problem.Requests {
		samples = append(samples, RequestEntry(r))
	}
	entry := samples[0]
	entry.Count, entry.Stamp, entry.New = problem.Count, problem.Stamp, problem.New
	for _, other := range samples[1:] {
		variant := other.Text
		if other.URL != entry.URL {
			variant = strings.TrimSpace(urls.Relative(other.URL, entry.URL) + " " + variant)
		}
		if variant = text.Clip(variant, 200); (other.Text != entry.Text || other.URL != entry.URL) && !slices.Contains(entry.Variants, variant) {
			entry.Variants = append(entry.Variants, variant)
		}
	}
	return entry
}

// GatherErrors gathers the new errors, and with AllErrors the earlier ones of this document too. With take, they count as reported.
func GatherErrors(ctx context.Context, s *session.Session, options Options, take bool) Errors {
	if options.HearServer != nil {
		options.HearServer(!take)
	}
	problems, dropped := s.Problems(ctx, take)
	found := Errors{Console: []Entry{}, Network: []Entry{}, Dropped: dropped}
	longest := longestMessage
	if options.IsFull() {
		longest = journal.LongestText
	}
	for _, problem := range problems {
		entry := entryOf(problem, longest)
		switch {
		case options.Ignores(entry):
			continue
		case !entry.New && !options.AllErrors:
			found.Earlier++
		case entry.OfServer:
			found.Exceptions = append(found.Exceptions, entry)
		case entry.Method == "":
			found.Console = append(found.Console, entry)
		default:
			found.Network = append(found.Network, entry)
		}
		// A mocked failure was asked for.
		if entry.New && !entry.Mocked {
			found.fresh++
		}
	}
	mapStacks(ctx, s, found)
	return found
}

// Headlines names the first errors of the current page, whether they have been reported or not. It needs no turn, and changes nothing.
func Headlines(s *session.Session, options Options) (lines []string) {
	const most = 3
	tab, err := s.Current()
	if err != nil {
		return nil
	}
	at := tab.Location()
	var problems []journal.Problem
	s.Journal(func(j *journal.Journal) { problems, _ = j.Problems(at.Document, false) })
	for _, problem := range problems {
		if entry := entryOf(problem, longestExcerpt); problem.Document == at.Document && !entry.Mocked && !options.Ignores(entry) && len(lines) < most {
			lines = append(lines, entry.Headline(at.URL))
		}
	}
	return lines
}

func mapStacks(ctx context.Context, s *session.Session, found Errors) {
	var entries []*Entry
	for _, list := range [][]Entry{found.Console, found.Network} {
		for i := range list {
			if len(list[i].Stack) > 0 {
				entries = append(entries, &list[i])
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b *Entry) int { return a.Count - b.Count })
	var stacks []*[]source.Frame
	for i, entry := range entries {
		if i < mostMapped {
			stacks = append(stacks, &entry.Stack)
		} else {
			entry.Stack = nil
		}
	}
	s.SourceFrames(ctx, stacks...)
}

// lines writes the errors within a budget. The rarest are kept, since a flood tends to have one cause.
func (e Errors) lines(budget int, from Viewpoint) []styled.Line {
	all := slices.Concat(e.Console, e.Network, e.Exceptions)
	var entries, server []styled.Line
	for _, entry := range all {
		entries = append(entries, styled.Line{Text: entry.write(from), Tone: styled.Bad})
	}
	var notes []string
	if e.Dropped > 0 {
		notes = append(notes, fmt.Sprintf("… %d more were not kept", e.Dropped))
	}
	for _, line := range e.Server {
		server = append(server, styled.Line{Text: "Server: " + text.OneLine(line), Tone: styled.Bad})
	}
	earlier := fmt.Sprintf("%d earlier on this page; see `state`", e.Earlier)
	switch {
	case len(entries)+len(notes)+len(server) > 0:
	case e.Earlier > 0:
		return styled.All(styled.Context, "Errors: none new ("+earlier+")")
	default:
		return styled.All(styled.Context, "Errors: none")
	}
	if e.Earlier > 0 {
		notes = append(notes, "("+earlier+")")
	}
	footer := styled.All(styled.Plain, notes...)
	server = fit(server, budget/2, nil, func(cut int) string { return "… " + text.Count(cut, "more line") })
	rank := func(i int) int {
		if !all[i].New {
			return 1 << 30
		}
		return all[i].Count
	}
	entries = fit(entries, budget-size(server)-size(footer)-len("Errors:\n"), rank, func(cut int) string {
		return "… " + text.Count(cut, "more error") + "; see `state --full`, `console` or `network`"
	})
	return slices.Concat(styled.All(styled.Heading, "Errors:"), entries, server, footer)
}

func (e Entry) write(from Viewpoint) string {
	var notes []string
	if e.Count > 1 {
		notes = append(notes, fmt.Sprintf("%d times", e.Count))
	}
	if e.Step == "" {
		notes = append(notes, "between steps")
	} else if e.Step != from.Step {
		notes = append(notes, "during "+e.Step)
	}
	if e.Tab != from.Tab {
		notes = append(notes, fmt.Sprintf("tab %d", e.Tab))
	}
	written := e.Headline(from.URL)
	if len(notes) > 0 {
		written += " (" + strings.Join(notes, ", ") + ")"
	}
	for _, frame := range e.Stack {
		written += "\n    " + text.OneLine(frame.String())
	}
	for _, variant := range e.Variants {
		written += "\n    also: " + text.OneLine(variant)
	}
	return written
}
