package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"agent-browser/internal/dev/corpus/driver"
	"agent-browser/internal/dev/corpus/oracle"
	"agent-browser/internal/flow/format"
)

const (
	fewestTargetedSteps = 5
	mostChecksOfKind    = 2
	longestCheck        = 60
)

// saveFlow ends the visit with checks of what its steps changed, and saves it. The flow allows only the errors that the visit met.
func (v *visit) saveFlow(ctx context.Context) error {
	if v.targetedSteps < fewestTargetedSteps {
		return fmt.Errorf("only %d steps on a control had an effect; try another -seed", v.targetedSteps)
	}
	if err := v.expectChanges(ctx); err != nil {
		return err
	}
	// The steps' late work may have errors too.
	sleep(ctx, lateness)
	if _, err := v.run(ctx, "state"); err != nil {
		return err
	}
	said, code := v.browser.Text(ctx, "flow", "save", v.flow)
	if code != 0 {
		return errors.New(said)
	}
	fmt.Print(said)
	saved, err := os.ReadFile(v.flow)
	if err != nil {
		return err
	}
	var allowed []string
	for _, met := range v.errorsMet {
		allowed = append(allowed, "allow-error "+format.Quote(errorPattern(met, v.app.URL))+"\n")
	}
	if v.app.SlownessError != "" {
		allowed = append(allowed, "allow-error "+format.Quote(v.app.SlownessError)+"\n")
	}
	slices.Sort(allowed)
	return os.WriteFile(v.flow, append([]byte(strings.Join(slices.Compact(allowed), "")), saved...), 0o644)
}

var wordWithDigit = regexp.MustCompile(`\w*\d\w*`)

// errorPattern matches an error by its start, whatever its port, ids and query.
func errorPattern(met driver.PageError, origin string) string {
	start, _, _ := strings.Cut(met.Method+" "+strings.TrimPrefix(met.URL, origin), "?")
	if met.URL == "" {
		start, _, _ = strings.Cut(met.Text, "\n")
	}
	start = fmt.Sprintf("%.*s", longestCheck, strings.Join(strings.Fields(start), " "))
	return "/" + wordWithDigit.ReplaceAllString(regexp.QuoteMeta(start), `\w+`) + "/"
}

// expectChanges checks some of the texts, values and controls by which the page now differs from the one that was opened.
func (v *visit) expectChanges(ctx context.Context) error {
	before, now := v.opened.tree, v.seen.tree
	var texts, goneTexts, values, controls []string
	for _, line := range linesOnlyIn(now, before) {
		if line.Ref == "" {
			texts = append(texts, line.Name)
		} else {
			controls = append(controls, line.Ref)
		}
	}
	for _, line := range linesOnlyIn(before, now) {
		if line.Ref == "" {
			goneTexts = append(goneTexts, line.Name)
		}
	}
	for _, e := range v.seen.report.State.Elements {
		wasSo := slices.ContainsFunc(v.opened.report.State.Elements, func(old driver.Element) bool { return old.Name == e.Name && old.Holds() == e.Holds() })
		if !wasSo && isSteadyText(e.Holds()) {
			values = append(values, e.Ref+":"+e.Holds())
		}
	}
	checks := 0
	for _, kind := range []struct {
		flag       string
		candidates []string
	}{{"--text", texts}, {"--value", values}, {"--selector", controls}, {"--not-text", goneTexts}} {
		// One that does not hold, such as a name that is not drawn, is not recorded.
		for _, at := range v.random.Perm(len(kind.candidates))[:min(len(kind.candidates), mostChecksOfKind)] {
			if v.mustRun(ctx, "expect", kind.flag+"="+kind.candidates[at]) == nil && kind.flag != "--not-text" {
				checks++
			}
		}
	}
	if checks == 0 {
		return errors.New("the steps brought up nothing that can be checked; try another -seed")
	}
	return nil
}

func linesOnlyIn(tree, other oracle.Tree) oracle.Tree {
	return slices.DeleteFunc(slices.Clone(tree), func(line oracle.TreeLine) bool {
		return !isSteadyText(line.Name) || slices.ContainsFunc(other, func(o oracle.TreeLine) bool { return strings.Contains(o.Name, line.Name) })
	})
}

// The tree joins a row's cells with bars, and a time, a duration or an id differs from run to run.
var unsteadyText = regexp.MustCompile(`(?i) \| |\bago\b|\bnow\b|\d:\d\d|\d ?ms\b|[0-9a-f]{7}`)

func isSteadyText(text string) bool {
	return text != "" && len(text) <= longestCheck && !unsteadyText.MatchString(text)
}
