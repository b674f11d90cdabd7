package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"agent-browser/internal/base/fault"
)

// A tab of the user's that takes longer than this is frozen, busy or showing a dialog.
const adoptLimit = 3 * time.Second

// Adopt makes one of the tabs of an attached browser one of ours. Closing it later only lets go of it.
func (s *Session) Adopt(ctx context.Context, targetID string) (adopted *Tab, err error) {
	attaching, cancel := context.WithTimeout(ctx, adoptLimit)
	defer cancel()
	if err := s.Browser.Guest().Adopt(attaching, targetID); errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.New(fault.Timeout, "that tab does not answer: it is busy, asleep or showing a dialog").WithHint("ask the user to bring it to the front, then retry")
	} else if err != nil {
		return nil, fault.New(fault.Unsupported, "that tab cannot be driven: %v", err).WithHint("the browser's internal pages cannot be controlled; choose another")
	}
	err = s.await(ctx, func() bool {
		at := slices.IndexFunc(s.tabs, func(t *Tab) bool { return t.ready && t.mainFrame == targetID })
		if at >= 0 {
			adopted = s.tabs[at]
		}
		return at >= 0
	})
	return adopted, err
}
