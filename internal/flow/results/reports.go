package results

import (
	"cmp"
	"errors"
	"path/filepath"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/styled"
	"agent-browser/internal/report"
)

// Reports are the flags that ask for files about a run. Paths start from the process's folder.
type Reports struct {
	JUnit    string `name:"junit" placeholder:"FILE" json:"junit,omitempty" help:"Write JUnit XML."`
	Report   string `placeholder:"FILE" json:"report,omitempty" help:"Write one HTML file, with a screenshot of each step."`
	Markdown string `placeholder:"FILE" json:"markdown,omitempty" help:"Write a summary for a pull request, with its screenshots beside it."`
	Video    bool   `json:"video,omitempty" help:"Record each flow as an MP4, which the HTML report plays."`
}

// Evidence is what a run must keep for its reports.
type Evidence struct {
	// Steps keeps the output of the lines that pass.
	Steps, StepPictures, LastPicture, Video bool
}

// Evidence is what these reports need.
func (r *Reports) Evidence() Evidence {
	return Evidence{Steps: r.Report != "", StepPictures: r.Report != "", LastPicture: r.Markdown != "" || r.Report != "" && r.Video, Video: r.Video}
}

// Check finds bad usage.
func (r *Reports) Check() error {
	taken := map[string]bool{}
	for _, path := range []string{r.JUnit, r.Report, r.Markdown} {
		if path != "" && taken[filepath.Clean(path)] {
			return fault.New(fault.Usage, "two reports would be written to %s", path).WithHint("give each a file of its own")
		}
		taken[filepath.Clean(path)] = path != ""
	}
	return nil
}

// Begin replaces the last run's reports with ones that fail, which stay if this run is killed.
func (r *Reports) Begin() error {
	return r.Write(nil, fault.New(fault.Cancelled, "the run was killed, or is still under way"))
}

// Refused implements command.Refusable.
func (r *Reports) Refused(reason error) {
	_ = r.Write(nil, reason) // the reason is what the user is told
}

// run is what a report shows.
type run struct {
	Summary
	// Stopped says why the run did not come to its end, or is nil.
	Stopped *fault.Error
}

// Title is the verdict.
func (r run) Title() string {
	if r.Stopped == nil {
		return cmp.Or(r.Verdict, r.Text())
	} else if len(r.Flows) == 0 {
		return "The run did not finish"
	}
	return "The run did not finish: " + r.Text()
}

// Command names what was run.
func (r run) Command() string { return "agent-browser " + cmp.Or(r.Summary.Command, "test") }

// Reason is Stopped in full.
func (r run) Reason() string { return joined(report.FailureLines(r.Stopped)) }

func joined(lines []styled.Line) string {
	whole, _ := styled.Join(lines)
	return whole
}

// Write writes the reports. With a reason why the run stopped short, each shows a failure, and the summary may be nil.
func (r *Reports) Write(summary *Summary, stopped error) error {
	all := run{*cmp.Or(summary, &Summary{}), fault.From(stopped)}
	var failures []error
	for _, file := range []struct {
		path   string
		render func(all run, path string) ([]byte, error)
	}{{r.JUnit, junit}, {r.Report, htmlReport}, {r.Markdown, markdown}} {
		if file.path == "" {
			continue
		}
		content, err := file.render(all, file.path)
		if err == nil {
			err = files.Write(file.path, content)
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}
