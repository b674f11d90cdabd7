package session

import (
	"context"
	"time"

	"agent-browser/internal/base/lazy"
	"agent-browser/internal/browser/chromium"
	"agent-browser/internal/page"
)

const (
	// A popup is announced before it exists, and may turn out to be a download or an existing window.
	tabArrivalLimit      = 3 * time.Second
	downloadArrivalLimit = 2 * time.Second
)

var (
	// These go on for ever, or are nothing that the page waits for.
	neverAwaited = []string{"Media", "Prefetch", "Preflight", "Manifest", "CSPViolationReport"}
	varyingInURL = lazy.Regexp(page.VaryingInURL)
)

// step is what has happened since the current step began, guarded by Session.mu.
type step struct {
	number int
	label  string
	open   bool
	// catchesUp means that the step gives no input, and waits for what earlier ones left.
	catchesUp bool
	// loads means that the step loaded a document, whose streams are part of the page.
	loads bool
	// activity grows whenever the step's work starts or ends.
	activity      int
	effect        bool
	press         page.Notice
	opened        *Tab
	tabUntil      time.Time
	downloadUntil time.Time
	downloading   int
	// repeats counts finished requests by path, to tell polling that the hook cannot see.
	repeats map[string]int
}

func (st *step) openNumber() int {
	if !st.open {
		return 0
	}
	return st.number
}

// caused says whether the step is to wait for a request.
func (st *step) caused(sent chromium.RequestSent) bool {
	switch {
	case !st.open:
		return false
	case sent.Cause != chromium.CauseUnknown:
		return sent.Cause == chromium.CauseStep
	}
	return sent.Type == "Script" || sent.Type == "Document" || st.repeats[repeatKey(sent.URL)] < page.PollingRounds
}

// countRequest notes the end of one of the step's requests.
func (st *step) countRequest(address string) {
	if st.activity++; st.repeats == nil {
		st.repeats = map[string]int{}
	}
	if len(st.repeats) < mostFlights {
		st.repeats[repeatKey(address)]++
	}
}

func repeatKey(address string) string { return varyingInURL().ReplaceAllString(address, "") }

func (st *step) expectTab() {
	if st.opened == nil {
		st.tabUntil = time.Now().Add(tabArrivalLimit)
	}
	st.effect = true
}

func (st *step) expectDownload() {
	if st.downloading == 0 {
		st.downloadUntil = time.Now().Add(downloadArrivalLimit)
	}
	st.tabUntil = time.Time{}
}

func (st *step) onNewTab(t *Tab) {
	if st.open {
		st.opened, st.tabUntil, st.effect = t, time.Time{}, true
		st.activity++
	}
}

// BeginStep starts a step: errors are stamped with its label, and work that starts from now on is waited for.
// With a pointer target, a press is let through only if it lands on that element.
// The begun document has been told already.
func (s *Session) BeginStep(ctx context.Context, label string, pointerTarget *Element, begun *Document) error {
	t, err := s.Current()
	if err != nil {
		return err
	}
	documents, err := t.Documents(ctx)
	if err == nil {
		err = Each(documents, func(_ int, d *Document) error {
			switch {
			case d == begun:
				return nil
			case pointerTarget == nil:
				return d.Begin(ctx, nil)
			case pointerTarget.Document == d:
				return d.Begin(ctx, &pointerTarget.ID)
			}
			return d.Begin(ctx, new(0))
		})
	}
	if err == nil {
		s.BeginBlindStep(label)
	}
	return err
}

// BeginBlindStep starts a step without telling the page, which is frozen by a dialog or about to be replaced.
func (s *Session) BeginBlindStep(label string) {
	s.update(func() {
		s.step = step{number: s.step.number + 1, label: label, open: true, downloading: s.step.downloading}
		s.late.BeginStep(s.step.number, label)
	})
}

// StepNumber is the number of the latest step.
func (s *Session) StepNumber() (number int) {
	s.read(func() { number = s.step.number })
	return number
}

// EndStep stops counting new work.
func (s *Session) EndStep() { s.update(func() { s.step.open = false }) }
