// Package verify gives one verdict on a change, from the project's flows, a crawl and coverage.
package verify

import (
	"cmp"
	"context"
	"time"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/git"
	"agent-browser/internal/base/home"
	"agent-browser/internal/base/urls"
	"agent-browser/internal/command"
	"agent-browser/internal/command/loop"
	"agent-browser/internal/command/observe"
	"agent-browser/internal/command/sessions"
	"agent-browser/internal/coverage/verdict"
	"agent-browser/internal/crawl"
	"agent-browser/internal/flow"
	"agent-browser/internal/flow/results"
)

// Specs lists the package's commands. Every interface offers them.
var Specs = command.Registry{
	command.DeclareServed[Verify, *Result]("verify", "Run the flows, crawl and check coverage: one verdict on your change.", "verify --base main"),
}

// Verify is the command.
type Verify struct {
	Base    string `placeholder:"REF" json:"base,omitempty" help:"Compare with the merge base of this git ref, instead of HEAD."`
	BaseURL string `placeholder:"URL" json:"baseURL,omitempty" help:"The app (default: the session's, or the baseURL setting)."`
	loop.Serving
	crawl.Flags
	results.Reports
	command.Size
	command.Common
}

// Check finds bad usage.
func (v *Verify) Check() error { return cmp.Or(v.Flags.Check(), v.Reports.Check()) }

// RunLocally implements command.Local.
func (v *Verify) RunLocally(ctx context.Context, here command.Surroundings) (command.Result, error) {
	for _, path := range v.files() {
		if *path != "" {
			*path = home.Resolve(here.Dir, *path)
		}
	}
	if err := v.Begin(); err != nil {
		return nil, err
	}
	started := time.Now()
	result, err := v.run(ctx, here)
	if err != nil {
		return nil, cmp.Or(err, v.Write(nil, err))
	}
	summary := result.summary()
	summary.Millis = time.Since(started).Milliseconds()
	if err := v.Write(summary, nil); err != nil {
		return nil, err
	}
	return result, result.failure()
}

// files are those that the command itself reads or writes, which are no part of the change.
func (v *Verify) files() []*string { return []*string{&v.Baseline, &v.JUnit, &v.Report, &v.Markdown} }

// app is where the app under test is.
type app struct {
	url string
	// isSessions means that the session has it open, and so has its login and keeps its server running.
	isSessions bool
}

func (v *Verify) findApp(ctx context.Context, here command.Surroundings) (found app, err error) {
	// A session that was lost only means that there is none.
	status, _ := command.ResultOf[sessions.Description](here.Send(ctx, v.Session, &sessions.Status{}))
	current := ""
	if status.Current != nil {
		current = urls.Origin(status.Current.URL)
	}
	if v.BaseURL == "" && current != "" {
		return app{current, true}, nil
	}
	if written := cmp.Or(v.BaseURL, here.Settings.BaseURL); written != "" {
		found.url, err = urls.Resolver{Dir: here.Dir}.Resolve(written)
	}
	found.isSessions = current != "" && current == urls.Origin(found.url)
	return found, err
}

func (v *Verify) run(ctx context.Context, here command.Surroundings) (*Result, error) {
	if _, err := git.Folder(here.Project.Root).Base(ctx, v.Base); err != nil && v.Base != "" {
		return nil, err
	}
	target, err := v.findApp(ctx, here)
	if err != nil {
		return nil, err
	}
	// A base URL may have a path, which the session's origin lacks.
	if base, _ := (urls.Resolver{Dir: here.Dir}).Resolve(here.Settings.BaseURL); v.BaseURL != "" || urls.Origin(base) != urls.Origin(target.url) {
		here.Settings.BaseURL = target.url
	}
	here.Settings.Timeout, here.Settings.Headless = cmp.Or(v.Timeout, here.Settings.Timeout), true
	suite, err := flow.Load(here.Caller, []string{cmp.Or(here.Project.Root, here.Dir)}, flow.Shard{})
	if fault.Is(err, fault.Usage) && target.url == "" {
		return nil, fault.From(err).WithHint("no app is open: open it first, give --base-url URL, or set baseURL")
	} else if err != nil {
		return nil, err
	}
	if target.url = cmp.Or(target.url, suite.AppURL); target.url == "" {
		return nil, command.Usage("there is no app to verify").WithHint("open it first, give --base-url URL, or set baseURL")
	}
	staging := flow.StageOptions{Serving: v.Serving, AppURL: target.url}
	staging.Reuse = v.Reuse || target.isSessions
	stage, err := flow.NewStage(ctx, here, staging)
	if err != nil {
		return nil, err
	}
	defer stage.Close()
	defer here.Terminal.Progress("crawling")()

	result := &Result{}
	// The crawl goes first, so that the data which flows leave behind is not taken for a change, unless it needs their login.
	crawlsLast := !target.isSessions && suite.SharesLogin()
	if !crawlsLast {
		result.Pages, err = v.crawl(ctx, here, stage, target)
	}
	if err == nil {
		here.Terminal.SetStatus("running the flows")
		result.Flows, err = suite.Run(ctx, stage, flow.Options{Evidence: v.Evidence()})
	}
	if err == nil && crawlsLast {
		result.Pages, err = v.crawl(ctx, here, stage, target)
	}
	if err != nil {
		return nil, err
	}
	result.Server = fault.From(stage.Failure())
	if err := v.judge(ctx, here, stage, result); err != nil {
		return nil, err
	}
	result.conclude()
	return result, nil
}

// crawl runs in the daemon where that has the app's login, and otherwise in the browser of the flows.
func (v *Verify) crawl(ctx context.Context, here command.Surroundings, stage *flow.Stage, target app) (*crawl.Result, error) {
	wanted, where := &crawl.Crawl{URL: target.url, Flags: v.Flags, Size: command.Size{Full: true, Reveal: v.Reveal}}, stage.Surroundings
	if target.isSessions {
		where = here
		if v.BaseURL == "" {
			wanted.URL = ""
		}
	}
	signedIn := cmp.Or(stage.SignedIn, &flow.SignedIn{})
	if urls.Origin(signedIn.URL) == urls.Origin(target.url) {
		wanted.URL = signedIn.URL
	}
	where.Terminal, where.InFlow.Login, where.InFlow.Secrets = here.Terminal, signedIn.Login, signedIn.Secrets
	found, err := command.ResultOf[crawl.Result](where.Send(ctx, v.Session, wanted))
	if err != nil && !fault.Is(err, fault.PagesFailed) {
		return nil, err
	}
	return &found, nil
}

func (v *Verify) judge(ctx context.Context, here command.Surroundings, stage *flow.Stage, result *Result) error {
	if err := stage.Host.CollectCoverage(ctx); err != nil {
		return err
	}
	wanted := &observe.Coverage{Base: v.Base, Size: command.Size{Full: true, Reveal: v.Reveal}}
	for _, path := range v.files() {
		wanted.Except = append(wanted.Except, *path)
	}
	covered, err := command.ResultOf[observe.Covered](here.Send(ctx, v.Session, wanted))
	if fault.Is(err, fault.Unsupported) {
		result.NoCoverage = "git is needed to tell which lines have changed"
		return nil
	} else if err != nil && !fault.Is(err, fault.NeverRan) {
		return err
	}
	if result.Coverage = &covered.Verdict; !here.Settings.Coverage {
		result.Coverage.NeverRan, result.NoCoverage = []verdict.Stretch{}, "the coverage setting is off"
	}
	return nil
}
