package flow

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/styled"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/command/loop"
	"agent-browser/internal/command/observe"
	"agent-browser/internal/command/sessions"
	"agent-browser/internal/flow/format"
)

const (
	pictureQuality = 70
	keptFailures   = 100
)

// result is how one run of a flow went.
type result struct {
	File   string `json:"file"`
	OK     bool   `json:"ok"`
	Millis int64  `json:"ms"`
	// The rest is set for a failure: where it was, and the report and picture at that moment.
	Line       int          `json:"line,omitempty"`
	Error      *fault.Error `json:"error,omitempty"`
	Report     string       `json:"report,omitempty"`
	Screenshot string       `json:"screenshot,omitempty"`

	Steps []step `json:"-"`
}

// step is one line that was run.
type step struct {
	Number  int
	Command string
	OK      bool
	Millis  int64
	Output  []styled.Line
	// Pictures are kept only for the HTML report.
	Pictures []captioned
}

type captioned struct {
	Caption string
	Data    []byte
}

func (r *result) lines() []styled.Line {
	if r.OK {
		return styled.All(styled.Good, text.OneLine(fmt.Sprintf("PASS %s (%d ms)", r.File, r.Millis)))
	}
	last := r.Steps[len(r.Steps)-1]
	lines := styled.All(styled.Bad, text.OneLine(fmt.Sprintf("FAIL %s:%d: %s", r.File, r.Line, last.Command)))
	for _, line := range last.Output {
		if line.Text != "" {
			lines = append(lines, styled.Line{Text: "    " + line.Text, Tone: line.Tone})
		}
	}
	if r.Screenshot != "" {
		lines = append(lines, styled.Line{Text: "    Screenshot: " + r.Screenshot, Tone: styled.Plain})
	}
	return lines
}

// run is one flow under way, in a session of its own.
type run struct {
	test    *Test
	here    command.Surroundings
	flow    flow
	session string
}

func (r *run) send(ctx context.Context, parsed any) command.Reply {
	return r.here.Runner.Run(ctx, r.request(parsed))
}

func (r *run) request(parsed any) command.Request {
	request := r.here.Request(r.here.Commands.SpecOf(parsed), parsed)
	request.Session, request.Strict, request.Dir, request.Secrets = r.session, true, r.flow.dir, r.flow.secrets
	request.Settings.IgnoreErrors = slices.Concat(request.Settings.IgnoreErrors, r.flow.allowed)
	request.Settings.Screenshot.Type, request.Settings.Screenshot.Quality, request.Settings.Screenshot.FullPage = "jpeg", pictureQuality, false
	return request
}

func (r *run) perform(ctx context.Context) *result {
	started := time.Now()
	defer r.send(context.WithoutCancel(ctx), &sessions.Close{})
	done := &result{File: r.flow.name, OK: true}
	for i, l := range r.flow.lines {
		current, failure := r.performLine(ctx, l)
		if failure == nil && i == len(r.flow.lines)-1 {
			failure = r.finish(ctx, &current)
		}
		if failure != nil || r.test.Report != "" {
			done.Steps = append(done.Steps, current)
		}
		if failure == nil {
			continue
		}
		failure.Details = nil
		done.OK, done.Line, done.Error = false, l.Number, failure
		done.Report, _ = styled.Join(current.Output)
		if picture := r.picture(ctx); picture != nil {
			if dir, err := r.here.Project.PrivateDir("failures"); err == nil {
				done.Screenshot, _ = files.WriteDated(dir, ".jpg", picture, keptFailures) // the failure is told without it
			}
		}
		break
	}
	done.Millis = time.Since(started).Milliseconds()
	return done
}

func (r *run) performLine(ctx context.Context, l line) (step, *fault.Error) {
	started, parsed := time.Now(), l.Command
	if shot, isShot := parsed.(*observe.Screenshot); isShot {
		own := *shot
		own.UpdateBaseline, parsed = shot.Baseline != "" && r.test.UpdateBaselines, &own
	}
	reply := r.send(ctx, parsed)
	current := step{Number: l.Number, Command: text.Clip(l.shown(reply), 500)}
	taken, _ := reply.Result.(*observe.Picture)
	if taken != nil && taken.Data != nil {
		reply.Text = ""
	}
	current.Output = append(reply.Lines(), reply.FailureLines()...)
	failure := reply.Failure
	// A command that prints no report cannot tell of the page when it fails.
	if !reply.FailureShown && failure != nil {
		current.Output = append(current.Output, r.send(ctx, &loop.State{}).Lines()...)
	}
	if current.OK, current.Millis = failure == nil, time.Since(started).Milliseconds(); r.test.Report != "" {
		current.Pictures = r.pictures(ctx, cmp.Or(taken, &observe.Picture{}))
	}
	return current, failure
}

// finish lets the work that the steps left run, and fails the last line if that, or a line with no report, caused an error.
func (r *run) finish(ctx context.Context, last *step) *fault.Error {
	request := r.request(&loop.Expect{Wait: loop.Wait{Conditions: loop.Conditions{NoErrors: true}, Reporting: command.Reporting{NoState: true}}})
	request.EndsFlow = true
	reply := r.here.Runner.Run(ctx, request)
	if reply.Failure != nil {
		last.OK, last.Output = false, slices.Concat(styled.All(styled.Plain, "At the end of the flow:"), reply.Lines(), reply.FailureLines())
	}
	return reply.Failure
}

// picture is nil where none can be taken, as under a dialog.
func (r *run) picture(ctx context.Context) []byte {
	if taken, ok := r.send(ctx, &observe.Screenshot{Common: command.Common{Timeout: 3000}}).Result.(*observe.Picture); ok {
		return taken.Data
	}
	return nil
}

func (r *run) pictures(ctx context.Context, compared *observe.Picture) (all []captioned) {
	for _, file := range [][2]string{{"Baseline", compared.Baseline}, {"Actual", compared.Actual}, {"Difference", compared.Diff}} {
		if data, err := files.Read(file[1], largestFlow*16); err == nil {
			all = append(all, captioned{file[0], data})
		}
	}
	if len(all) > 0 {
		return all
	}
	if picture := r.picture(ctx); picture != nil {
		return []captioned{{Data: picture}}
	}
	return nil
}

// shown is the line as it was written, with any secret that it spells out masked.
func (l line) shown(reply command.Reply) string {
	masked := format.Line{}
	for i, word := range l.Words {
		// A variable's name gives nothing away.
		if !slices.ContainsFunc(word, func(part format.Part) bool { return part.Variable != "" }) {
			word = format.Word{{Text: reply.MaskArgument(l.args[i])}}
		}
		masked.Words = append(masked.Words, word)
	}
	return masked.String()
}
