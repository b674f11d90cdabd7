package report

import (
	"strings"

	"agent-browser/internal/base/fault"
	"agent-browser/session"
)

const staleAdvice = "run `act reload`, or save it again if a dev server missed it"

// addEdits says what became of the files that were saved, and fails a check that has judged older code.
func (r *Report) addEdits(s *session.Session, options Options) {
	if tab, err := s.Current(); err == nil {
		r.Events.Updated, r.Events.Stale = tab.TakeEdits()
	}
	if options.Rebuilding != "" {
		r.Events.Pending = append(r.Events.Pending, options.Rebuilding)
	}
	switch {
	case !options.NeedsCurrentCode || r.Failure != nil:
	case r.BuildError != nil:
		r.Failure = fault.New(fault.PageErrors, "the build has failed, so the page runs the code from before it").WithHint("mend the build error")
	case len(r.Events.Stale) > 0:
		r.Failure = fault.New(fault.OldCode, "the page has an older version of %s", strings.Join(r.Events.Stale, ", ")).WithHint(staleAdvice)
	case options.Rebuilding != "":
		r.Failure = fault.New(fault.OldCode, "the page may run older code, as %s had not ended", options.Rebuilding).WithHint("try again, or allow more with --timeout MS")
	}
}
