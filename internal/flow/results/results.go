// Package results holds how flows went, and writes that as JUnit XML, HTML and Markdown. All text in it has been masked.
package results

import (
	"fmt"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/styled"
	"agent-browser/internal/base/text"
)

const mostDoubtsShown = 10

// FileLine is one line of one file.
type FileLine struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Place is a line, after the use lines that led to it.
type Place []FileLine

func (p Place) String() string {
	parts := make([]string, len(p))
	for i, at := range p {
		parts[i] = fmt.Sprint(at.File, ":", at.Line)
	}
	return strings.Join(parts, " > ")
}

// Short leaves out the name of the flow itself.
func (p Place) Short() string {
	return strings.TrimPrefix(p.String(), p[0].File+":")
}

// Doubt is a step that passed, but may explain a later failure.
type Doubt struct {
	Place Place  `json:"place"`
	Text  string `json:"text"`
}

// Picture is a PNG or a JPEG.
type Picture struct {
	Caption string
	Data    []byte
}

// Video is an MP4 file of one tab.
type Video struct {
	Caption string `json:"caption,omitempty"`
	File    string `json:"file"`
}

// Step is one line that was run.
type Step struct {
	Place    Place
	Command  string
	OK       bool
	Millis   int64
	Output   []styled.Line
	Pictures []Picture
}

// Result is how one run of a flow went.
type Result struct {
	File   string  `json:"file"`
	OK     bool    `json:"ok"`
	Millis int64   `json:"ms"`
	Videos []Video `json:"videos,omitempty"`
	// NoVideo says why a video that was asked for is missing.
	NoVideo string `json:"noVideo,omitempty"`

	// These are set for a failure. Line is in File, and Chain goes on from there into the files that it uses.
	Line       int          `json:"line,omitempty"`
	Chain      Place        `json:"chain,omitempty"`
	Error      *fault.Error `json:"error,omitempty"`
	Report     string       `json:"report,omitempty"`
	Doubts     []Doubt      `json:"earlier,omitempty"`
	Screenshot string       `json:"screenshot,omitempty"`
	// Cause names a failure that flows can share, such as that of a login. Repeats means that another flow has shown it.
	Cause   string `json:"-"`
	Repeats bool   `json:"-"`

	// Steps of a failure end with the one that failed.
	Steps []Step `json:"-"`
	// LastPicture is the page at the end or at the failure, as a JPEG.
	LastPicture []byte `json:"-"`
}

// Last is the last line that was run.
func (r *Result) Last() Step { return r.Steps[len(r.Steps)-1] }

// Lines is the verdict, and for a failure all its evidence.
func (r *Result) Lines() []styled.Line {
	lines := []styled.Line{r.headline()}
	for _, line := range r.Evidence() {
		lines = append(lines, styled.Line{Text: "    " + line.Text, Tone: line.Tone})
	}
	if r.Screenshot != "" {
		lines = append(lines, styled.Line{Text: "    Screenshot: " + text.OneLine(r.Screenshot), Tone: styled.Plain})
	}
	for _, video := range r.Videos {
		lines = append(lines, styled.Line{Text: "    Video: " + text.OneLine(video.File), Tone: styled.Plain})
	}
	if r.NoVideo != "" {
		lines = append(lines, styled.Line{Text: "    No video: " + text.OneLine(r.NoVideo), Tone: styled.Warning})
	}
	return lines
}

// Brief is Lines for a reader who sees every flow, and so needs a shared failure only once.
func (r *Result) Brief() []styled.Line {
	if r.Repeats {
		return []styled.Line{r.headline()}
	}
	return r.Lines()
}

func (r *Result) headline() styled.Line {
	if r.OK {
		return styled.Line{Text: text.OneLine(fmt.Sprintf("PASS %s (%d ms)", r.File, r.Millis)), Tone: styled.Good}
	}
	return styled.Line{Text: text.OneLine(fmt.Sprintf("FAIL %s: %s", r.Last().Place, r.Last().Command)), Tone: styled.Bad}
}

// Evidence is the report at a failure, and the steps before it that are in doubt.
func (r *Result) Evidence() (lines []styled.Line) {
	if r.OK {
		return nil
	}
	for _, line := range r.Last().Output {
		if line.Text != "" {
			lines = append(lines, line)
		}
	}
	return append(lines, r.Earlier()...)
}

// Earlier lists the doubts that are nearest to the failure.
func (r *Result) Earlier() []styled.Line {
	if len(r.Doubts) == 0 {
		return nil
	}
	lines, cut := styled.All(styled.Warning, "Earlier steps:"), max(0, len(r.Doubts)-mostDoubtsShown)
	if cut > 0 {
		lines = append(lines, styled.Line{Text: fmt.Sprintf("  … %d more; see --json", cut), Tone: styled.Plain})
	}
	for _, doubt := range r.Doubts[cut:] {
		lines = append(lines, styled.Line{Text: text.OneLine("  line " + doubt.Place.Short() + ": " + doubt.Text), Tone: styled.Plain})
	}
	return lines
}

// Summary is how a run of many flows went.
type Summary struct {
	Passed int       `json:"passed"`
	Failed int       `json:"failed"`
	Millis int64     `json:"ms"`
	Flows  []*Result `json:"flows"`

	// A command that does more than run flows gives the reports its name, its verdict and its other checks.
	Command string  `json:"-"`
	Verdict string  `json:"-"`
	Checks  []Check `json:"-"`
}

// Check is a part of a run that is not a flow. Its text must have been masked.
type Check struct {
	// Name stays the same from run to run, as in "pages".
	Name string
	OK   bool
	// Message is one line, and Details are the lines under it.
	Message string
	Details []string
	Millis  int64
}

// Whole is the message and the details.
func (c Check) Whole() string { return strings.Join(append([]string{c.Message}, c.Details...), "\n") }

// OK says whether every flow and every check has passed.
func (s *Summary) OK() bool {
	return s.Failed == 0 && !slices.ContainsFunc(s.Checks, func(c Check) bool { return !c.OK })
}

// Add counts a flow.
func (s *Summary) Add(done *Result) {
	if s.Flows = append(s.Flows, done); done.OK {
		s.Passed++
	} else {
		s.Failed++
	}
}

// Text gives the totals.
func (s *Summary) Text() string { return fmt.Sprintf("%d passed, %d failed", s.Passed, s.Failed) }

// CommonCause is that of every failed flow, or "" if they have none in common.
func (s *Summary) CommonCause() string {
	failed := s.Where(false)
	if len(failed) == 0 || slices.ContainsFunc(failed, func(done *Result) bool { return done.Cause != failed[0].Cause }) {
		return ""
	}
	return failed[0].Cause
}

func (s *Summary) failuresFirst() []*Result { return append(s.Where(false), s.Where(true)...) }

// Where lists the flows that passed, or those that failed.
func (s *Summary) Where(ok bool) (flows []*Result) {
	for _, done := range s.Flows {
		if done.OK == ok {
			flows = append(flows, done)
		}
	}
	return flows
}
