package report

import (
	"fmt"
	"slices"
	"strings"

	"agent-browser/internal/base/styled"
	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
	"agent-browser/session"
)

// Perf is what --perf measured. Times are in ms.
type Perf struct {
	// NotMeasured says why all else is empty.
	NotMeasured string     `json:"notMeasured,omitempty"`
	Development bool       `json:"development,omitempty"`
	Load        *Load      `json:"load,omitempty"`
	NextPaint   *NextPaint `json:"nextPaint,omitempty"`
	// LongTasks holds the length of each, and Hottest what they spent their time on.
	LongTasks  []int     `json:"longTasks,omitzero"`
	Hottest    []Hot     `json:"hottest,omitempty"`
	ShiftScore float64   `json:"shiftScore,omitempty"`
	Shifts     []string  `json:"shifts,omitempty" mask:"shown"`
	Renders    []Renders `json:"renders,omitempty"`
}

// Load is how a new document came.
type Load struct {
	FirstPaint   int        `json:"firstPaint"`
	LargestPaint int        `json:"lcp"`
	Largest      string     `json:"lcpElement,omitempty" mask:"shown"`
	Bytes        []Transfer `json:"bytes,omitempty"`
}

// Transfer is what came over the wire for the requests of one type.
type Transfer struct {
	Type     string `json:"type"`
	Requests int    `json:"requests"`
	Bytes    int    `json:"bytes"`
}

// NextPaint is the longest wait from an input to the paint after it. It is empty where that was too short to be told.
type NextPaint struct {
	Event  string `json:"event,omitempty"`
	Millis int    `json:"ms"`
}

// Hot is a function of the app with the line on which it begins, or else a kind of work.
type Hot struct {
	Function string `json:"function"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	Millis   int    `json:"ms"`
}

// Renders counts those of all instances of a component.
type Renders struct {
	Component string `json:"component"`
	Count     int    `json:"count"`
}

func (r *Report) perfLines() []styled.Line {
	p := r.Perf
	switch {
	case p == nil:
		return nil
	case p.NotMeasured != "":
		return styled.All(styled.Warning, text.OneLine("Perf: not measured: "+p.NotMeasured))
	}
	lines := styled.All(styled.Plain, "Perf:")
	if p.Development {
		lines[0].Text += " a development build, which is slower than what users get"
	}
	for _, line := range slices.Concat(p.Load.lines(), p.NextPaint.lines(), p.taskLines(), p.shiftLines(), p.renderLines()) {
		words := strings.TrimLeft(line, " ")
		lines = append(lines, styled.Line{Text: "  " + line[:len(line)-len(words)] + text.OneLine(words), Tone: styled.Plain})
	}
	return fit(lines, r.Budget/4, nil, more("more line"))
}

func (l *Load) lines() (lines []string) {
	if l == nil {
		return nil
	}
	paints := "First paint: none yet"
	if l.FirstPaint > 0 {
		paints = fmt.Sprintf("First paint: %d ms", l.FirstPaint)
	}
	if l.LargestPaint > 0 {
		paints += strings.TrimSuffix(fmt.Sprintf("; LCP: %d ms, %s", l.LargestPaint, l.Largest), ", ")
	}
	var all Transfer
	var types []string
	for _, t := range l.Bytes {
		all.Requests, all.Bytes, types = all.Requests+t.Requests, all.Bytes+t.Bytes, append(types, t.Type+" "+kilobytes(t.Bytes))
	}
	if lines = []string{paints}; all.Requests > 0 {
		lines = append(lines, fmt.Sprintf("Loaded: %s in %s: %s", kilobytes(all.Bytes), text.Count(all.Requests, "request"), strings.Join(types, ", ")))
	}
	return lines
}

func kilobytes(bytes int) string { return fmt.Sprintf("%d kB", max(1, (bytes+500)/1000)) }

func (n *NextPaint) lines() []string {
	switch {
	case n == nil:
		return nil
	case n.Event == "":
		return []string{fmt.Sprintf("Next paint: within %d ms", page.ShortestInput)}
	}
	return []string{fmt.Sprintf("Next paint: %d ms after %s", n.Millis, n.Event)}
}

func (p *Perf) taskLines() []string {
	if len(p.LongTasks) == 0 {
		return []string{"Long tasks: none"}
	}
	total := 0
	for _, length := range p.LongTasks {
		total += length
	}
	lines := []string{fmt.Sprintf("Long tasks: %d, %d ms", len(p.LongTasks), total)}
	if len(p.LongTasks) > 1 {
		lines[0] += fmt.Sprintf(" in all, the longest %d ms", slices.Max(p.LongTasks))
	}
	for _, hot := range p.Hottest {
		name := hot.Function
		if hot.File != "" {
			name = session.Source{Component: hot.Function, File: hot.File, Line: hot.Line}.String()
		}
		lines = append(lines, fmt.Sprintf("  %d ms %s", hot.Millis, name))
	}
	return lines
}

func (p *Perf) shiftLines() (lines []string) {
	if p.ShiftScore > 0 {
		lines = append(lines, fmt.Sprint("Layout shift: ", p.ShiftScore))
	}
	for _, shift := range p.Shifts {
		lines = append(lines, "  "+shift)
	}
	return lines
}

func (p *Perf) renderLines() []string {
	var counts []string
	for _, renders := range p.Renders {
		counts = append(counts, fmt.Sprint(renders.Component, " ", renders.Count))
	}
	if counts == nil {
		return nil
	}
	return []string{"Renders: " + strings.Join(counts, ", ")}
}
