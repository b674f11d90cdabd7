package flow

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/text"
	"agent-browser/internal/command"
	"agent-browser/internal/secret"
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
	Output  string
	// Pictures are kept only for the HTML report.
	Pictures []captioned
}

type captioned struct {
	Caption string
	Data    []byte
}

func (r *result) lines() []string {
	if r.OK {
		return []string{text.OneLine(fmt.Sprintf("PASS %s (%d ms)", r.File, r.Millis))}
	}
	lines := []string{text.OneLine(fmt.Sprintf("FAIL %s:%d: %s", r.File, r.Line, r.Steps[len(r.Steps)-1].Command))}
	for line := range strings.SplitSeq(r.Report, "\n") {
		if line != "" {
			lines = append(lines, "    "+line)
		}
	}
	if r.Screenshot != "" {
		lines = append(lines, "    Screenshot: "+r.Screenshot)
	}
	return lines
}

// run is one flow under way, in a session of its own.
type run struct {
	test    *Test
	here    command.Surroundings
	flow    flow
	session string
	mask    secret.Masker
}

func (r *run) send(ctx context.Context, name string, parsed any, asJSON bool) command.Reply {
	spec, _ := command.Lookup(name)
	request := r.here.Request(spec, parsed)
	request.Session, request.JSON, request.Strict, request.Dir = r.session, asJSON, true, r.flow.dir
	request.Settings.IgnoreErrors = slices.Concat(request.Settings.IgnoreErrors, r.flow.allowed)
	request.Settings.Screenshot.Type, request.Settings.Screenshot.Quality, request.Settings.Screenshot.FullPage = "jpeg", pictureQuality, false
	return r.here.Runner.Run(ctx, request)
}

func (r *run) perform(ctx context.Context) *result {
	started := time.Now()
	defer r.send(context.WithoutCancel(ctx), "close", &command.Close{}, false)
	for _, value := range r.flow.secrets {
		r.mask.Remember(value)
	}
	done := &result{File: r.flow.name, OK: true}
	for i, l := range r.flow.lines {
		failure := r.performLine(ctx, l, i == len(r.flow.lines)-1, done)
		if failure == nil {
			continue
		}
		last := &done.Steps[len(done.Steps)-1]
		failure.Message, failure.Details = r.mask.Known(failure.Message), nil
		done.OK, done.Line, done.Error, done.Report = false, l.Number, failure, last.Output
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

func (r *run) performLine(ctx context.Context, l line, isLast bool, done *result) *fault.Error {
	started, parsed := time.Now(), l.Command
	shot, isShot := parsed.(*command.Screenshot)
	if isShot {
		own := *shot
		own.UpdateBaseline, parsed = shot.Baseline != "" && r.test.UpdateBaselines, &own
	}
	reply := r.send(ctx, l.Spec.Name, parsed, isShot)
	var compared command.Picture
	if isShot && json.Unmarshal(reply.JSON, &compared) == nil && compared.Base64 != "" {
		reply.Text = ""
	}
	// A command that prints no report cannot tell of the errors that it caused, or of the page when it fails.
	if !reply.FailureShown && (isLast || reply.Failure != nil) {
		if state := r.send(ctx, "state", &command.State{Reporting: command.Reporting{NoState: reply.Failure == nil}}, false); reply.Failure == nil && state.Failure != nil {
			reply = state
		} else if reply.Failure != nil {
			reply.Warning = state.Text
		}
	}
	current := step{Number: l.Number, Command: text.Clip(r.mask.Text(l.String()), 500), OK: reply.Failure == nil, Output: r.mask.Known(reply.Whole()), Millis: time.Since(started).Milliseconds()}
	if r.test.Report != "" {
		current.Pictures = r.pictures(ctx, compared)
	} else if current.OK {
		return nil
	}
	done.Steps = append(done.Steps, current)
	return reply.Failure
}

func (r *run) picture(ctx context.Context) []byte {
	reply := r.send(ctx, "screenshot", &command.Screenshot{Common: command.Common{Timeout: 3000}}, false)
	data, err := base64.StdEncoding.DecodeString(reply.Text)
	if err != nil || reply.Failure != nil {
		return nil // a dialog, for one, lets no picture be taken
	}
	return data
}

func (r *run) pictures(ctx context.Context, compared command.Picture) (all []captioned) {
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
