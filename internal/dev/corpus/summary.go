package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"agent-browser/internal/dev/corpus/oracle"
)

// agreement counts the things that an oracle checked, and those that disagreed.
type agreement struct{ checked, wrong int }

func (a *agreement) add(result oracle.Result) {
	a.checked, a.wrong = a.checked+result.Checked, a.wrong+len(result.Disagreements)
}

func (a agreement) String() string {
	return fmt.Sprintf("%s of %d", percent(max(0, a.checked-a.wrong), a.checked), a.checked)
}

// outcome is what the walk of one app found.
type outcome struct {
	app             string
	steps, unsteady int
	text, controls  agreement
	// stepsWith counts the steps that had each kind of disagreement.
	stepsWith map[string]int
	findings  []finding
	known     []string
	// failures kept a visit from being finished.
	failures []error
}

func newOutcome(app string) *outcome { return &outcome{app: app, stepsWith: map[string]int{}} }

func (o *outcome) countStep(found []oracle.Disagreement) {
	for i, d := range found {
		if !slices.ContainsFunc(found[:i], func(earlier oracle.Disagreement) bool { return earlier.Kind == d.Kind }) {
			o.stepsWith[d.Kind]++
		}
	}
}

func total(outcomes []*outcome) *outcome {
	sum := newOutcome("total")
	for _, o := range outcomes {
		sum.steps, sum.unsteady = sum.steps+o.steps, sum.unsteady+o.unsteady
		sum.text = agreement{sum.text.checked + o.text.checked, sum.text.wrong + o.text.wrong}
		sum.controls = agreement{sum.controls.checked + o.controls.checked, sum.controls.wrong + o.controls.wrong}
		for kind, count := range o.stepsWith {
			sum.stepsWith[kind] += count
		}
	}
	return sum
}

func percent(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}

func writeTable(out io.Writer, outcomes []*outcome, quick bool) error {
	rows := []string{"app\tsteps\ttext agrees\tcontrols agree\twrongly refused\twrongly accepted\twrongly no effect\ttoo early\tcapped\tunsteady"}
	for _, o := range outcomes {
		share := func(kind string) string {
			if kind == tooEarly && quick {
				return "-"
			}
			return fmt.Sprintf("%s (%d)", percent(o.stepsWith[kind], o.steps), o.stepsWith[kind])
		}
		rows = append(rows, fmt.Sprintf("%s\t%d\t%s\t%s\t%s\t%s\t%s\t%s\t%d\t%d", o.app, o.steps, o.text, o.controls,
			share(wronglyRefused), share(wronglyAccepted), share(wronglyNoEffect), share(tooEarly), o.stepsWith[capped], o.unsteady))
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if _, err := fmt.Fprintln(table, strings.Join(rows, "\n")); err != nil {
		return err
	}
	return table.Flush()
}
