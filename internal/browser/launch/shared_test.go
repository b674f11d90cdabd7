package launch

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
)

type thing struct{ dead bool }

func (t *thing) isAlive() bool { return !t.dead }

func newThing() (*thing, error) { return &thing{}, nil }

func TestASlowStartDelaysOnlyThoseWhoNeedIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var things shared[string, *thing]
		_, leaveOther, _ := things.join(t.Context(), "other", newThing)
		approved, joined := make(chan struct{}), make(chan *thing)
		for range 3 {
			go func() {
				got, _, _ := things.join(t.Context(), "slow", func() (*thing, error) { <-approved; return newThing() })
				joined <- got
			}()
		}
		synctest.Wait()
		if !leaveOther(false) {
			t.Error("the only user was not the last")
		}
		impatient, cancel := context.WithCancel(t.Context())
		cancel()
		if _, _, err := things.join(impatient, "slow", newThing); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		close(approved)
		if first, second, third := <-joined, <-joined, <-joined; first == nil || first != second || first != third {
			t.Error("it was started more than once")
		}
	})
}

func TestAFailedOrDeadThingIsStartedAnew(t *testing.T) {
	var things shared[string, *thing]
	if _, _, err := things.join(t.Context(), "a", func() (*thing, error) { return nil, errors.ErrUnsupported }); !errors.Is(err, errors.ErrUnsupported) {
		t.Fatalf("got %v", err)
	}
	first, leaveFirst, _ := things.join(t.Context(), "a", newThing)
	first.dead = true
	second, leaveSecond, _ := things.join(t.Context(), "a", newThing)
	if second == first || !leaveFirst(true) || leaveSecond(true) {
		t.Error("a dead thing must be stopped, and a live one kept")
	}
}
