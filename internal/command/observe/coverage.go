package observe

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/coverage"
	"agent-browser/internal/coverage/verdict"
)

const mostFilesNamed = 20

// Coverage lists the changed lines that have not run in a browser.
type Coverage struct {
	Base   string   `placeholder:"REF" json:"base,omitempty" help:"Compare with the merge base of this git ref, instead of HEAD."`
	Except []string `sep:"none" placeholder:"FILE" json:"except,omitempty" help:"Leave out this file, such as a generated one."`
	command.Size
	command.Common
}

// Covered is the answer of Coverage.
type Covered struct{ verdict.Verdict }

// Run implements the command.
func (o *Coverage) Run(ctx context.Context, c *command.Call) (*Covered, error) {
	if err := c.Host.CollectCoverage(ctx); err != nil {
		return nil, err
	}
	judged, err := verdict.Judge(ctx, coverage.Store{Project: c.Host.Project}, o.Base, func(path string) bool {
		return slices.ContainsFunc(o.Except, func(file string) bool { return home.Resolve(c.Dir, file) == filepath.Join(c.Host.Project.Root, path) })
	})
	if err != nil {
		return nil, err
	}
	if len(judged.NeverRan) == 0 {
		return &Covered{*judged}, nil
	}
	failure := fault.New(fault.NeverRan, "changed code has not run in a browser").WithHint("reach those lines with `open` and `act`, or with a flow")
	if !c.Settings.Coverage {
		failure.Hint = "the coverage setting is off, so nothing was recorded; turn it on"
	}
	return &Covered{*judged}, failure
}

// Text implements command.Result.
func (c *Covered) Text() string {
	lines := []string{c.Changed()}
	if c.Ran > 0 {
		lines = append(lines, "Ran: "+text.Count(c.Ran, "line"))
	}
	return strings.Join(slices.Concat(lines, c.NeverRanLines(), c.NotJudgedLines(mostFilesNamed)), "\n")
}
