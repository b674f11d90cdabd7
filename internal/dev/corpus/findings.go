package main

import (
	"bytes"
	"errors"
	"fmt"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"agent-browser/internal/dev/corpus/driver"
	"agent-browser/internal/dev/corpus/oracle"
)

const mostPrintedOfKind = 4

// finding is a step with disagreements that the walk had not met before.
type finding struct {
	disagreements []oracle.Disagreement
	commands      []string
	// evidence is the path of a screenshot and a text file, without their endings.
	evidence string
}

var boxInDetail = regexp.MustCompile(` at -?\d+,-?\d+ \d+x\d+`)

// record keeps what is new among a step's disagreements, with the screenshot and the trees that they were judged by.
func (v *visit) record(found []oracle.Disagreement, report *driver.Report, now *observation) error {
	found = slices.DeleteFunc(found, func(d oracle.Disagreement) bool {
		key := d.Kind + boxInDetail.ReplaceAllString(d.Detail, "")
		isKnown := slices.Contains(v.outcome.known, key)
		if !isKnown {
			v.outcome.known = append(v.outcome.known, key)
		}
		return isKnown
	})
	if len(found) == 0 {
		return nil
	}
	f := finding{found, slices.Clone(v.commands), filepath.Join(v.out, fmt.Sprintf("%s-%d", v.app.Name, v.outcome.steps))}
	v.outcome.findings = append(v.outcome.findings, f)

	var text, screenshot bytes.Buffer
	f.write(&text, len(found))
	fmt.Fprintf(&text, "\nThe step's report:\n%s\n\nThe later state:\n%s\n", strings.Join(report.State.Page, "\n"), strings.Join(now.report.State.Page, "\n"))
	if err := png.Encode(&screenshot, now.page.Screenshot); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(f.evidence+".txt", text.Bytes(), 0o644), os.WriteFile(f.evidence+".png", screenshot.Bytes(), 0o644))
}

func (f finding) write(out io.Writer, mostOfKind int) {
	var lines []string
	printed := map[string]int{}
	for _, d := range f.disagreements {
		if printed[d.Kind]++; printed[d.Kind] <= mostOfKind {
			lines = append(lines, fmt.Sprintf("  %s: %s", d.Kind, d.Detail))
		}
	}
	if more := len(f.disagreements) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more", more))
	}
	_, _ = fmt.Fprintf(out, "%s.{txt,png}\n%s\n    $ %s\n", f.evidence, strings.Join(lines, "\n"), strings.Join(f.commands, "; "))
}
