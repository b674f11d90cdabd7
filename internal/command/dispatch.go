package command

import (
	"cmp"
	"context"
	"errors"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/text"
	"agent-browser/internal/browser"
	"agent-browser/internal/host"
	"agent-browser/internal/report"
	"agent-browser/wait"
)

// With no timeout given, a command waits this long behind the others of its session.
const defaultPatience = 5 * time.Minute

// Dispatcher is the one path by which every command is run.
type Dispatcher struct {
	Commands Registry
	Host     *host.Host
}

// NamesSession is a command that may choose its own session. It returns "" for the caller's.
type NamesSession interface {
	SessionName() string
}

// Run implements Runner.
func (d Dispatcher) Run(ctx context.Context, request Request) Reply {
	c := &Call{Caller: request.Caller, Host: d.Host, SessionName: request.Session, Dispatcher: d, commands: d.Commands, Progress: request.OnProgress}
	if c.Progress == nil {
		c.Progress = func(string) {}
	}
	var result Result
	err := fault.Catch(func() error {
		command, err := c.prepare(d.Commands, request)
		if err == nil {
			result, err = c.dispatch(ctx, command)
		}
		return err
	})
	policy := c.maskingPolicy(ctx, err)
	reply := render(c.SessionName, policy, result, err, request.JSON)
	if result != nil {
		reply = bound(reply, c.SessionName, c.size, c.Settings, d.Host.Dir)
	}
	reply.MaskArgument = func(argument string) string { return policy.Secrets.Text(c.maskArgument(argument)) }
	return reply
}

// prepare reads the request, and finds every mistake in it.
func (c *Call) prepare(commands Registry, request Request) (command any, err error) {
	var known bool
	if c.spec, known = commands.Lookup(request.Command); !known {
		return nil, Usage("%s is not a command", text.Quote(request.Command)).WithHint("if you have just upgraded, run `agent-browser close --all` first")
	}
	command, err = c.spec.Decode(request.Args)
	if err = cmp.Or(err, files.CheckName("session", c.SessionName)); err != nil {
		return nil, err
	}
	if names, ok := command.(NamesSession); ok {
		c.SessionName = cmp.Or(names.SessionName(), c.SessionName)
	}
	c.Timeout = request.Timeout()
	c.Limit = cmp.Or(c.Timeout, c.spec.Limit)
	c.size, _ = sizeOf(command)
	c.Report = c.reportOptions(command, request)
	c.concealArguments(command)
	return command, nil
}

func (c *Call) dispatch(ctx context.Context, command any) (result Result, err error) {
	var outcome report.Outcome
	perform := func() {
		ctx, cancel := context.WithTimeout(ctx, c.duration(command))
		defer cancel()
		if c.Settings.RealTime {
			ctx = wait.InRealTime(ctx)
		}
		if reporter, ok := command.(Reporter); ok {
			outcome, err = reporter.Perform(ctx, c)
		} else {
			result, err = c.spec.run(ctx, command, c)
		}
	}
	if c.spec.Needs == NeedsNothing {
		perform()
		return result, err
	}
	finish := func() error {
		failure := c.explain(ctx, cmp.Or(err, outcome.Failure))
		c.record(ctx, command, failure == nil)
		if _, reports := command.(Reporter); reports && err == nil {
			outcome.Failure = failure
			result, failure = c.buildReport(ctx, outcome)
		}
		return failure
	}
	if c.Slot, err = c.Host.Use(c.SessionName, c.spec.Needs == NeedsDaemon); err != nil {
		return nil, err
	}
	defer c.Slot.Leave()
	c.Report.HearServer = c.Slot.HearServer
	c.awaitRebuild(ctx)
	if err := c.inTurn(ctx, perform, finish); err != nil {
		if lost := c.Slot.TakeLoss(); lost != nil {
			return nil, lost
		}
		return result, err
	}
	return result, nil
}

// awaitRebuild keeps a command from reading or driving the code from before an edit.
func (c *Call) awaitRebuild(ctx context.Context) {
	if c.View() != nil && c.spec.Flow != NotInFlows {
		c.Report.Rebuilding = wait.Rebuild(ctx, c.Session(), c.Host.Saves, c.Limit)
		c.Report.NeedsCurrentCode = c.spec.Flow == Checks
	}
}

// inTurn runs a command's two halves in the turns that it needs.
func (c *Call) inTurn(ctx context.Context, perform func(), finish func() error) error {
	turn := c.Slot.StartedTurn
	switch c.spec.Needs {
	case NeedsTurns:
		perform()
		return turn(ctx, c.patience(), finish)
	case NeedsDaemon:
		turn = c.Slot.Turn
	}
	return turn(ctx, c.patience(), func() error {
		perform()
		return finish()
	})
}

// duration is the longest that a handler may run.
func (c *Call) duration(command any) time.Duration {
	if lasting, ok := command.(Lasting); ok {
		return lasting.Duration(c.Timeout)
	}
	return c.Limit + wait.Grace
}

func (c *Call) patience() time.Duration { return cmp.Or(c.Timeout, defaultPatience) }

// explain turns a call that got no answer into what happened to the page.
func (c *Call) explain(ctx context.Context, err error) error {
	_, known := errors.AsType[*fault.Error](err)
	switch {
	case known || c.View() == nil:
	case errors.Is(err, browser.ErrNoAnswer):
		ctx, cancel := context.WithTimeout(ctx, recoveryLimit)
		defer cancel()
		return cmp.Or(c.Session().Revive(ctx), err)
	case errors.Is(err, browser.ErrDocumentGone):
		return fault.New(fault.NavigationFailed, "the page was navigating, so the command could not be done").WithHint("wait for the next page with `agent-browser wait --load`")
	}
	return err
}
