package parallel

import "testing"

func TestAPanicFailsOnlyItsOwnItem(t *testing.T) {
	failures := Each([]int{1, 0, 2}, func(_, n int) error { _ = 4 / n; return nil })
	if failures[0] != nil || failures[1] == nil || failures[2] != nil {
		t.Error(failures)
	}
}
