package flow

import (
	"slices"
	"sync"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/text"
	"agent-browser/internal/config"
	"agent-browser/internal/host/devserver"
	"agent-browser/internal/report"
	"agent-browser/internal/secret"
	"agent-browser/session/recent"
)

// strayExceptions are those in the dev server's log that cannot be tied to one flow.
type strayExceptions struct {
	mu        sync.Mutex
	headlines []string
	// allowed is what any flow lets through, since that flow may have been the cause.
	allowed []string
	secrets secret.Masker
}

func (s *strayExceptions) noteFlow(f *flow) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.allowed = append(s.allowed, f.allowed...)
	for _, value := range f.secrets {
		s.secrets.Remember(value)
	}
}

func (s *strayExceptions) add(e devserver.Exception) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.headlines = recent.Append(s.headlines, report.Entry{Text: e.Message, OfServer: true}.Headline(""))
}

func (s *strayExceptions) verdict(ignored []string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	isAllowed, _ := config.Matcher(slices.Concat(ignored, s.allowed)) // checked when they were read
	var unexpected []string
	for _, headline := range s.headlines {
		if !isAllowed(headline) {
			unexpected = append(unexpected, s.secrets.Text(headline))
		}
	}
	if len(unexpected) == 0 {
		return nil
	}
	return fault.New(fault.TestFailed, "the dev server logged %s that cannot be tied to one flow", text.Count(len(unexpected), "exception")).
		WithDetails(unexpected...).WithHint("run with --workers 1 to find the flow; an expected one is allowed by `%s TEXT`", allowError)
}
