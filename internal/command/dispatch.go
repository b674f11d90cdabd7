package command

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"agent-browser/actions"
	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/text"
	"agent-browser/internal/secret"
	"agent-browser/session"
	"agent-browser/state"
	"agent-browser/wait"
)

// Call is one command under way.
type Call struct {
	Request
	host *Host
	// live is the session, for a command that needs one.
	live *live
	// timeout is the caller's --timeout, or 0.
	timeout time.Duration
	sized   Size
}

// Lookup returns the Spec of a command that the dispatcher runs.
func Lookup(name string) (Spec, bool) {
	at := slices.IndexFunc(Specs, func(spec Spec) bool { return spec.Name == name })
	if at < 0 {
		return Spec{}, false
	}
	return Specs[at], true
}

// Decode reads and checks a command's arguments.
func (s Spec) Decode(args json.RawMessage) (any, error) {
	command := s.New()
	decoder := json.NewDecoder(bytes.NewReader(s.wrapSingles(args)))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(command); err != nil && len(bytes.TrimSpace(args)) > 0 {
		var keys []string
		for _, field := range s.Fields() {
			if field.Key != "" {
				keys = append(keys, field.Key)
			}
		}
		hint := "it takes " + strings.Join(keys, ", ")
		if unknown, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
			hint = text.DidYouMean(strings.Trim(unknown, `"`), keys, hint)
		}
		return nil, usage("bad arguments for %s: %s", s.Name, strings.TrimPrefix(err.Error(), "json: ")).WithHint("%s", hint)
	}
	return command, Check(command)
}

// Run is the one path by which every command is run.
func (h *Host) Run(ctx context.Context, request Request) Reply {
	call := &Call{Request: request, host: h}
	result, err := call.dispatch(ctx)
	reply := NewReply(call.Session, result, err, request.JSON)
	if _, whole := result.(interface{ neverCut() }); result == nil || whole || reply.FailureShown || call.sized.Full {
		return reply
	}
	return Bound(reply, call.Session, call.sized.MaxChars, h.dir)
}

func (c *Call) dispatch(ctx context.Context) (result Result, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			_, _ = fmt.Fprintf(c.host.pool.Log, "panic: %v\n%s", problem, debug.Stack())
			result, err = nil, fault.New(fault.DaemonFailed, "agent-browser has a bug: %v", problem).WithHint("please report it with the log that `agent-browser status` names")
		}
	}()
	spec, known := Lookup(c.Command)
	if !known {
		return nil, usage("%s is not a command", text.Quote(c.Command)).WithHint("if you have just upgraded, run `agent-browser close --all` first")
	}
	command, err := spec.Decode(c.Args)
	if err = cmp.Or(err, files.CheckName("session", c.Session)); err != nil {
		return nil, err
	}
	c.timeout = time.Duration(cmp.Or(CommonOf(command).Timeout, c.Settings.Timeout)) * time.Millisecond
	if sized, ok := command.(hasSize); ok {
		c.sized = *sized.size()
	}
	c.sized.MaxChars = cmp.Or(c.sized.MaxChars, c.Settings.MaxChars)
	if spec.Needs != NeedsSession && spec.Needs != NeedsSessionOnly {
		return command.(Command).Run(ctx, c)
	}
	if c.live, err = c.host.find(c.Session); err != nil {
		return nil, err
	}
	defer c.host.use(c.live)()
	if spec.Needs == NeedsSessionOnly {
		result, err = command.(Command).Run(ctx, c)
	} else {
		err = c.turn(ctx, func() (err error) {
			result, err = command.(Command).Run(ctx, c)
			return c.explain(ctx, err)
		})
	}
	if lost := c.host.takeLoss(c.live); lost != nil && err != nil {
		return nil, lost
	}
	return result, err
}

// turn runs work when no other command is using the session.
func (c *Call) turn(ctx context.Context, work func() error) error {
	return c.live.withTurn(ctx, func() error {
		if c.live.current() == nil {
			return noSession(c.Session, nil)
		}
		return work()
	})
}

// explain turns a call that got no answer into what happened to the page.
func (c *Call) explain(ctx context.Context, err error) error {
	_, known := errors.AsType[*fault.Error](err)
	switch {
	case known:
	case errors.Is(err, session.ErrNoAnswer):
		return cmp.Or(c.view().Revive(ctx), err)
	case errors.Is(err, session.ErrDocumentGone):
		return fault.New(fault.NavigationFailed, "the page was navigating, so the command could not be done").WithHint("wait for the next page with `agent-browser wait --load`")
	}
	return err
}

func (c *Call) view() *state.View { return c.live.current() }

func (c *Call) project() home.Project { return c.host.project }

// limit is the caller's timeout, or else the command's own.
func (c *Call) limit(own time.Duration) time.Duration { return cmp.Or(c.timeout, own) }

// deadline bounds a command that makes a few calls to the page.
func (c *Call) deadline(ctx context.Context, own time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, c.limit(own)+wait.Grace)
}

func (c *Call) runner() actions.Runner {
	runner := actions.Runner{Dir: c.Dir, BaseURL: c.Settings.BaseURL, Limit: c.timeout}
	if c.live != nil {
		runner.View = c.view()
	}
	return runner
}

// masker is nil when the caller asked to see secrets.
func (c *Call) masker() *secret.Masker {
	switch {
	case c.sized.Reveal:
		return nil
	case c.live == nil || c.view() == nil:
		return &secret.Masker{}
	}
	return c.view().Secrets
}
