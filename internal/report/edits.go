package report

import (
	"context"
	"slices"
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/page"
	"agent-browser/session"
	"agent-browser/session/hmr"
	"agent-browser/state"
)

const staleAdvice = "run `act reload`, or save it again if a dev server missed it"

// addEdits says what became of the files that were saved, and fails a check that has judged older code.
func (r *Report) addEdits(ctx context.Context, s *session.Session, options Options) {
	if tab, err := s.Current(); err == nil {
		r.Events.Updated, r.Events.Stale = tab.Edits.Take(tab.EditedPage(ctx))
	}
	if options.Rebuilding != "" {
		r.Events.Pending = append(r.Events.Pending, options.Rebuilding)
	}
	switch {
	case !options.NeedsCurrentCode || r.Failure != nil && (r.BuildError == nil || r.Failure.Code != fault.PageErrors):
	case r.BuildError != nil:
		r.Failure = fault.New(fault.PageErrors, "the build has failed, so the page runs the code from before it").WithHint("fix the build error")
	case len(r.Events.Stale) > 0:
		r.Failure = fault.New(fault.OldCode, "the page has an older version of %s", strings.Join(r.Events.Stale, ", ")).WithHint(staleAdvice)
	case options.Rebuilding != "":
		r.Failure = StillRebuilding(options.Rebuilding)
	}
}

// StillRebuilding is the failure of a check that could not wait until some part of a rebuild had ended.
func StillRebuilding(pending string) *fault.Error {
	return fault.New(fault.OldCode, "the page may run older code, as %s had not ended", pending).WithHint("try again, or allow more with --timeout MS")
}

// CheckJudgeable fails where a verdict would not be about the app as it is now: on older code, or on no page at all.
// It returns the files that were updated since the last report.
func CheckJudgeable(ctx context.Context, v *state.View, options Options) (updated []string, err error) {
	t, err := v.Read(ctx, page.Lazy)
	if err != nil {
		return nil, err
	}
	if t.URL == "about:blank" && len(t.Nodes) == 0 || strings.HasPrefix(t.URL, "chrome-error:") {
		return nil, fault.New(fault.NavigationFailed, "no page is loaded").WithHint("load one with `agent-browser open URL`")
	}
	r := &Report{}
	r.addSnapshot(ctx, v.Session, t)
	if r.addEdits(ctx, v.Session, options); r.Failure != nil {
		return nil, r.Failure
	}
	return r.Events.Updated, nil
}

// addBuildError leaves out the errors that only repeat it.
func (r *Report) addBuildError(broken *page.BuildError) {
	if r.BuildError = broken; broken == nil {
		return
	}
	repeats := func(e Entry) bool {
		return hmr.EchoesBuild(e.Text) || len(broken.Message) > 10 && strings.Contains(e.Text, text.Head(broken.Message, 60))
	}
	r.Errors.Console, r.Errors.Exceptions = slices.DeleteFunc(r.Errors.Console, repeats), slices.DeleteFunc(r.Errors.Exceptions, repeats)
	file, _, _ := strings.Cut(broken.File, ":")
	r.Errors.Network = slices.DeleteFunc(r.Errors.Network, func(e Entry) bool { return e.Status >= 500 && file != "" && hmr.MayServe(e.URL, file) })
}
