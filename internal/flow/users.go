package flow

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/styled"
	"agent-browser/internal/command"
	"agent-browser/internal/command/loop"
	"agent-browser/internal/command/sessions"
	"agent-browser/internal/flow/results"
	"agent-browser/internal/host"
)

// user is one of a flow's sessions, with a browser context of its own.
type user struct {
	name, session string
	// from is the shared login that it starts from, if any.
	from ending
	// started means that it has its context, and hasPage that it has opened something there.
	started, hasPage bool
	isFilmed         bool
	lastPicture      []byte
}

func (r *run) user(name string) *user {
	at := slices.IndexFunc(r.users, func(u *user) bool { return u.name == name })
	if at < 0 {
		at, r.users = len(r.users), append(r.users, &user{name: name, session: fmt.Sprint(r.id, "-", len(r.users))})
	}
	return r.users[at]
}

// prepare gives a user what the line at an index needs: a context, and a page unless the line can do without.
func (r *run) prepare(ctx context.Context, u *user, at int) command.Reply {
	l := r.lines[at]
	if err := r.awaitApp(ctx, u, at); err != nil {
		return command.NewReply(u.session, nil, err, false)
	}
	_, opens := l.Command.(*loop.Open)
	if !u.started && (!opens || r.Evidence.Video || u.from.login != nil) {
		// The context is made as the coming open wants it, which would otherwise replace it.
		request := r.request(u, l.dir, cmp.Or(r.nextOpen(at, u.name), &loop.Open{URL: "about:blank"}))
		request.InFlow.StartsOnly, request.InFlow.Login = true, u.from.login
		if reply := r.here.Runner.Run(ctx, request); reply.Failure != nil {
			return reply
		}
		u.started = true
		r.startVideo(ctx, u)
	}
	if !u.hasPage && !opens && !slices.Contains(preparing, l.Spec.Name) {
		u.hasPage = true
		return r.send(ctx, u, &loop.Open{URL: u.from.url})
	}
	return command.Reply{}
}

// finish lets the work that a user's steps left run. It fails on an error of that, or of a line with no report, and on a dialog that is still open.
func (r *run) finish(ctx context.Context, u *user, when string, last *results.Step) *fault.Error {
	if !u.hasPage {
		return nil
	}
	request := r.request(u, r.dir, &loop.Expect{Wait: loop.Wait{Conditions: loop.Conditions{NoErrors: true}, Reporting: command.Reporting{NoState: true}}})
	request.InFlow.Ends = true
	reply := r.here.Runner.Run(ctx, request)
	if reply.Failure == nil {
		return nil
	}
	if r.current = u; u.name != host.DefaultSession {
		when += ", in session " + u.name
	}
	last.Output = slices.Concat(styled.All(styled.Plain, when+":"), reply.Lines(), reply.FailureLines())
	return reply.Failure
}

// closeUser ends a user's context in the middle of a flow. Their next open starts from nothing.
func (r *run) closeUser(ctx context.Context, name string, current *results.Step) *fault.Error {
	u := r.user(name)
	if failure := r.finish(ctx, u, "Before the session was closed", current); failure != nil {
		return failure
	}
	if u.hasPage && r.Evidence.LastPicture {
		r.result.LastPicture = r.picture(ctx, u)
	}
	r.release(ctx, u)
	return nil
}

// release is also for a flow that has failed or been interrupted.
func (r *run) release(ctx context.Context, u *user) {
	if u.started {
		r.stopVideo(ctx, u)
		r.send(context.WithoutCancel(ctx), u, &sessions.Close{})
	}
	*u = user{name: u.name, session: u.session}
}
