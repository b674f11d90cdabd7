// Package cli is the command line: it parses, hands over to the daemon or to a local command, and prints.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/styled"
	"agent-browser/internal/base/terminal"
	"agent-browser/internal/browser/tap"
	"agent-browser/internal/command"
	"agent-browser/internal/command/registry"
	"agent-browser/internal/flow"
	"agent-browser/internal/frontend/argv"
	"agent-browser/internal/frontend/daemon"
	"agent-browser/internal/frontend/httpapi"
	"agent-browser/internal/frontend/mcp"
	"agent-browser/internal/frontend/script"
	"agent-browser/internal/host/devserver"
	"agent-browser/internal/report"
	"agent-browser/internal/setup"
	"agent-browser/internal/verify/hook"
)

const noticeDelay = 1500 * time.Millisecond

// Specs lists every command, in the order of the help.
func Specs() command.Registry {
	return slices.Concat(daemon.Served, registry.Local, hook.Specs, flow.Specs, script.Specs, setup.Specs, httpapi.Specs, mcp.Specs, completionSpecs)
}

// Main runs the program and returns its exit status.
func Main(args []string, stdin io.Reader, stdout, stderr *os.File) int {
	if err := tap.StandIn(); err != nil {
		_, _ = fmt.Fprintln(stderr, err)
		return fault.ExitBroken
	}
	if len(args) == 2 && args[0] == daemon.Argument {
		ctx, stop := interruptible()
		defer stop()
		if err := daemon.Serve(ctx, home.Project{Root: args[1]}, stdout); err != nil {
			_, _ = fmt.Fprintln(stderr, err)
			return fault.ExitBroken
		}
		return 0
	}
	if len(args) == 2 && args[0] == devserver.KeeperArgument {
		return devserver.Keep(args[1])
	}
	if len(args) == 1 && args[0] == script.CallArgument {
		if err := script.AnswerCall(stdin, stdout); err != nil {
			_, _ = fmt.Fprintln(stderr, err)
			return fault.ExitBroken
		}
		return 0
	}
	if len(args) > 0 && args[0] == completeArgument {
		_, _ = fmt.Fprint(stdout, complete(args[1:]))
		return 0
	}
	term := terminal.New(stdin, stdout, stderr)
	asJSON := slices.Contains(args, "--json")
	reply := run(argv.UndoGitBash(args, os.Getenv), term, &asJSON)
	return show(reply, term, asJSON)
}

func interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// run also corrects asJSON, which until the arguments are parsed is a guess.
func run(args []string, term *terminal.Terminal, asJSON *bool) command.Reply {
	if len(args) == 1 && (args[0] == "--version" || args[0] == "version") {
		return command.Reply{Text: argv.Program + " " + daemon.Version()}
	}
	invocation, err := argv.Parse(Specs(), args)
	refuse := func(reason error) command.Reply {
		if refusable, ok := invocation.Command.(command.Refusable); ok {
			refusable.Refused(reason)
		}
		return command.NewReply("", nil, reason, *asJSON)
	}
	if err != nil {
		return refuse(err)
	}
	if *asJSON = command.CommonOf(invocation.Command).JSON; invocation.Help != "" {
		return command.Reply{Text: invocation.Help}
	}
	caller, project, err := command.NewCaller()
	// Broken settings must not stand between the user and close or doctor.
	if _, tolerant := invocation.Command.(command.IgnoresSettings); err != nil && !tolerant {
		return refuse(err)
	}
	ctx := context.Background()
	var done func()
	if _, isLocal := invocation.Command.(command.Local); isLocal {
		ctx, done = interruptible()
	} else {
		// A signal ends this process, and the daemon takes the hang-up as its cue to cancel.
		done = tellOfWaiting(invocation, term)
	}
	defer done()
	return daemon.Surroundings(caller, project, term).Run(ctx, invocation.Spec, invocation.Command, "", *asJSON)
}

// tellOfWaiting shows progress on a terminal, and anywhere says what a slow command is waiting for.
func tellOfWaiting(invocation argv.Invocation, term *terminal.Terminal) (done func()) {
	activity := invocation.Spec.Name
	if busy, ok := invocation.Command.(interface{ Activity() string }); ok {
		activity = busy.Activity()
	}
	stop := term.Progress(activity)
	waiter, ok := invocation.Command.(interface{ Waiting() string })
	if !ok || waiter.Waiting() == "" {
		return stop
	}
	notice := time.AfterFunc(noticeDelay, func() { term.Warn(styled.All(styled.Warning, waiter.Waiting())...) })
	return func() {
		notice.Stop()
		stop()
	}
}

func show(reply command.Reply, term *terminal.Terminal, asJSON bool) int {
	var err error
	if asJSON && reply.JSON != nil {
		_, err = fmt.Fprintf(term.Out, "%s\n", reply.JSON)
	} else {
		err = term.Print(reply.Lines()...)
		term.Warn(reply.FailureLines()...)
	}
	if reply.Warning != "" {
		term.Warn(styled.All(styled.Warning, reply.Warning)...)
	}
	if reply.Failure != nil {
		return reply.Failure.Code.Exit()
	}
	if err != nil {
		term.Warn(report.FailureLines(fault.File(err, "write the output"))...)
		return fault.ExitFailed
	}
	return 0
}
