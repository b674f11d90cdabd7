package flow

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/styled"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/command/loop"
	"agent-browser/internal/command/observe"
	"agent-browser/internal/command/sessions"
	"agent-browser/internal/flow/format"
	"agent-browser/internal/flow/results"
	"agent-browser/internal/report"
)

// run is one flow under way.
type run struct {
	*runner
	*flow
	id    string
	users []*user
	// current is the user of the latest line.
	current *user
	doubts  []results.Doubt
	result  *results.Result
	// endings is nil unless the flow is a shared login.
	endings map[string]ending
}

func (r *runner) newRun(s *source, id string) *run {
	f, _ := load(s, newVariables()) // Load has found any mistake
	r.strays.noteFlow(f)
	return &run{runner: r, flow: f, id: id, result: &results.Result{File: s.name, OK: true}}
}

func (r *run) send(ctx context.Context, u *user, parsed any) command.Reply {
	return r.here.Runner.Run(ctx, r.request(u, r.dir, parsed))
}

func (r *run) request(u *user, dir string, parsed any) command.Request {
	request := r.here.Request(r.here.Commands.SpecOf(parsed), parsed)
	request.Session, request.Strict, request.Dir, request.InFlow.Secrets = u.session, true, dir, r.secrets
	request.InFlow.Origin = u.from.url
	request.Settings.IgnoreErrors = slices.Concat(request.Settings.IgnoreErrors, r.allowed)
	request.Settings.Screenshot.Type, request.Settings.Screenshot.Quality, request.Settings.Screenshot.FullPage = "jpeg", pictureQuality, false
	return request
}

func (r *run) perform(ctx context.Context) *results.Result {
	started := time.Now()
	for at, l := range r.lines {
		began := time.Now()
		current := results.Step{Place: l.place, Command: l.String()}
		failure := r.performLine(ctx, at, &current)
		if current.Millis == 0 {
			current.Millis = time.Since(began).Milliseconds()
		}
		if failure == nil && at == len(r.lines)-1 {
			failure = r.end(ctx, &current)
		}
		if current.OK = failure == nil; current.OK && !r.Evidence.Steps {
			current.Output = nil
		}
		if r.result.Steps = append(r.result.Steps, current); failure != nil {
			r.fail(ctx, current, failure)
			break
		}
	}
	if r.result.OK && r.Evidence.LastPicture && r.current != nil && r.current.hasPage {
		r.result.LastPicture = r.picture(ctx, r.current)
	}
	for _, u := range r.users {
		r.release(ctx, u)
	}
	r.result.Millis = time.Since(started).Milliseconds()
	return r.result
}

func (r *run) performLine(ctx context.Context, at int, current *results.Step) *fault.Error {
	l := r.lines[at]
	if l.login != nil {
		return r.useOnce(ctx, l, current)
	}
	if closing, ok := l.Command.(*sessions.Close); ok {
		for _, u := range r.users {
			if !closing.All && u.name != l.user {
				continue
			}
			// A login that ends with close has still signed in.
			if r.endings != nil && at == len(r.lines)-1 {
				break
			}
			if failure := r.closeUser(ctx, u.name, current); failure != nil {
				return failure
			}
		}
		return nil
	}
	return r.performCommand(ctx, at, current)
}

func (r *run) performCommand(ctx context.Context, at int, current *results.Step) *fault.Error {
	l, started := r.lines[at], time.Now()
	u := r.user(l.user)
	r.current = u
	reply := r.prepare(ctx, u, at)
	if reply.Failure == nil {
		reply = r.here.Runner.Run(ctx, r.request(u, l.dir, r.adjust(u, l.Command)))
		current.Command = text.Clip(l.shown(reply), 500)
		if l.Spec.Name == "open" {
			u.started, u.hasPage = true, true
		}
	} else {
		// Only running the line shows which of its words are secret.
		current.Command = l.Spec.Name
	}
	taken, _ := reply.Result.(*observe.Picture)
	if taken != nil && taken.Data != nil {
		reply.Text = ""
	}
	current.Output = append(reply.Lines(), reply.FailureLines()...)
	// A command that prints no report cannot tell of the page when it fails.
	if !reply.FailureShown && reply.Failure != nil && u.hasPage {
		current.Output = append(current.Output, r.send(ctx, u, &loop.State{}).Lines()...)
	}
	r.noteDoubts(l, reply)
	if current.Millis = time.Since(started).Milliseconds(); r.Evidence.StepPictures && u.hasPage {
		current.Pictures = r.pictures(ctx, u, cmp.Or(taken, &observe.Picture{}))
	}
	return reply.Failure
}

// adjust returns a line's command as this run is to send it.
func (r *run) adjust(u *user, parsed any) any {
	switch typed := parsed.(type) {
	case *observe.Screenshot:
		own := *typed
		own.UpdateBaseline = own.Baseline != "" && r.UpdateBaselines
		return &own
	case *loop.Open:
		// The context has started from the profile already, and loading it again would undo the lines since.
		if u.started && !u.hasPage {
			own := *typed
			own.Profile = ""
			return &own
		}
	}
	return parsed
}

// noteDoubts keeps the steps that passed, but may not have done what the flow's author meant.
func (r *run) noteDoubts(l line, reply command.Reply) {
	done, _ := reply.Result.(*report.Report)
	if done == nil {
		return
	}
	for _, step := range done.Steps {
		if step.Inexact != "" {
			r.doubts = append(r.doubts, results.Doubt{Place: l.place, Text: fmt.Sprintf("%s matched %s, which is not an exact match", step.Action, step.Inexact)})
		}
		if step.NoEffect {
			r.doubts = append(r.doubts, results.Doubt{Place: l.place, Text: step.Action + " had no effect"})
		}
	}
}

// end judges every user after the last line.
func (r *run) end(ctx context.Context, last *results.Step) *fault.Error {
	for _, u := range r.users {
		if failure := r.finish(ctx, u, "At the end of the flow", last); failure != nil {
			return failure
		}
		if r.endings == nil {
			continue
		}
		if failure := fault.From(r.keepEnding(ctx, u.name, u)); failure != nil {
			last.Output = append(styled.All(styled.Plain, "Its login could not be read:"), report.FailureLines(failure)...)
			return failure
		}
	}
	return nil
}

func (r *run) fail(ctx context.Context, last results.Step, failure *fault.Error) {
	done := r.result
	done.OK, done.Line, done.Doubts = false, last.Place[0].Line, r.doubts
	done.Error = &fault.Error{Code: failure.Code, Message: failure.Message, Hint: failure.Hint}
	done.Report, _ = styled.Join(last.Output)
	if len(last.Place) > 1 {
		done.Chain = last.Place
	}
	if done.Screenshot == "" && r.current != nil && r.current.hasPage {
		r.keepFailurePicture(ctx, r.current)
	}
}

// shown is the line as it was written, with any secret that it spells out masked.
func (l line) shown(reply command.Reply) string {
	masked := format.Line{}
	for i, word := range l.Words {
		// A variable's name gives nothing away.
		if !word.HasVariable() {
			word = format.Word{{Text: reply.MaskArgument(l.args[i])}}
		}
		masked.Words = append(masked.Words, word)
	}
	return masked.String()
}
